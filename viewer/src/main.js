import { Description } from './description.js';
import { byId, counted } from './dom.js';
import { loadImages } from './materials.js';
import { Motion } from './motion.js';
import { Viewer } from './viewer.js';

/** The page's own, without its extension. */
function fileName() {
  const name = location.pathname.replace(/^.*\/|\.html$/gi, '');
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

/** @param {Description} description */
function showHeading({ contents, pieceCount, trackCount, bondEnds }) {
  const counts = [counted(pieceCount, 'piece'), counted(bondEnds.length / 2, 'bond')];
  if (trackCount > pieceCount) counts.push(counted(trackCount - pieceCount, 'body', 'bodies'));
  const title = fileName();
  document.title = `${title} – rubble`;
  document.body.classList.toggle('still', !contents.simulated);
  byId('title').textContent = title;
  byId('summary').textContent = counts.join(' · ');
}

async function start() {
  const description = await Description.load();
  const [motion, images] = await Promise.all([Motion.load(description), loadImages(description)]);
  showHeading(description);
  const unread = description.contents.images.filter((_, i) => !images[i]).map(({ name }) => name);
  if (unread.length > 0) byId('problems').textContent = `Unreadable textures: ${unread.join(', ')}`;
  new Viewer(description, motion, images);
}

start().catch((error) => {
  document.body.dataset.state = 'failed';
  byId('message').textContent = `This page cannot be shown: ${error.message}`;
  throw error;
});
