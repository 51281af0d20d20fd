// Text reaches the page only as text, never as markup: names come from other people's files.

/**
 * @template {Element} [E=HTMLElement]
 * @param {string} id
 * @param {new () => E} [type]
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!element || (type && !(element instanceof type))) throw new Error(`there is no #${id}`);
  return /** @type {E} */ (/** @type {Element} */ (element));
}

/**
 * @param {string} tag
 * @param {string} text
 */
export function make(tag, text = '') {
  return Object.assign(document.createElement(tag), { textContent: text });
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} many
 */
export function counted(count, one, many = `${one}s`) {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
}
