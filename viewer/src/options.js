// The panel of what to show.
import { byId } from './dom.js';

/**
 * @typedef {object} Options
 * @property {string} colour A key of COLOURINGS.
 * @property {number} level
 * @property {boolean} hulls
 * @property {boolean} bonds
 * @property {boolean} fields
 * @property {number} explode From 0 to 1.
 */

/** @param {string} id */
const input = (id) => byId(id, HTMLInputElement);

/**
 * Returns a function that reads the panel.
 * @param {number} highestLevel
 * @param {() => void} onChange
 * @returns {() => Options}
 */
export function watchOptions(highestLevel, onChange) {
  const form = byId('options', HTMLFormElement);
  const colour = () => String(new FormData(form).get('colour'));
  input('level').max = `${highestLevel}`;
  form.addEventListener('input', () => {
    byId('level-row').hidden = colour() !== 'level' || highestLevel === 0;
    onChange();
  });
  // After a click, the keys should still play and step, and not work that control.
  form.addEventListener('pointerup', () => setTimeout(() => {
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  }));
  return () => ({
    colour: colour(),
    level: input('level').valueAsNumber,
    hulls: input('hulls').checked,
    bonds: input('bonds').checked,
    fields: input('fields').checked,
    explode: input('explode').valueAsNumber,
  });
}
