// A line from centre to centre for each bond that holds, coloured by its load.
import { BufferAttribute, BufferGeometry, Color, LineBasicMaterial, LineSegments } from 'three';
import { BROKEN } from './motion.js';
import { Ramp } from './palette.js';

/** @import { Frame } from './motion.js' */
/** @import { Tracks } from './tracks.js' */

const RAMP = new Ramp(['#4c8dff', '#3fe0c5', '#ffe14d', '#ff4338']);

/** Most loads are small, so the colours follow their square root. */
export const BOND_KEY = { ramp: RAMP, labels: ['No load', '25%', 'Breaking'] };

export class Bonds extends LineSegments {
  #ends;
  #colours;

  /**
   * @param {number[]} ends The two tracks of each bond.
   * @param {Tracks} tracks
   */
  constructor(ends, tracks) {
    const colours = new BufferAttribute(new Float32Array(4 * ends.length), 4);
    const geometry = new BufferGeometry()
      .setAttribute('position', new BufferAttribute(new Float32Array(3 * ends.length), 3))
      .setAttribute('track', new BufferAttribute(new Float32Array(ends), 1))
      .setAttribute('color', colours);
    super(geometry, tracks.drive(new LineBasicMaterial({
      vertexColors: true, transparent: true, alphaTest: 0.01,
    })));
    this.#ends = ends;
    this.#colours = colours;
    this.frustumCulled = false;
    this.renderOrder = 1;
  }

  /**
   * @param {Int32Array} loads In per cent.
   * @param {Frame} frame
   */
  update(loads, { scales }) {
    const colour = new Color();
    loads.forEach((load, bond) => {
      const holds = load !== BROKEN &&
        scales[this.#ends[2 * bond]] > 0 && scales[this.#ends[2 * bond + 1]] > 0;
      const { r, g, b } = RAMP.at(Math.sqrt(Math.max(load, 0) / 100), colour);
      this.#colours.setXYZW(2 * bond, r, g, b, Number(holds));
      this.#colours.setXYZW(2 * bond + 1, r, g, b, Number(holds));
    });
    this.#colours.needsUpdate = true;
  }
}
