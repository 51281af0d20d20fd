// The frames, as exporters/src/page/frames.cpp writes them.
import { Quaternion, Vector3 } from 'three';
import { between } from './between.js';
import { takeBlocks } from './blocks.js';
import { Series } from './series.js';

/** @import { Description } from './description.js' */

/**
 * @typedef {object} Frame With a row for each track.
 * @property {Float32Array} positions Three numbers a row.
 * @property {Float32Array} rotations Four.
 * @property {Float32Array} scales 0 while it is absent.
 * @property {Int32Array} activities Indices of ACTIVITIES.
 * @property {Int32Array} clusters
 */

export const ACTIVITIES = ['Awake', 'Asleep', 'Fixed', 'Anchored'];
/** This activity and the later one are those of what does not move. */
export const FIXED = 2;
export const BROKEN = -1;
const SCALE_STEPS = 255;
/** A frame and its neighbours, for speeds and for the moments between. */
const FRAMES_KEPT = 3;

export class Motion {
  #description;
  #poses;
  #states;
  #bonds;
  /** @type {Map<number, Frame>} */
  #recent = new Map();

  /** @param {Description} description */
  static async load(description) {
    return new Motion(description, await Promise.all(['poses', 'states', 'bonds'].map(takeBlocks)));
  }

  /**
   * @param {Description} description
   * @param {ArrayBuffer[][]} blocks
   */
  constructor(description, [poses, states, bonds]) {
    const { trackCount, bondEnds, contents: { framesPerBlock } } = description;
    this.#description = description;
    this.#poses = new Series(poses, framesPerBlock, 7 * trackCount, 'same change');
    this.#states = new Series(states, framesPerBlock, 4 * trackCount, 'same value');
    this.#bonds = new Series(bonds, framesPerBlock, bondEnds.length / 2, 'same value');
  }

  /**
   * The frames before, at and after this one. At either end, that frame comes twice.
   * @param {number} index
   */
  around(index) {
    return [Math.max(index - 1, 0), index, Math.min(index + 1, this.#description.lastFrame)]
      .map((neighbour) => this.frame(neighbour));
  }

  /** @param {number} time In frames. */
  at(time) {
    const [, from, to] = this.around(Math.floor(time));
    return time % 1 > 0 ? between(from, to, time % 1) : from;
  }

  /** @param {number} index */
  frame(index) {
    const frame = this.#recent.get(index) ?? this.#decode(index);
    this.#recent.delete(index);
    this.#recent.set(index, frame);
    if (this.#recent.size > FRAMES_KEPT) this.#recent.delete([...this.#recent.keys()][0]);
    return frame;
  }

  /**
   * Each bond's load in per cent of its strength, or BROKEN.
   * @param {number} index
   */
  bondLoads(index) { return this.#bonds.at(index); }

  /**
   * Each track's speed in m/s: over the step that led to the frame, or else over the next.
   * @param {number} index
   */
  speeds(index) {
    const [before, now, after] = this.around(index);
    const here = new Vector3(), there = new Vector3();
    return now.scales.map((_, track) => {
      const other = before !== now && before.scales[track] > 0 ? before : after;
      if (other.scales[track] === 0) return 0;
      here.fromArray(now.positions, 3 * track);
      there.fromArray(other.positions, 3 * track);
      return here.distanceTo(there) * this.#description.contents.fps;
    });
  }

  /**
   * @param {number} index
   * @returns {Frame}
   */
  #decode(index) {
    const { trackCount: n, centers, contents: { positionStep } } = this.#description;
    const poses = this.#poses.at(index), states = this.#states.at(index);
    const [scales, activities, clusters, leaders] =
      [0, 1, 2, 3].map((column) => states.slice(column * n, (column + 1) * n));
    const positions = new Float32Array(3 * n), rotations = new Float32Array(4 * n);
    const position = new Vector3(), rotation = new Quaternion();
    const offset = new Vector3(), origin = new Vector3();
    for (let track = 0; track < n; ++track) {
      const i = leaders[track];
      position.set(poses[i], poses[n + i], poses[2 * n + i]).multiplyScalar(positionStep);
      rotation.set(poses[3 * n + i], poses[4 * n + i], poses[5 * n + i], poses[6 * n + i]);
      rotation.normalize();
      if (i !== track) {
        offset.fromArray(centers, 3 * track).sub(origin.fromArray(centers, 3 * i));
        position.add(offset.applyQuaternion(rotation));
      }
      position.toArray(positions, 3 * track);
      rotation.toArray(rotations, 4 * track);
    }
    return {
      positions, rotations, activities, clusters,
      scales: new Float32Array(scales).map((scale) => scale / SCALE_STEPS),
    };
  }
}
