// The source's materials and textures, in three.js's terms.
import {
  ClampToEdgeWrapping, Color, DoubleSide, FrontSide, MeshStandardMaterial, MirroredRepeatWrapping,
  NoColorSpace, RepeatWrapping, SRGBColorSpace, Texture, Vector2,
} from 'three';

/** @import { Description, Material, TextureSlot } from './description.js' */

const WRAPS = [RepeatWrapping, ClampToEdgeWrapping, MirroredRepeatWrapping];
/** Refraction would draw everything twice, so clear materials are only made this much fainter. */
const CLEARNESS = 0.7;

/**
 * An image that the browser cannot read is null.
 * @param {Description} description
 */
export function loadImages(description) {
  return Promise.all(description.contents.images.map(({ bytes }) =>
    createImageBitmap(new Blob([description.bytes(bytes)]),
      { premultiplyAlpha: 'none', colorSpaceConversion: 'none' })
      .then((image) => new Texture(image), () => null)));
}

/**
 * @param {Material} source
 * @param {(Texture | null)[]} images
 */
export function makeMaterial(source, images) {
  /**
   * @param {TextureSlot | undefined} slot
   * @param {string} colorSpace
   */
  function texture(slot, colorSpace = NoColorSpace) {
    const image = slot && images[slot.image];
    if (!image) return null;
    return Object.assign(image.clone(), {
      colorSpace, channel: slot.uvSet, wrapS: WRAPS[slot.wrap[0]], wrapT: WRAPS[slot.wrap[1]],
      flipY: false, anisotropy: 8,
    });
  }

  const { maps } = source, metallicRoughness = texture(maps.metallicRoughness);
  const transparent = source.blend || source.transmission > 0;
  return new MeshStandardMaterial({
    color: new Color(...source.color),
    emissive: new Color(...source.emissive),
    metalness: source.metallic,
    roughness: source.roughness,
    map: texture(maps.color, SRGBColorSpace),
    emissiveMap: texture(maps.emissive, SRGBColorSpace),
    metalnessMap: metallicRoughness,
    roughnessMap: metallicRoughness,
    aoMap: texture(maps.occlusion),
    normalMap: texture(maps.normal),
    normalScale: new Vector2(1, -1),  // An image's v runs downwards.
    transparent,
    depthWrite: !transparent,
    opacity: source.opacity * (1 - CLEARNESS * source.transmission),
    alphaTest: source.cutoff,
    side: source.doubleSided ? DoubleSide : FrontSide,
  });
}
