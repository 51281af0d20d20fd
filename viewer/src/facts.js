// What is known of the chosen piece or body.
import { byId, counted, make } from './dom.js';
import { ACTIVITIES, BROKEN } from './motion.js';

/** @import { Description, Pieces } from './description.js' */
/** @import { Motion } from './motion.js' */

/** @typedef {[label: string, value: string]} Fact */

/** @param {number} cubicMetres */
function volumeText(cubicMetres) {
  const [factor, unit] = cubicMetres >= 1e-3 ? [1, 'm³'] : [1e6, 'cm³'];
  return `${Number((cubicMetres * factor).toPrecision(3))} ${unit}`;
}

/**
 * @param {Description} description
 * @param {Pieces} pieces
 * @param {number} piece
 * @returns {Fact[]}
 */
function lastingFacts(description, pieces, piece) {
  const part = pieces.partNames[description.integers(pieces.parts)[piece]];
  const chunks = pieces.chunks.map((level) => description.integers(level)[piece]);
  return [
    ['Piece', `${piece}`],
    ['Part', part ?? ''],
    ['Volume', volumeText(description.floats(pieces.volumes)[piece])],
    ['Hulls', `${description.integers(pieces.hullCounts)[piece]}`],
    ['Chunks', chunks.join(', ')],
  ];
}

/**
 * @param {Description} description
 * @param {Motion} motion
 * @param {number} index Of the frame.
 * @param {number} track
 * @returns {Fact[]}
 */
function bondFacts({ bondEnds, contents }, motion, index, track) {
  const own = motion.bondLoads(index)
    .filter((_, bond) => bondEnds[2 * bond] === track || bondEnds[2 * bond + 1] === track);
  if (!contents.simulated) return [['Bonds', `${own.length}`]];
  const holding = own.filter((load) => load !== BROKEN);
  const { clusters, scales } = motion.frame(index);
  const members = clusters.filter((cluster, i) => cluster === clusters[track] && scales[i] > 0);
  return [
    ['Bonds', `${holding.length} of ${own.length} hold`],
    ['Greatest load', holding.length > 0 ? `${Math.max(...holding)}%` : ''],
    ['Cluster', counted(members.length, 'piece')],
  ];
}

/**
 * @param {Description} description
 * @param {Motion} motion
 * @param {number} index Of the frame.
 * @param {number} track
 * @returns {Fact[]} Some with no value.
 */
function factsOf(description, motion, index, track) {
  const { model: { pieces }, first } = description.owners[track];
  const { positions, scales, activities } = motion.frame(index);
  const facts = pieces ? lastingFacts(description, pieces, track - first) : [];
  if (scales[track] === 0) return [...facts, ['State', 'Absent']];
  if (pieces) facts.push(...bondFacts(description, motion, index, track));
  const position = [...positions.subarray(3 * track, 3 * track + 3)];
  facts.push(['Position', `${position.map((x) => Number(x.toFixed(3))).join(', ')} m`]);
  if (!description.contents.simulated) return facts;
  return [...facts,
    ['Speed', `${motion.speeds(index)[track].toFixed(1)} m/s`],
    ['State', ACTIVITIES[activities[track]]]];
}

/**
 * @param {Description} description
 * @param {Motion} motion
 * @param {number} index Of the frame.
 * @param {number | null} track
 */
export function showFacts(description, motion, index, track) {
  byId('facts').hidden = track === null;
  if (track === null) return;
  byId('facts-name').textContent = description.owners[track].name || '(no name)';
  byId('facts-list').replaceChildren(...factsOf(description, motion, index, track)
    .flatMap(([label, value]) => value ? [make('dt', label), make('dd', value)] : []));
}
