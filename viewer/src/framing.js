// Which part of the world is worth looking at.
import { Box3, Quaternion, Vector3 } from 'three';

/** @import { Description, Item } from './description.js' */
/** @import { Frame, Motion } from './motion.js' */

const FIXED = 2;
/** The share of the debris, at each end of each axis, that may come to rest out of sight. */
const STRAYS = 0.08;

/**
 * @param {Description} description
 * @param {Item[]} items
 * @param {Frame} frame
 */
function boundsOf(description, items, { positions, rotations, scales }) {
  const box = new Box3(), point = new Vector3(), origin = new Vector3(), turn = new Quaternion();
  for (const { model, first } of items) {
    for (const surface of model.surfaces) {
      const points = description.floats(surface.attributes.position);
      description.integers(surface.pieces).forEach((piece, vertex) => {
        const track = first + piece;
        if (scales[track] === 0) return;
        point.fromArray(points, 3 * vertex).applyQuaternion(turn.fromArray(rotations, 4 * track));
        box.expandByPoint(point.add(origin.fromArray(positions, 3 * track)));
      });
    }
  }
  return box;
}

/**
 * Where most of the items' tracks are.
 * @param {Item[]} items
 * @param {Frame} frame
 */
function bulkOf(items, { positions, scales }) {
  const tracks = items.flatMap(({ first, count }) => Array.from({ length: count }, (_, i) => first + i))
    .filter((track) => scales[track] > 0);
  const box = new Box3(), strays = Math.floor(tracks.length * STRAYS);
  for (let axis = 0; axis < 3 && tracks.length > 0; ++axis) {
    const sorted = Float32Array.from(tracks, (track) => positions[3 * track + axis]).sort();
    box.min.setComponent(axis, sorted[strays]);
    box.max.setComponent(axis, sorted[tracks.length - 1 - strays]);
  }
  return box;
}

/**
 * Holds the destructibles as they start, and most of their debris. Without any, it holds the bodies
 * that move, or else all of them.
 * @param {Description} description
 * @param {Motion} motion
 */
export function findFocus(description, motion) {
  const { items, lastFrame } = description, start = motion.frame(0);
  const destructibles = items.filter(({ model }) => model.pieces);
  const movers = items.filter(({ first }) => start.activities[first] !== FIXED);
  for (const subjects of [destructibles, movers, items]) {
    const box = boundsOf(description, subjects, start);
    if (box.isEmpty()) continue;
    // What falls for ever must not take the camera with it.
    const reach = box.clone().expandByScalar(box.getSize(new Vector3()).length());
    const end = bulkOf(subjects, motion.frame(lastFrame));
    if (end.isEmpty()) return box;
    return box.expandByPoint(end.min.clamp(reach.min, reach.max))
      .expandByPoint(end.max.clamp(reach.min, reach.max));
  }
  return new Box3(new Vector3(-1, 0, -1), new Vector3(1, 1, 1));
}
