// The renderer, the lights and the camera.
import {
  MathUtils, NeutralToneMapping, PerspectiveCamera, Scene, Sphere, Vector2, Vector3, WebGLRenderer,
} from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { Film } from './film.js';
import { addLighting } from './lighting.js';

/** @import { Box3 } from 'three' */

const FIELD_OF_VIEW = 30;
/** The share of the window's width and height that the subject may fill at first. */
const FILL = new Vector2(0.7, 0.8);
/** Where its middle is, in shares of the window left of and above the middle, clear of the panels. */
const SHIFT = new Vector2(0.07, 0.07);

/**
 * @param {number} azimuth In degrees from +z towards +x.
 * @param {number} elevation
 */
function direction(azimuth, elevation) {
  return new Vector3()
    .setFromSphericalCoords(1, MathUtils.degToRad(90 - elevation), MathUtils.degToRad(azimuth));
}

/**
 * From how far a camera that is turned as this one sees all of the box.
 * @param {PerspectiveCamera} camera
 * @param {Box3} box
 */
function distanceToFit({ quaternion, aspect }, box) {
  const half = box.getSize(new Vector3()).divideScalar(2), turn = quaternion.clone().invert();
  const slope = Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2));
  return Math.max(...[0, 1, 2, 3, 4, 5, 6, 7].map((corner) => {
    const { x, y, z } = new Vector3(...[1, 2, 4].map((bit) => corner & bit ? 1 : -1))
      .multiply(half).applyQuaternion(turn);
    return z + Math.max(Math.abs(x) / FILL.x / aspect, Math.abs(y) / FILL.y) / slope;
  }));
}

export class Stage {
  scene = new Scene();
  camera = new PerspectiveCamera(FIELD_OF_VIEW);
  #controls;
  #film;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Box3} bounds What to look at.
   * @param {() => void} onChange Called when the picture must be drawn again.
   */
  constructor(canvas, bounds, onChange) {
    const { camera } = this;
    this.focus = bounds.getBoundingSphere(new Sphere());
    this.renderer = new WebGLRenderer({ canvas, alpha: true, depth: false });
    this.renderer.toneMapping = NeutralToneMapping;
    this.renderer.shadowMap.enabled = true;
    this.#film = new Film(this.renderer, camera);

    // Face the wider side, with the sun over the viewer's left shoulder.
    const size = bounds.getSize(new Vector3()), azimuth = size.z > 2 * size.x ? 58 : 32;
    addLighting(this.scene, this.focus, direction(azimuth - 68, 42));
    const back = direction(azimuth, 17);
    camera.aspect = canvas.clientWidth / canvas.clientHeight || 1;
    camera.lookAt(back.clone().negate());
    camera.position.copy(this.focus.center).addScaledVector(back, distanceToFit(camera, bounds));

    this.#controls = new OrbitControls(camera, canvas);
    this.#controls.target.copy(this.focus.center);
    this.#controls.zoomToCursor = true;
    this.#controls.update();
    this.#controls.addEventListener('change', onChange);
    canvas.addEventListener('webglcontextrestored', onChange);
    addEventListener('resize', onChange);
  }

  render() {
    const { renderer, camera } = this, canvas = renderer.domElement;
    const width = Math.max(canvas.clientWidth, 1), height = Math.max(canvas.clientHeight, 1);
    const ratio = Math.min(devicePixelRatio, 2);
    if (canvas.width !== Math.floor(width * ratio) || canvas.height !== Math.floor(height * ratio)) {
      renderer.setDrawingBufferSize(width, height, ratio);
    }
    const distance = this.#controls.getDistance();
    camera.near = distance / 50;
    camera.far = Math.min(distance + 100 * this.focus.radius, 50_000 * camera.near);
    camera.setViewOffset(width, height, SHIFT.x * width, SHIFT.y * height, width, height);
    this.#film.render(this.scene);
  }
}
