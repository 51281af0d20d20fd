import { BufferAttribute, BufferGeometry } from 'three';

/** @import { Description, Shape } from './description.js' */

/**
 * @typedef {object} Placed
 * @property {Shape} shape
 * @property {number} first The track of its piece 0.
 */

/**
 * Joins shapes that have the same attributes into one geometry, with a track for each vertex.
 * @param {Description} description
 * @param {Placed[]} parts
 */
export function merge(description, parts) {
  let vertices = 0, indices = 0;
  const starts = parts.map(({ shape }) => {
    const start = { vertex: vertices, index: indices };
    vertices += description.integers(shape.pieces).length;
    indices += description.integers(shape.indices).length;
    return start;
  });

  const geometry = new BufferGeometry();
  for (const name of Object.keys(parts[0].shape.attributes)) {
    const width = name === 'color' ? 4 : name.startsWith('uv') ? 2 : 3;
    const values = new Float32Array(width * vertices);
    parts.forEach(({ shape }, i) => {
      values.set(description.floats(shape.attributes[name]), width * starts[i].vertex);
    });
    geometry.setAttribute(name, new BufferAttribute(values, width));
  }

  const tracks = new Float32Array(vertices), index = new Uint32Array(indices);
  parts.forEach(({ shape, first }, i) => {
    const start = starts[i];
    tracks.set(description.integers(shape.pieces).map((piece) => first + piece), start.vertex);
    index.set(description.integers(shape.indices).map((v) => start.vertex + v), start.index);
  });
  geometry.setAttribute('track', new BufferAttribute(tracks, 1));
  return geometry.setIndex(new BufferAttribute(index, 1));
}
