// The ways to colour the pieces.
import { Color } from 'three';
import { ACTIVITIES } from './motion.js';
import { distinct, Ramp } from './palette.js';

/** @import { Description } from './description.js' */
/** @import { Key } from './key.js' */
/** @import { Motion } from './motion.js' */

/**
 * @typedef {object} Colouring
 * @property {(track: number) => Color | null} colourOf Null keeps the material's. The result lasts
 *     until the next call.
 * @property {Key} key
 *
 * @typedef {object} Subject
 * @property {Description} description
 * @property {Motion} motion
 * @property {number} frame
 * @property {number} level
 * @property {number} topSpeed In m/s.
 */

const SPEEDS = new Ramp(['#35477d', '#8d4bb0', '#ee5f6b', '#ffb047', '#fff7b8']);
const ACTIVITY_COLOURS = ['#ff9440', '#5596f0', '#9aa0ab', '#4a505c'].map((name) => new Color(name));
const scratch = new Color();

/**
 * @param {Description} description
 * @param {number} level A destructible with fewer levels shows its highest.
 * @returns {Colouring['colourOf']}
 */
function byChunk(description, level) {
  return (track) => {
    const { model: { pieces }, first } = description.owners[track];
    if (!pieces) return null;
    const chunks = pieces.chunks[Math.min(level, pieces.chunks.length) - 1];
    return distinct(chunks ? first + description.integers(chunks)[track - first] : track, scratch);
  };
}

/** @param {Description} description */
export function highestLevel({ contents }) {
  return contents.models.reduce((most, { pieces }) => Math.max(most, pieces?.chunks.length ?? 0), 0);
}

/** @type {Record<string, (subject: Subject) => Colouring>} */
export const COLOURINGS = {
  material: () => ({ colourOf: () => null, key: {} }),

  piece: ({ description }) => ({ colourOf: byChunk(description, 0), key: {} }),

  level({ description, level }) {
    const label = highestLevel(description) === 0 ? 'There are no levels above the pieces.'
      : level === 0 ? 'Level 0: the pieces' : `The chunks of level ${level}`;
    return { colourOf: byChunk(description, level), key: { labels: [label] } };
  },

  cluster({ description, motion, frame }) {
    const { clusters } = motion.frame(frame);
    return {
      colourOf: (track) => track < description.pieceCount ? distinct(clusters[track], scratch) : null,
      key: {},
    };
  },

  speed({ motion, frame, topSpeed }) {
    const speeds = motion.speeds(frame);
    return {
      colourOf: (track) => SPEEDS.at(speeds[track] / topSpeed, scratch),
      key: { ramp: SPEEDS, labels: ['0', `${topSpeed} m/s`] },
    };
  },

  sleep({ motion, frame }) {
    const { activities } = motion.frame(frame);
    return {
      colourOf: (track) => ACTIVITY_COLOURS[activities[track]],
      key: { swatches: new Map(ACTIVITIES.map((name, i) => [name, ACTIVITY_COLOURS[i]])) },
    };
  },
};
