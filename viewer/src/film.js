// Takes a scene to the canvas. On the way it darkens the creases that the depth buffer shows, which
// is what tells one piece from the next in a heap of a single colour.
import {
  Color, DepthTexture, HalfFloatType, NearestFilter, RGFormat, ShaderMaterial, Vector2,
  WebGLRenderTarget,
} from 'three';
import { FullScreenQuad } from 'three/addons/postprocessing/Pass.js';

/** @import { PerspectiveCamera, Scene, WebGLRenderer } from 'three' */

const VERTEX = /* glsl */ `
  varying vec2 vUv;
  void main() {
    vUv = uv;
    gl_Position = vec4(position.xy, 0.0, 1.0);
  }
`;

const DEPTH = /* glsl */ `
  uniform highp sampler2D depth;
  uniform mat4 unproject;
  uniform vec2 size;
  varying vec2 vUv;
  // In the camera's frame, in units of its near distance, which half floats can hold at any scale.
  vec3 pointAt(ivec2 pixel) {
    float z = texelFetch(depth, clamp(pixel, ivec2(0), ivec2(size) - 1), 0).r;
    vec4 point = unproject * vec4(2.0 * vec3((vec2(pixel) + 0.5) / size, z) - 1.0, 1.0);
    return point.xyz / point.w * (unproject[3][3] - unproject[2][3]);
  }
`;

// For every other pixel of every other row: how much light gets there, and how far away it is.
const OCCLUSION = /* glsl */ `${DEPTH}
  const int TAPS = 12;
  const float REACH = 0.07;  // Of the picture's height.
  // Towards the neighbour that is more surely on the same surface.
  vec3 slope(ivec2 pixel, vec3 here, ivec2 along) {
    vec3 ahead = pointAt(pixel + along) - here, behind = here - pointAt(pixel - along);
    return abs(ahead.z) < abs(behind.z) ? ahead : behind;
  }
  void main() {
    ivec2 cell = ivec2(gl_FragCoord.xy), pixel = 2 * cell;
    vec3 here = pointAt(pixel);
    vec3 normal = normalize(cross(slope(pixel, here, ivec2(1, 0)), slope(pixel, here, ivec2(0, 1))));
    float radius = -here.z * REACH * 2.0 * unproject[1][1];
    // The nine cells of each square take different taps, and the blur pools them.
    float phase = float(cell.x % 3 + 3 * (cell.y % 3)) / 9.0, hidden = 0.0;
    for (int i = 0; i < TAPS; ++i) {
      float far = (float(i) + fract(4.0 * phase)) / float(TAPS);
      float angle = 2.39996 * float(i) + 6.28319 * phase;
      vec2 offset = (2.0 + far * far * REACH * size.y) * vec2(cos(angle), sin(angle));
      vec3 to = (pointAt(pixel + ivec2(offset)) - here) / radius;
      hidden += max(dot(normalize(to), normal) - 0.1, 0.0) * smoothstep(0.0, 1.5, 2.0 - length(to));
    }
    gl_FragColor = vec4(exp(-2.6 * hidden / float(TAPS)), -here.z, 0.0, 1.0);
  }
`;

const DEVELOP = /* glsl */ `${DEPTH}
  uniform sampler2D picture, occlusion;
  uniform vec3 middle, rim;
  float light() {
    ivec2 pixel = ivec2(gl_FragCoord.xy), last = textureSize(occlusion, 0) - 1;
    float away = -pointAt(pixel).z;
    vec2 sum = vec2(1e-4);
    for (int i = 0; i < 9; ++i) {
      ivec2 cell = clamp(pixel / 2 + ivec2(i % 3, i / 3) - 1, ivec2(0), last);
      vec2 tap = texelFetch(occlusion, cell, 0).rg;
      sum += vec2(tap.r, 1.0) * (1.001 - smoothstep(0.004, 0.02, abs(tap.g / away - 1.0)));
    }
    return sum.x / sum.y;
  }
  void main() {
    vec4 colour = texture(picture, vUv);
    if (colour.a > 0.0) colour.rgb = toneMapping(colour.rgb * light());
    vec3 backdrop = mix(middle, rim, smoothstep(0.0, 0.8, distance(vUv, vec2(0.45, 0.55))));
    gl_FragColor = linearToOutputTexel(vec4(colour.rgb + (1.0 - colour.a) * backdrop, 1.0));
    // Against bands in the backdrop.
    gl_FragColor.rgb += (fract(dot(gl_FragCoord.xy, vec2(0.754878, 0.56984))) - 0.5) / 255.0;
  }
`;

export class Film {
  #size = new Vector2();
  #picture = new WebGLRenderTarget(1, 1, {
    type: HalfFloatType, samples: 4, depthTexture: new DepthTexture(1, 1),
  });
  #occlusion = new WebGLRenderTarget(1, 1, {
    type: HalfFloatType, format: RGFormat, depthBuffer: false,
    minFilter: NearestFilter, magFilter: NearestFilter,
  });
  #renderer;
  #camera;
  #passes;

  /**
   * @param {WebGLRenderer} renderer
   * @param {PerspectiveCamera} camera
   */
  constructor(renderer, camera) {
    const uniforms = {
      size: { value: this.#size },
      unproject: { value: camera.projectionMatrixInverse },
      depth: { value: this.#picture.depthTexture },
      picture: { value: this.#picture.texture },
      occlusion: { value: this.#occlusion.texture },
      middle: { value: new Color('#343b48') },
      rim: { value: new Color('#171a21') },
    };
    /** @param {string} fragmentShader */
    const pass = (fragmentShader) => new FullScreenQuad(
      new ShaderMaterial({ uniforms, vertexShader: VERTEX, fragmentShader, depthTest: false }));
    this.#renderer = renderer;
    this.#camera = camera;
    this.#passes = { occlusion: pass(OCCLUSION), develop: pass(DEVELOP) };
  }

  /** @param {Scene} scene */
  render(scene) {
    const renderer = this.#renderer, { x, y } = renderer.getDrawingBufferSize(this.#size);
    this.#picture.setSize(x, y);
    this.#occlusion.setSize(Math.ceil(x / 2), Math.ceil(y / 2));
    renderer.setRenderTarget(this.#picture);
    renderer.render(scene, this.#camera);
    renderer.setRenderTarget(this.#occlusion);
    this.#passes.occlusion.render(renderer);
    renderer.setRenderTarget(null);
    this.#passes.develop.render(renderer);
  }
}
