// The renderer, the lights and the camera.
import {
  MathUtils, NeutralToneMapping, PerspectiveCamera, Scene, Sphere, Vector3, WebGLRenderer,
} from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { addLighting } from './lighting.js';

/** @import { Box3 } from 'three' */

const FIELD_OF_VIEW = 32;
/** The picture's middle is this many pixels above the window's, to clear the timeline. */
const LIFT = 30;

/**
 * @param {number} azimuth In degrees from +z towards +x.
 * @param {number} elevation
 */
function direction(azimuth, elevation) {
  return new Vector3()
    .setFromSphericalCoords(1, MathUtils.degToRad(90 - elevation), MathUtils.degToRad(azimuth));
}

export class Stage {
  scene = new Scene();
  camera = new PerspectiveCamera(FIELD_OF_VIEW);
  #controls;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Box3} bounds What to look at.
   * @param {() => void} onChange Called when the picture must be drawn again.
   */
  constructor(canvas, bounds, onChange) {
    this.focus = bounds.getBoundingSphere(new Sphere());
    this.renderer = new WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.toneMapping = NeutralToneMapping;
    this.renderer.shadowMap.enabled = true;

    // Face the wider side, with the sun over the viewer's left shoulder.
    const size = bounds.getSize(new Vector3()), azimuth = size.z > 2 * size.x ? 60 : 30;
    addLighting(this.scene, this.focus, direction(azimuth - 62, 43));
    const narrowing = Math.min(1, canvas.clientWidth / canvas.clientHeight || 1);
    const distance = this.focus.radius / Math.sin(MathUtils.degToRad(FIELD_OF_VIEW / 2)) / narrowing;
    this.camera.position.copy(this.focus.center).addScaledVector(direction(azimuth, 18), distance);

    this.#controls = new OrbitControls(this.camera, canvas);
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
    camera.far = distance + 100 * this.focus.radius;
    camera.setViewOffset(width, height, 0, LIFT, width, height);
    renderer.render(this.scene, camera);
  }
}
