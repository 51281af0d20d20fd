import {
  Color, DataTexture, DataUtils, DirectionalLight, EquirectangularReflectionMapping, HalfFloatType,
  LinearFilter, MathUtils, RGBAFormat,
} from 'three';

/** @import { Scene, Sphere, Vector3 } from 'three' */

const SHADOW_SIZE = 2048;
/** How far shadows reach, in radii of the focus. */
const SHADOW_REACH = 1.7;

/** A cool sky over dark ground, which fills the shadows and gives metals something to mirror. */
function makeSky() {
  const width = 64, height = 32, texels = new Uint16Array(4 * width * height);
  const ground = new Color(0.15, 0.135, 0.125), sky = new Color(0.56, 0.65, 0.84);
  for (let row = 0; row < height; ++row) {
    const { r, g, b } = ground.clone().lerp(sky, MathUtils.smoothstep(row / height, 0.4, 0.75));
    const texel = [r, g, b, 1].map(DataUtils.toHalfFloat);
    for (let column = 0; column < width; ++column) texels.set(texel, 4 * (row * width + column));
  }
  return Object.assign(new DataTexture(texels, width, height, RGBAFormat, HalfFloatType), {
    mapping: EquirectangularReflectionMapping, magFilter: LinearFilter, minFilter: LinearFilter,
    needsUpdate: true,
  });
}

/**
 * @param {Scene} scene
 * @param {Sphere} focus
 * @param {Vector3} towardsSun Of unit length.
 */
export function addLighting(scene, { center, radius }, towardsSun) {
  const sun = new DirectionalLight('#ffedd6', 2.9), reach = SHADOW_REACH * radius;
  sun.position.copy(center).addScaledVector(towardsSun, 2 * reach);
  sun.target.position.copy(center);
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(SHADOW_SIZE);
  sun.shadow.radius = 2;
  sun.shadow.normalBias = 3 * (2 * reach / SHADOW_SIZE);
  Object.assign(sun.shadow.camera,
    { left: -reach, right: reach, bottom: -reach, top: reach, near: 0, far: 5 * reach });
  scene.add(sun, sun.target);
  scene.environment = makeSky();
}
