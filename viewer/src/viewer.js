// Puts the parts together, and draws a picture whenever something has changed.
import { Color, Group } from 'three';
import { BOND_KEY, Bonds } from './bonds.js';
import { COLOURINGS, highestLevel } from './colouring.js';
import { byId } from './dom.js';
import { showFacts } from './facts.js';
import { Fields } from './fields.js';
import { Floor } from './floor.js';
import { findFocus } from './framing.js';
import { makeHulls } from './hulls.js';
import { showKey } from './key.js';
import { FIXED } from './motion.js';
import { watchOptions } from './options.js';
import { watchClicks } from './picker.js';
import { Stage } from './stage.js';
import { Surfaces } from './surfaces.js';
import { Timeline } from './timeline.js';
import { Tracks } from './tracks.js';

/** @import { Texture } from 'three' */
/** @import { Description } from './description.js' */
/** @import { Motion } from './motion.js' */
/** @import { Options } from './options.js' */

const CHOSEN = new Color('#ff8a1f'), CHOSEN_AMONG_COLOURS = new Color('#ffffff');
/** For the bodies, which have no materials: those that move, and those that do not. */
const IRON = new Color('#474c57'), SCENERY = new Color('#62666f');
/** At the end of the slider, the pieces are this many times as far apart for their size. */
const WIDEST_SPREAD = 3;
const GRAVITY = 9.81;

export class Viewer {
  /** @type {number | null} */
  #chosen = null;
  #drawIsDue = false;
  /** @type {{floor: Floor, track: number}[]} */
  #planes = [];

  /**
   * @param {Description} description
   * @param {Motion} motion
   * @param {(Texture | null)[]} images
   */
  constructor(description, motion, images) {
    const redraw = () => this.#redraw(), bounds = findFocus(description, motion);
    this.description = description;
    this.motion = motion;
    this.stage = new Stage(byId('view', HTMLCanvasElement), bounds, redraw);
    this.tracks = new Tracks(description.trackCount);
    this.surfaces = new Surfaces(description, images, this.tracks);
    this.hulls = description.pieceCount > 0 ? makeHulls(description, this.tracks) : new Group();
    this.bonds = new Bonds(description.bondEnds, this.tracks);
    this.fields = new Fields(description, this.stage.focus);
    this.stage.scene.add(this.surfaces, this.hulls, this.bonds, this.fields);

    const { simulated, ground } = description.contents;
    if (ground || !simulated) this.#addFloor(simulated ? 0 : bounds.min.y);
    for (const { plane, first } of description.items) {
      if (plane) this.#planes.push({ floor: this.#addFloor(0), track: first });
    }

    this.readOptions = watchOptions(highestLevel(description), redraw);
    this.timeline = new Timeline(description, redraw);
    watchClicks(this.stage, this.surfaces.geometries, this.tracks, (track) => {
      this.#chosen = track;
      redraw();
    });
  }

  /**
   * @param {number} height
   * @returns {Floor}
   */
  #addFloor(height) {
    const floor = new Floor(this.stage.focus);
    floor.position.y = height;
    floor.center();
    this.stage.scene.add(floor);
    return floor;
  }

  /** @returns {void} */
  #redraw() {
    if (this.#drawIsDue) return;
    this.#drawIsDue = true;
    requestAnimationFrame((now) => {
      this.#drawIsDue = false;
      this.#draw(this.timeline.advance(now), this.readOptions());
      if (this.timeline.playing) this.#redraw();
    });
  }

  /**
   * @param {number} time In frames.
   * @param {Options} options
   */
  #draw(time, options) {
    const frame = Math.floor(time);
    this.#pose(time, options);
    this.#colour(frame, options);
    this.surfaces.show({ seeThrough: options.bonds, underLines: options.hulls });
    this.hulls.visible = options.hulls;
    this.bonds.visible = options.bonds;
    this.fields.visible = options.fields;
    if (options.bonds) this.bonds.update(this.motion.bondLoads(frame), this.motion.frame(frame));
    showKey(byId('bond-key'), options.bonds && this.description.contents.simulated ? BOND_KEY : {});
    showKey(byId('field-key'), options.fields ? this.fields.update(time) : {});
    showFacts(this.description, this.motion, frame, this.#chosen);
    this.stage.render();
    document.body.dataset.state = 'ready';
  }

  /**
   * Shrinking each piece looks just like spreading them and stepping back, and it keeps them in
   * line with the bodies, the fields and the floor.
   * @param {number} time
   * @param {Options} options
   */
  #pose(time, { explode }) {
    const { pieceCount } = this.description, size = WIDEST_SPREAD ** -explode;
    this.tracks.pose(this.motion.at(time), (track) => track < pieceCount ? size : 1);
    for (const { floor, track } of this.#planes) {
      this.tracks.place(floor, track);
      floor.center();
    }
  }

  /**
   * @param {number} frame
   * @param {Options} options
   */
  #colour(frame, { colour: name, level }) {
    const { description, motion, tracks } = this;
    // About the speed of a fall through half of what is in view.
    const topSpeed = Number(Math.sqrt(GRAVITY * this.stage.focus.radius).toPrecision(1));
    const { colourOf, key } = COLOURINGS[name]({ description, motion, frame, level, topSpeed });
    const { activities } = motion.frame(frame);
    for (let track = 0; track < tracks.count; ++track) {
      const isPlain = track >= description.pieceCount &&
        (name !== 'material' || description.owners[track].model.plain);
      const colour = colourOf(track) ?? (isPlain ? activities[track] < FIXED ? IRON : SCENERY : null);
      tracks.tint(track, colour ?? CHOSEN, colour ? 1 : 0);
    }
    if (this.#chosen !== null) {
      tracks.tint(this.#chosen, name === 'material' ? CHOSEN : CHOSEN_AMONG_COLOURS, 0.9);
    }
    showKey(byId('colour-key'), key);
  }
}
