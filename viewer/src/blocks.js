// The blocks of data at the end of the page, each deflated and in base64.

/** @param {string} text */
async function unpack(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; ++i) bytes[i] = binary.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'));
  return new Response(stream).arrayBuffer();
}

/**
 * Returns the blocks with this name, in order, and frees their text.
 * @param {string} name
 */
export function takeBlocks(name) {
  return Promise.all([...document.querySelectorAll(`[data-block="${name}"]`)].map((element) => {
    element.remove();
    return unpack(element.textContent ?? '');
  }));
}
