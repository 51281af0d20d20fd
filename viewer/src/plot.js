// Awake bodies and step times, behind the scrubber.
import { byId, counted } from './dom.js';

/** @import { Contents } from './description.js' */

/** @param {number[]} values */
const greatest = (values) => values.reduce((a, b) => Math.max(a, b), 0);

/**
 * The points of an SVG path in the unit square.
 * @param {number[]} values One for each frame from `first` to the last.
 * @param {number} first
 */
function curve(values, first) {
  const top = 1.08 * greatest(values) || 1, last = Math.max(first + values.length - 1, 1);
  return values.map((value, i) => `${(first + i) / last},${1 - value / top}`).join(' ');
}

export class Plot {
  #contents;
  #mostAwake;
  #slowest;

  /** @param {Contents} contents */
  constructor(contents) {
    const { awakeBodies, stepMs } = contents;
    this.#contents = contents;
    this.#mostAwake = greatest(awakeBodies).toLocaleString('en');
    this.#slowest = greatest(stepMs).toFixed(2);
    // The area closes out of sight.
    byId('awake-curve').setAttribute('d', `M-1,2 ${curve(awakeBodies, 0)} 2,2Z`);
    if (stepMs.length > 0) {
      byId('step-curve').setAttribute('d', `M${curve(stepMs, 1)}`);
    } else {
      byId('step').className = 'missing';
      byId('step').textContent = 'For step times, pass --report R.json to both bake and view';
    }
  }

  /** @param {number} frame */
  read(frame) {
    const { awakeBodies, stepMs } = this.#contents;
    byId('awake').textContent =
      `${counted(awakeBodies[frame], 'body', 'bodies')} awake · peak ${this.#mostAwake}`;
    if (stepMs.length === 0) return;
    const time = frame > 0 ? `${stepMs[frame - 1].toFixed(2)} ms` : '–';
    byId('step').textContent = `Step ${time} · peak ${this.#slowest} ms`;
  }
}
