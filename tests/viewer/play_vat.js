// Prints as JSON where an export's own shader puts its vertices, in Chromium.
//
// usage: node play_vat.js NODE_MODULES DESCRIPTION.json FRAME...
//
// three.js and esbuild come from NODE_MODULES. For each track and frame there is a row for each
// corner of its triangles: the position, and then the normal.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { launch } = require('./browser.js');

/** @param {string} modules */
function bundleLoaders(modules) {
  const contents = `export { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
                    export { EXRLoader } from 'three/addons/loaders/EXRLoader.js';
                    export { FloatType } from 'three';`;
  return require(path.join(modules, 'esbuild')).buildSync({
    stdin: { contents, resolveDir: modules }, bundle: true, write: false, globalName: 'three',
  }).outputFiles[0].text;
}

/**
 * Runs in the page.
 * @param {{vat: Record<string, any>, files: Record<string, string>, frames: number[]}} input
 *   The description, and its files in base 64.
 */
async function play({ vat, files, frames }) {
  const { GLTFLoader, EXRLoader, FloatType } = window.three;
  const bytesOf = (key) => Uint8Array.from(atob(files[key]), (c) => c.charCodeAt(0)).buffer;
  const gl = document.createElement('canvas').getContext('webgl2'), program = gl.createProgram();
  const uniform = (name) => gl.getUniformLocation(program, name);

  for (const [kind, source] of [[gl.FRAGMENT_SHADER, 'void main() {}'], [gl.VERTEX_SHADER, `
      ${atob(files.shader)}
      uniform float seconds;
      in vec3 position, normal;
      in vec2 track_uv;
      out vec3 moved, turned;
      void main() {
        VatPose pose = vat_pose(track_uv, seconds);
        moved = vat_point(pose, position);
        turned = vat_direction(pose, normal);
      }`]]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, `#version 300 es\n${source}`);
    gl.compileShader(shader);
    if (gl.getShaderInfoLog(shader)) throw new Error(gl.getShaderInfoLog(shader));
    gl.attachShader(program, shader);
  }
  gl.transformFeedbackVaryings(program, ['moved', 'turned'], gl.INTERLEAVED_ATTRIBS);
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.enable(gl.RASTERIZER_DISCARD);
  gl.uniform1i(uniform('vat_tracks'), vat.tracks);
  gl.uniform1i(uniform('vat_frames'), vat.frames);
  gl.uniform1f(uniform('vat_fps'), vat.fps);

  gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true); // The loader puts the file's first row last.
  ['positions', 'rotations'].forEach((key, unit) => {
    const { width, height, data } = new EXRLoader().setDataType(FloatType).parse(bytesOf(key));
    if (width !== vat.width || height !== vat.height) throw new Error(`${key}: ${width} by ${height}`);
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, width, height, 0, gl.RGBA, gl.FLOAT, data);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    gl.uniform1i(uniform(`vat_${key}`), unit);
  });

  const { scene } = await new GLTFLoader().parseAsync(bytesOf('mesh'), '');
  const tracks = Array.from({ length: vat.tracks }, () => frames.map(() => []));
  for (const mesh of scene.getObjectsByProperty('isMesh', true)) {
    const geometry = mesh.geometry.toNonIndexed();
    if (!geometry.attributes.normal) geometry.computeVertexNormals();
    const { position, normal, [`uv${vat.uv_set}`]: uvs } = geometry.attributes;
    for (const [name, { array, itemSize }] of Object.entries({ position, normal, track_uv: uvs })) {
      const location = gl.getAttribLocation(program, name);
      gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ARRAY_BUFFER, array, gl.STATIC_DRAW);
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, itemSize, gl.FLOAT, false, 0, 0);
    }
    const rows = new Float32Array(6 * position.count);
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, gl.createBuffer());
    gl.bufferData(gl.TRANSFORM_FEEDBACK_BUFFER, rows, gl.STATIC_READ);
    frames.forEach((frame, index) => {
      gl.uniform1f(uniform('seconds'), frame / vat.fps);
      gl.beginTransformFeedback(gl.POINTS);
      gl.drawArrays(gl.POINTS, 0, position.count);
      gl.endTransformFeedback();
      gl.getBufferSubData(gl.TRANSFORM_FEEDBACK_BUFFER, 0, rows);
      for (let v = 0; v < position.count; ++v) {
        tracks[uvs.getX(v) + 1024 * (uvs.getY(v) - 1)][index].push([...rows.subarray(6 * v, 6 * v + 6)]);
      }
    });
  }
  const error = gl.getError();
  if (error) throw new Error(`WebGL error ${error}: ${gl.getProgramInfoLog(program)}`);
  return JSON.stringify(tracks);
}

async function main() {
  const [modules, description, ...frames] = process.argv.slice(2);
  const vat = JSON.parse(fs.readFileSync(description, 'utf8'));
  const files = Object.fromEntries(['mesh', 'positions', 'rotations', 'shader'].map(
    (key) => [key, fs.readFileSync(path.join(path.dirname(description), vat[key]), 'base64')]));
  const browser = await launch();
  try {
    const page = await browser.newPage({ offline: true });
    await page.addScriptTag({ content: bundleLoaders(path.resolve(modules)) });
    console.log(await page.evaluate(play, { vat, files, frames: frames.map(Number) }));
  } finally {
    await browser.close();
  }
}

main();
