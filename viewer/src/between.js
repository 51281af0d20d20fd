// The moments between two frames, for slow motion.
import { Quaternion, Vector3 } from 'three';

/** @import { Frame } from './motion.js' */

/**
 * Each cluster turns as one about its middle. Pieces that went straight would overlap.
 * @param {Frame} from
 * @param {Frame} to
 * @param {number} share Of the way between them.
 * @returns {Frame}
 */
export function between(from, to, share) {
  const moving = [...from.scales.keys()].filter((i) => from.scales[i] > 0 && to.scales[i] > 0);
  const sizes = new Uint32Array(from.scales.length);
  for (const track of moving) ++sizes[to.clusters[track]];
  const ends = [from, to].map(({ positions, rotations }) => {
    const middles = new Float64Array(positions.length);
    for (const track of moving) {
      const cluster = to.clusters[track];
      for (let i = 0; i < 3; ++i) middles[3 * cluster + i] += positions[3 * track + i] / sizes[cluster];
    }
    return {
      positions, rotations, middles,
      middle: new Vector3(), rotation: new Quaternion(), offset: new Vector3(),
    };
  });

  const [a, b] = ends, inverse = new Quaternion();
  const positions = from.positions.slice(), rotations = from.rotations.slice();
  for (const track of moving) {
    for (const end of ends) {
      end.middle.fromArray(end.middles, 3 * to.clusters[track]);
      end.rotation.fromArray(end.rotations, 4 * track);
      end.offset.fromArray(end.positions, 3 * track).sub(end.middle)
        .applyQuaternion(inverse.copy(end.rotation).invert());
    }
    a.rotation.slerp(b.rotation, share).toArray(rotations, 4 * track);
    a.offset.lerp(b.offset, share).applyQuaternion(a.rotation)
      .add(a.middle.lerp(b.middle, share)).toArray(positions, 3 * track);
  }
  return { ...from, positions, rotations };
}
