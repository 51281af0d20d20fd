// The region of each field, while it acts.
import {
  BoxGeometry, DoubleSide, EdgesGeometry, Group, LineBasicMaterial, LineSegments, Mesh,
  MeshBasicMaterial, PlaneGeometry, SphereGeometry, Vector3,
} from 'three';
import { distinct } from './palette.js';

/** @import { Color, Sphere } from 'three' */
/** @import { Description, Field } from './description.js' */
/** @import { Key } from './key.js' */

/** An explosion acts for one frame, so each region takes this many seconds to fade. */
const AFTERGLOW = 0.3;
const POSE_SIZE = 7;

class Region extends Group {
  /**
   * @param {Field} field
   * @param {Float32Array} poses
   * @param {Color} color
   * @param {Sphere} focus A half space is drawn as the square of its boundary that is nearest.
   */
  constructor(field, poses, color, focus) {
    super();
    const geometry = field.size ? new BoxGeometry(...field.size)
      : field.radius ? new SphereGeometry(field.radius, 32, 16)
        : new PlaneGeometry(2 * focus.radius, 2 * focus.radius).rotateX(-Math.PI / 2);
    const look = { color, transparent: true, depthWrite: false };
    this.fill = new MeshBasicMaterial({ ...look, side: DoubleSide, forceSinglePass: true });
    this.outline = new LineBasicMaterial(look);
    this.shape = new Mesh(geometry, this.fill);
    if (!field.radius) this.shape.add(new LineSegments(new EdgesGeometry(geometry), this.outline));
    this.add(this.shape);
    this.field = field;
    this.poses = poses;
    this.focus = focus;
  }

  /**
   * @param {number} time In frames.
   * @param {number} fps
   */
  update(time, fps) {
    const { first, count, size, radius } = this.field;
    const strength = Math.min(1, 1 - (time - first - count) / (AFTERGLOW * fps));
    this.visible = time >= first && count > 0 && strength > 0;
    if (!this.visible) return;
    this.fill.opacity = (radius ? 0.14 : 0.08) * strength;
    this.outline.opacity = strength;
    const pose = POSE_SIZE * Math.min(Math.floor(time) - first, this.poses.length / POSE_SIZE - 1);
    this.position.fromArray(this.poses, pose);
    this.quaternion.fromArray(this.poses, pose + 3);
    if (size || radius) return;
    this.shape.position.copy(this.worldToLocal(new Vector3().copy(this.focus.center)).setY(0));
  }
}

export class Fields extends Group {
  #regions;
  #fps;

  /**
   * @param {Description} description
   * @param {Sphere} focus
   */
  constructor(description, focus) {
    super();
    const { fields, fps } = description.contents;
    const names = [...new Set(fields.map(({ name }) => name))];
    this.#fps = fps;
    this.#regions = fields.map((field) => new Region(
      field, description.floats(field.poses), distinct(names.indexOf(field.name)), focus));
    for (const region of this.#regions) this.add(region);
  }

  /**
   * @param {number} time In frames.
   * @returns {Key} To the regions that show.
   */
  update(time) {
    for (const region of this.#regions) region.update(time, this.#fps);
    const shown = this.#regions.filter(({ visible }) => visible);
    if (shown.length === 0) return { labels: ['No field with a region acts now.'] };
    return { swatches: new Map(shown.map(({ field, fill }) => [field.name, fill.color])) };
  }
}
