import { make } from './dom.js';

/** @import { Color } from 'three' */
/** @import { Ramp } from './palette.js' */

/**
 * @typedef {object} Key What some colours mean.
 * @property {Ramp} [ramp]
 * @property {string[]} [labels] Spread evenly, under the ramp.
 * @property {Map<string, Color>} [swatches]
 */

/**
 * @param {HTMLElement} element
 * @param {Key} key
 */
export function showKey(element, { ramp, labels = [], swatches = new Map() }) {
  element.replaceChildren(...labels.map((label) => make('span', label)));
  if (ramp) {
    const bar = Object.assign(make('div'), { className: 'ramp' });
    bar.style.background = ramp.css;
    element.prepend(bar);
  }
  for (const [name, colour] of swatches) {
    const swatch = Object.assign(make('span', name), { className: 'swatch' });
    swatch.style.setProperty('--swatch', colour.getStyle());
    element.append(swatch);
  }
}
