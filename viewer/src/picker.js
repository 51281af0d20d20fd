// Finds the track under a pixel, by drawing that pixel again with track numbers for colours.
import { DoubleSide, Mesh, MeshBasicMaterial, Scene, WebGLRenderTarget } from 'three';

/** @import { BufferGeometry } from 'three' */
/** @import { Stage } from './stage.js' */
/** @import { Tracks } from './tracks.js' */

const NUMBERED = {
  dithering_fragment: 'gl_FragColor = vec4((ivec4(vTrack + 1) >> ivec4(0, 8, 16, 24)) & 255) / 255.0;',
};
/** A press that moves further than this many pixels is a drag. */
const CLICK_SLACK = 4;

/**
 * @param {Stage} stage
 * @param {BufferGeometry[]} geometries
 * @param {Tracks} tracks
 * @param {(track: number | null) => void} onPick
 */
export function watchClicks({ renderer, camera }, geometries, tracks, onPick) {
  const scene = new Scene(), target = new WebGLRenderTarget(1, 1);
  const material = tracks.drive(new MeshBasicMaterial({ side: DoubleSide }), NUMBERED);
  for (const geometry of geometries) {
    scene.add(Object.assign(new Mesh(geometry, material), { frustumCulled: false }));
  }

  /** @param {PointerEvent} event */
  function trackAt({ offsetX, offsetY }) {
    const lens = camera.clone(), { view } = camera, pixel = new Uint8Array(4);
    if (!view) return null;
    lens.setViewOffset(view.fullWidth, view.fullHeight,
      view.offsetX + offsetX, view.offsetY + offsetY, 1, 1);
    renderer.setRenderTarget(target);
    renderer.render(scene, lens);
    renderer.readRenderTargetPixels(target, 0, 0, 1, 1, pixel);
    renderer.setRenderTarget(null);
    const number = new DataView(pixel.buffer).getUint32(0, true);
    return number === 0 ? null : number - 1;
  }

  let press = { x: 0, y: 0 };
  renderer.domElement.addEventListener('pointerdown', ({ x, y }) => { press = { x, y }; });
  renderer.domElement.addEventListener('pointerup', (event) => {
    const moved = Math.hypot(event.x - press.x, event.y - press.y);
    if (event.button === 0 && moved <= CLICK_SLACK) onPick(trackAt(event));
  });
}
