import { Color, DirectionalLight, HemisphereLight } from 'three';

/** @import { Scene, Sphere, Vector3 } from 'three' */

const SHADOW_SIZE = 2048;
/** How far shadows reach, in radii of the focus. */
const SHADOW_REACH = 1.7;

// A cool sky over dark ground fills the shadows.
const GROUND = new Color(0.17, 0.15, 0.135), SKY = new Color(0.6, 0.66, 0.78);

/**
 * Gives metals the same to mirror. An environment map would take seconds to prepare without a GPU.
 * It goes after the chunk lights_fragment_maps.
 */
export const REFLECTION = /* glsl */ `
  float up = dot(reflect(-geometryViewDir, geometryNormal), viewMatrix[1].xyz);
  float blur = 0.15 + material.roughness;
  radiance += mix(vec3(${GROUND.toArray()}), vec3(${SKY.toArray()}), smoothstep(-blur, blur, up));
`;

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
  sun.shadow.bias = -4e-4;  // For meshes with no normals to offset along.
  sun.shadow.normalBias = 3 * (2 * reach / SHADOW_SIZE);
  Object.assign(sun.shadow.camera,
    { left: -reach, right: reach, bottom: -reach, top: reach, near: 0, far: 5 * reach });
  scene.add(sun, sun.target, new HemisphereLight(SKY, GROUND, Math.PI));
}
