// Which part of the world is worth looking at.
import { Box3, Quaternion, Vector3 } from 'three';
import { FIXED } from './motion.js';

/** @import { Description, Item } from './description.js' */
/** @import { Frame, Motion } from './motion.js' */

/** How far the view reaches beyond its subjects for bodies and for debris, in their diagonals. */
const NEAR = 0.8, DEBRIS = 0.35;
/** The share of the debris, at each end of each axis, that may come to rest out of sight. */
const STRAYS = 0.06;

/**
 * @param {Description} description
 * @param {Item} item
 * @param {Frame} frame
 */
function boundsOf(description, { model, first }, { positions, rotations, scales }) {
  const box = new Box3(), point = new Vector3(), origin = new Vector3(), turn = new Quaternion();
  for (const surface of model.surfaces) {
    const points = description.floats(surface.attributes.position);
    description.integers(surface.pieces).forEach((piece, vertex) => {
      const track = first + piece;
      if (scales[track] === 0) return;
      point.fromArray(points, 3 * vertex).applyQuaternion(turn.fromArray(rotations, 4 * track));
      box.expandByPoint(point.add(origin.fromArray(positions, 3 * track)));
    });
  }
  return box;
}

/**
 * Where most of the items' tracks end, of those that go further than `least`.
 * @param {Item[]} items
 * @param {Frame} start
 * @param {Frame} end
 * @param {number} least
 */
function bulkOf(items, start, { positions, scales }, least) {
  const from = new Vector3(), to = new Vector3();
  const tracks = items.flatMap(({ first, count }) => Array.from({ length: count }, (_, i) => first + i))
    .filter((i) => scales[i] > 0 &&
      from.fromArray(start.positions, 3 * i).distanceTo(to.fromArray(positions, 3 * i)) > least);
  const box = new Box3(), strays = Math.floor(tracks.length * STRAYS);
  for (let axis = 0; axis < 3 && tracks.length > 0; ++axis) {
    const sorted = Float32Array.from(tracks, (track) => positions[3 * track + axis]).sort();
    box.min.setComponent(axis, sorted[strays]);
    box.max.setComponent(axis, sorted[tracks.length - 1 - strays]);
  }
  return box;
}

/**
 * Holds the destructibles as they first appear, the bodies beside them, and most of their debris.
 * Without any, the bodies that move take their place, or else all of them.
 * @param {Description} description
 * @param {Motion} motion
 */
export function findFocus(description, motion) {
  const all = [...description.items].sort((a, b) => a.firstFrame - b.firstFrame).map((item) => {
    const frame = motion.frame(item.firstFrame);
    return { item, box: boundsOf(description, item, frame), moves: frame.activities[item.first] < FIXED };
  }).filter(({ box }) => !box.isEmpty());
  const subjects = [all.filter(({ item }) => item.model.pieces), all.filter(({ moves }) => moves), all]
    .find(({ length }) => length > 0);
  if (!subjects) return new Box3(new Vector3(-1, 0, -1), new Vector3(1, 1, 1));

  const focus = subjects.reduce((sum, { box }) => sum.union(box), new Box3());
  const size = focus.getSize(new Vector3()).length();
  const end = bulkOf(
    subjects.map(({ item }) => item), motion.frame(0), motion.frame(description.lastFrame), size / 20);
  const near = focus.clone().expandByScalar(NEAR * size);
  for (const { box } of all) if (near.containsBox(box)) focus.union(box);
  if (end.isEmpty()) return focus;
  // What flies far, or falls for ever, must not take the camera with it.
  near.expandByScalar((DEBRIS - NEAR) * size);
  if (description.contents.ground) near.min.y = Math.min(near.min.y, 0);
  return focus.expandByPoint(end.min.clamp(near.min, near.max))
    .expandByPoint(end.max.clamp(near.min, near.max));
}
