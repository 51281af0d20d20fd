// The pieces and bodies, as one mesh for each material.
import { DoubleSide, Group, Mesh, MeshDepthMaterial, MeshStandardMaterial } from 'three';
import { REFLECTION } from './lighting.js';
import { makeMaterial } from './materials.js';
import { merge } from './merge.js';

/** @import { BufferGeometry, Texture } from 'three' */
/** @import { Description } from './description.js' */
/** @import { Placed } from './merge.js' */
/** @import { Tracks } from './tracks.js' */

const TINTED = {
  color_fragment: 'diffuseColor.rgb = mix(diffuseColor.rgb, vTint.rgb, vTint.a);',
  roughnessmap_fragment: 'roughnessFactor = mix(roughnessFactor, 0.6, vTint.a);',
  metalnessmap_fragment: 'metalnessFactor *= 1.0 - vTint.a;',
  lights_fragment_maps: REFLECTION,
};

/** @param {Description} description */
function batchesOf(description) {
  /** @type {Map<string, {material: number, parts: Placed[]}>} */
  const batches = new Map();
  for (const { model, first } of description.items) {
    for (const shape of model.surfaces) {
      const key = [shape.material, ...Object.keys(shape.attributes)].join();
      const batch = batches.get(key) ?? { material: shape.material, parts: [] };
      batch.parts.push({ shape, first });
      batches.set(key, batch);
    }
  }
  return [...batches.values()];
}

export class Surfaces extends Group {
  /** @type {{mesh: Mesh, solid: MeshStandardMaterial, ghost: MeshStandardMaterial, cut: boolean}[]} */
  #batches = [];

  /**
   * @param {Description} description
   * @param {(Texture | null)[]} images
   * @param {Tracks} tracks
   */
  constructor(description, images, tracks) {
    super();
    const ghost = tracks.drive(new MeshStandardMaterial({
      color: '#8794aa', flatShading: true, transparent: true, opacity: 0.14, depthWrite: false,
    }), TINTED);
    for (const { material, parts } of batchesOf(description)) {
      const geometry = merge(description, parts);
      const source = description.contents.materials[material], solid = makeMaterial(source, images);
      solid.setValues({
        flatShading: !geometry.hasAttribute('normal'),
        vertexColors: geometry.hasAttribute('color'),
        shadowSide: DoubleSide,
        polygonOffset: true,
      });
      const mesh = new Mesh(geometry, tracks.drive(solid, TINTED));
      mesh.customDepthMaterial = tracks.drive(new MeshDepthMaterial());
      mesh.receiveShadow = true;
      mesh.frustumCulled = false;
      this.add(mesh);
      this.#batches.push({ mesh, solid, ghost, cut: source.cut });
    }
  }

  /** @returns {BufferGeometry[]} */
  get geometries() { return this.#batches.map(({ mesh }) => mesh.geometry); }

  /** @param {{seeThrough: boolean, underLines: boolean}} look */
  show({ seeThrough, underLines }) {
    for (const { mesh, solid, ghost, cut } of this.#batches) {
      mesh.material = seeThrough ? ghost : solid;
      mesh.castShadow = !seeThrough;
      // Where they meet, a hull's edge must win over a surface, and that over a cut face, or else
      // the cracks would show before they open.
      solid.polygonOffsetFactor = solid.polygonOffsetUnits = Number(underLines) + Number(cut);
    }
  }
}
