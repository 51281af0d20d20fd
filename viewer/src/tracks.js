// A texture with each track's pose and tint. Every vertex names its track, and the vertex shader
// moves it, so any number of pieces can be drawn together.
import { DataTexture, FloatType, RGBAFormat } from 'three';

/** @import { Color, Material, Object3D } from 'three' */
/** @import { Frame } from './motion.js' */

const TRACKS_PER_ROW = 512;
// Where each texel of a track starts, in floats: position and scale; rotation; tint and its share.
const PLACE = 0, ROTATION = 4, TINT = 8, STRIDE = 12;

const VERTEX_HEAD = /* glsl */ `
  uniform highp sampler2D tracks;
  attribute float track;
  flat varying vec4 vTint;
  flat varying int vTrack;
  vec4 trackTexel(int i) {
    int row = int(track) / ${TRACKS_PER_ROW}, column = int(track) % ${TRACKS_PER_ROW};
    return texelFetch(tracks, ivec2(3 * column + i, row), 0);
  }
  vec3 turned(vec3 v) {
    vec4 q = trackTexel(1);
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
  }
`;
const VERTEX_BODY = /* glsl */ `
  vec4 place = trackTexel(0);
  vec3 transformed = place.xyz + place.w * turned(position);
  vTint = trackTexel(2);
  vTrack = int(track);
`;
const FRAGMENT_HEAD = /* glsl */ `
  flat varying vec4 vTint;
  flat varying int vTrack;
`;

export class Tracks {
  #data;
  #texture;

  /** @param {number} count */
  constructor(count) {
    const rows = Math.floor(count / TRACKS_PER_ROW) + 1;
    this.count = count;
    this.#data = new Float32Array(rows * TRACKS_PER_ROW * STRIDE);
    this.#texture = new DataTexture(this.#data, 3 * TRACKS_PER_ROW, rows, RGBAFormat, FloatType);
  }

  /**
   * Makes one of three.js's materials follow the tracks.
   * @template {Material} M
   * @param {M} material
   * @param {Record<string, string>} after Code to add after these chunks of the fragment shader. It
   *     may use vTint and vTrack.
   */
  drive(material, after = {}) {
    material.customProgramCacheKey = () => JSON.stringify(after);
    material.onBeforeCompile = (shader) => {
      shader.uniforms.tracks = { value: this.#texture };
      shader.vertexShader = VERTEX_HEAD + shader.vertexShader
        .replace('#include <beginnormal_vertex>', 'vec3 objectNormal = turned(normal);')
        .replace('#include <begin_vertex>', VERTEX_BODY);
      shader.fragmentShader = FRAGMENT_HEAD + shader.fragmentShader
        .replace(/#include <(\w+)>/g, (line, chunk) => `${line}\n${after[chunk] ?? ''}`);
    };
    return material;
  }

  /**
   * @param {Frame} frame
   * @param {(track: number) => number} sizeOf
   */
  pose({ positions, rotations, scales }, sizeOf) {
    const data = this.#data;
    for (let track = 0, at = 0; track < this.count; ++track, at += STRIDE) {
      for (let i = 0; i < 3; ++i) data[at + PLACE + i] = positions[3 * track + i];
      for (let i = 0; i < 4; ++i) data[at + ROTATION + i] = rotations[4 * track + i];
      data[at + PLACE + 3] = scales[track] * sizeOf(track);
    }
    this.#texture.needsUpdate = true;
  }

  /**
   * @param {number} track
   * @param {Color} colour
   * @param {number} share How much of the material's own colour it replaces.
   */
  tint(track, colour, share) {
    colour.toArray(this.#data, track * STRIDE + TINT);
    this.#data[track * STRIDE + TINT + 3] = share;
    this.#texture.needsUpdate = true;
  }

  /**
   * Puts an ordinary object where a track is.
   * @param {Object3D} object
   * @param {number} track
   */
  place(object, track) {
    object.position.fromArray(this.#data, track * STRIDE + PLACE);
    object.quaternion.fromArray(this.#data, track * STRIDE + ROTATION);
    object.visible = this.#data[track * STRIDE + PLACE + 3] > 0;
  }
}
