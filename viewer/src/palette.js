import { Color, MathUtils, SRGBColorSpace } from 'three';

/**
 * A colour for each whole number, unlike those of the numbers near it.
 * @param {number} number
 * @param {Color} target
 */
export function distinct(number, target = new Color()) {
  const hue = (0.56 + number * 0.618034) % 1, shade = (0.5 + number * 0.754878) % 1;
  return target.setHSL(hue, 0.58, 0.48 + 0.2 * shade, SRGBColorSpace);
}

/** Colours for the numbers from 0 to 1. */
export class Ramp {
  #colours;

  /** @param {string[]} stops Evenly spaced. */
  constructor(stops) {
    this.#colours = stops.map((stop) => new Color(stop));
    this.css = `linear-gradient(to right, ${stops.join()})`;
  }

  /**
   * @param {number} share
   * @param {Color} target
   */
  at(share, target) {
    const last = this.#colours.length - 1, place = MathUtils.clamp(share, 0, 1) * last;
    const below = Math.min(Math.floor(place), last - 1);
    return target.lerpColors(this.#colours[below], this.#colours[below + 1], place - below);
  }
}
