// All that the page shows, but for its frames, as exporters/src/page/description.cpp writes it.
import { takeBlocks } from './blocks.js';

/**
 * @typedef {[offset: number, bytes: number]} Span Of the block of arrays.
 *
 * @typedef {object} Shape Triangles or lines, each vertex in the frame of its piece.
 * @property {Record<string, Span>} attributes Floats, under three.js's names.
 * @property {Span} pieces For each vertex.
 * @property {Span} indices
 *
 * @typedef {object} Pieces
 * @property {Span} centers In the collection's frame.
 * @property {Span} volumes
 * @property {Span} hullCounts
 * @property {Span} parts Indices of `partNames`, or empty.
 * @property {string[]} partNames
 * @property {Span[]} chunks For each level above the pieces.
 * @property {Span} bonds Pairs of pieces.
 * @property {Shape} hulls
 *
 * @typedef {object} Model A collection, or a body's shape.
 * @property {(Shape & {material: number})[]} surfaces
 * @property {Pieces} [pieces]
 * @property {boolean} [plain] It is a body with no materials.
 *
 * @typedef {{image: number, uvSet: number, wrap: [number, number]}} TextureSlot
 *
 * @typedef {object} Material
 * @property {[number, number, number]} color Linear.
 * @property {[number, number, number]} emissive
 * @property {number} metallic
 * @property {number} roughness
 * @property {number} transmission
 * @property {number} opacity
 * @property {boolean} blend
 * @property {number} cutoff
 * @property {boolean} doubleSided
 * @property {boolean} cut Whether cut faces have it.
 * @property {Partial<Record<string, TextureSlot>>} maps
 *
 * @typedef {object} Field A box, a sphere, or else a half space.
 * @property {string} name
 * @property {[number, number, number]} [size]
 * @property {number} [radius]
 * @property {number} first Frame.
 * @property {number} count Of frames.
 * @property {Span} poses Positions and quaternions, from its first frame. The last one holds.
 *
 * @typedef {object} Contents
 * @property {boolean} simulated False for a collection alone.
 * @property {number} fps
 * @property {boolean} ground
 * @property {number} framesPerBlock
 * @property {number} positionStep In metres.
 * @property {number[]} awakeBodies For each frame.
 * @property {number[]} stepMs For each frame but the first, or empty.
 * @property {{name: string, firstFrame: number, model: number, plane?: boolean}[]} objects
 *     Destructibles, then bodies.
 * @property {Field[]} fields
 * @property {Model[]} models
 * @property {Material[]} materials
 * @property {{name: string, bytes: Span}[]} images
 *
 * @typedef {object} Item A destructible, with a track for each piece, or a body, with one.
 * @property {string} name
 * @property {Model} model
 * @property {boolean} plane
 * @property {number} firstFrame It is absent before this.
 * @property {number} first Track.
 * @property {number} count
 */

export class Description {
  static async load() {
    const [[json], [arrays]] = await Promise.all(['description', 'arrays'].map(takeBlocks));
    if (!json) throw new Error('the file is incomplete');
    return new Description(JSON.parse(new TextDecoder().decode(json)), arrays);
  }

  /**
   * @param {Contents} contents
   * @param {ArrayBuffer} arrays
   */
  constructor(contents, arrays) {
    this.contents = contents;
    this.arrays = arrays;
    this.lastFrame = contents.awakeBodies.length - 1;
    this.trackCount = 0;
    /** The pieces are the first tracks. */
    this.pieceCount = 0;
    /** @type {Item[]} */
    this.items = [];
    /** @type {Item[]} For each track. */
    this.owners = [];
    /** @type {number[]} The two tracks of each bond. */
    this.bondEnds = [];

    for (const { name, firstFrame, model: index, plane = false } of contents.objects) {
      const model = contents.models[index];
      const count = model.pieces ? this.floats(model.pieces.volumes).length : 1;
      const item = {
        name, model, plane, count,
        firstFrame: Math.min(firstFrame, this.lastFrame), first: this.trackCount,
      };
      this.items.push(item);
      for (let i = 0; i < count; ++i) this.owners.push(item);
      this.trackCount += count;
      if (!model.pieces) continue;
      this.pieceCount += count;
      for (const piece of this.integers(model.pieces.bonds)) this.bondEnds.push(item.first + piece);
    }

    /** Each piece's centre in its collection. */
    this.centers = new Float32Array(3 * this.pieceCount);
    for (const { model, first } of this.items) {
      if (model.pieces) this.centers.set(this.floats(model.pieces.centers), 3 * first);
    }
  }

  /** @param {Span} span */
  bytes([offset, size]) { return new Uint8Array(this.arrays, offset, size); }

  /** @param {Span} span */
  floats([offset, size]) { return new Float32Array(this.arrays, offset, size / 4); }

  /** @param {Span} span */
  integers([offset, size]) { return new Uint32Array(this.arrays, offset, size / 4); }
}
