import { LineBasicMaterial, LineSegments } from 'three';
import { merge } from './merge.js';

/** @import { Description } from './description.js' */
/** @import { Tracks } from './tracks.js' */

/**
 * The edges of every piece's collision hulls. There must be a piece.
 * @param {Description} description
 * @param {Tracks} tracks
 */
export function makeHulls(description, tracks) {
  const parts = description.items.flatMap(({ model, first }) =>
    model.pieces ? [{ shape: model.pieces.hulls, first }] : []);
  const material = new LineBasicMaterial({ color: '#19e3c2' });
  const lines = new LineSegments(merge(description, parts), tracks.drive(material));
  lines.frustumCulled = false;
  return lines;
}
