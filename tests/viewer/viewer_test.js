// Drives pages that the program in RUBBLE_PROGRAM writes.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const test = require('node:test');
const { launch, Visit } = require('./browser.js');

const PROGRAM = path.resolve(process.env.RUBBLE_PROGRAM ?? `${__dirname}/../../build/release/rubble`);
const MARKUP = '</script><b>';
const GREEN_PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGNgOMEAAAGUAMlBGJ3rAAAAAElFTkSuQmCC';

const CUBE = `mtllib cube.mtl
o ${MARKUP}
usemtl paint
vt 0 0
${[0, 1].flatMap((x) => [0, 1].flatMap((y) => [0, 1].map((z) => `v ${x} ${y} ${z}`))).join('\n')}
${['1 2 4 3', '5 7 8 6', '1 5 6 2', '3 4 8 7', '1 3 7 5', '2 6 8 4']
    .map((face) => `f ${face.replace(/\d/g, '$&/1')}`).join('\n')}
`;

// One cube is blown apart. The other, far too strong to break, spins off its centre as it falls.
const SCENE = {
  duration: 0.7,
  destructibles: [
    { name: MARKUP, mesh: 'cube.obj', fracture: { pieces: 40, levels: 2 }, position: [-0.5, 0, -0.5] },
    {
      name: 'spinner', mesh: 'red.obj', scale: [1, 0.3, 0.3], fracture: { pieces: 6 },
      material: { tension: 1e12, shear: 1e12, compression: 1e12 },
      position: [-1.7, 1.2, 0.7], velocity: [0, 3, 0], angular_velocity: [2, 25, 1],
    },
  ],
  bodies: [{ name: 'ball', shape: { type: 'sphere', radius: 0.1 }, position: [1.2, 0.1, 0] }],
  fields: [
    { type: 'anchor', region: { type: 'box', size: [1.2, 0.05, 1.2] } },
    { type: 'explosion', position: [0, 0.8, 0], radius: 0.7, speed: 3, start: 0.2 },
  ],
};

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'rubble-test-'));
const inFolder = (name) => path.join(folder, name);
const rubble = (line) => execFileSync(PROGRAM, line.split(' '), { cwd: folder });
const share = (pixels, holds) => pixels.filter(holds).length / pixels.length;
const isGreen = ([r, g, b]) => g > 60 && g > 2 * r && g > 2 * b;
const isRed = ([r, g, b]) => isGreen([g, r, b]);
const changed = (a, b) => share(a, (pixel, i) => pixel.some((value, k) => Math.abs(value - b[i][k]) > 8));

function bake(name, scene) {
  fs.writeFileSync(inFolder(`${name}.json`), JSON.stringify(scene));
  rubble(`bake ${name}.json -o ${name}.rcache --report report.json --no-cache`);
  return JSON.parse(fs.readFileSync(inFolder('report.json'), 'utf8'));
}

async function checkCache(t, browser) {
  const report = bake('blast', SCENE);
  rubble('view blast.rcache --report report.json');
  const visit = await Visit.open(browser, inFolder('blast.html')), { page } = visit;
  const start = await visit.pixels();

  await t.test('the texture shows', () => {
    assert.ok(share(start, isGreen) > 0.01);
  });

  await t.test('names stay text', async () => {
    const facts = await visit.pickWhere(isGreen);
    assert.equal(facts.name, MARKUP);
    assert.equal(facts.Part, MARKUP);
    assert.equal(await page.locator('b').count(), 0);
    assert.equal(await visit.pickNothing(), null);
  });

  await t.test('scrubbing changes the picture, and going back restores it', async () => {
    await visit.slide('scrub', report.steps);
    assert.ok(changed(start, await visit.pixels()) > 0.02);
    await visit.slide('scrub', 0);
    assert.equal(changed(start, await visit.pixels()), 0);
  });

  await t.test('pieces end where the report has them', async () => {
    for (const [index, isItsColour] of [isGreen, isRed].entries()) {
      await visit.slide('scrub', 0);
      const { name, Piece } = await visit.pickWhere(isItsColour);
      assert.equal(name, SCENE.destructibles[index].name);
      await visit.slide('scrub', report.steps);
      const facts = await visit.facts(), { pieces } = report.destructibles[index];
      const { center, cluster } = pieces[Piece];
      facts.Position.split(', ').forEach((text, axis) =>
        assert.ok(Math.abs(parseFloat(text) - center[axis]) < 0.002, `${facts.Position}: ${center}`));
      assert.equal(parseInt(facts.Cluster), pieces.filter((piece) => piece.cluster === cluster).length);
    }
    await visit.pickNothing();
  });

  await t.test('the plot agrees with the report', async () => {
    const isAwake = ({ sleeping, fixed, removed }) => !sleeping && !fixed && !removed;
    const awake = report.destructibles.reduce((sum, { pieces }) =>
      sum + new Set(pieces.filter(isAwake).map(({ cluster }) => cluster)).size,
    report.bodies.filter(isAwake).length);
    assert.ok(awake > 5);
    assert.equal(parseInt(await page.textContent('#awake')), awake);
    const shown = parseFloat((await page.textContent('#step')).replace('Step', ''));
    assert.ok(Math.abs(shown - report.step_ms.each.at(-1)) < 0.006);
  });

  await t.test('each option gives a picture of its own', async () => {
    await visit.slide('scrub', 16);
    const seen = [await visit.pixels()];
    const expectNew = async (what) => {
      const pixels = await visit.pixels();
      for (const earlier of seen) assert.ok(changed(earlier, pixels) > 0.001, what);
      seen.push(pixels);
    };
    for (const label of ['Piece', 'Level', 'Cluster', 'Speed', 'Sleep', 'Bonds', 'Hulls', 'Fields']) {
      await visit.choose(label);
      await expectNew(label);
    }
    await visit.slide('explode', 1);
    await expectNew('Explode');
    await page.mouse.move(300, 200);
    await page.mouse.down();
    await page.mouse.move(360, 200);
    await page.mouse.up();
    await visit.settle();
    await expectNew('Orbit');
  });

  await t.test('it plays', async () => {
    await page.selectOption('#rate', '0.25');
    await page.dispatchEvent('#play', 'click');
    await page.waitForFunction(() => document.getElementById('scrub').valueAsNumber > 16);
  });

  assert.deepEqual(visit.problems, []);
  await page.close();
}

async function checkDrawCalls(browser) {
  const wall = { shape: { type: 'box', size: [4, 3, 0.2] }, fracture: { pieces: 500 } };
  const destructibles = Array.from({ length: 20 }, (_, i) =>
    ({ ...wall, name: `wall${i}`, position: [0, 1.5, i] }));
  bake('many', { duration: 1 / 60, destructibles });
  rubble('view many.rcache');
  const visit = await Visit.open(browser, inFolder('many.html'));
  assert.match(await visit.page.textContent('#summary'), /^10,000 pieces/);
  assert.match(await visit.page.textContent('#step'), /--report/);
  await visit.settle();
  const { calls, vertices } = await visit.slide('scrub', 1);
  assert.ok(calls <= 7, `${calls} draw calls`);
  assert.ok(vertices > 10_000 * 12, `${vertices} vertices`);
  assert.deepEqual(visit.problems, []);
  await visit.page.close();
}

async function checkCollection(browser) {
  rubble('fracture cube.obj -o cube.rgc --pieces 10 --no-cache');
  rubble('view cube.rgc');
  const visit = await Visit.open(browser, inFolder('cube.html'));
  assert.ok(await visit.page.isHidden('#scrub'));
  assert.equal((await visit.pickWhere(isGreen)).Part, MARKUP);
  assert.deepEqual(visit.problems, []);
}

test('the viewer', async (t) => {
  fs.writeFileSync(inFolder('cube.obj'), CUBE);
  fs.writeFileSync(inFolder('cube.mtl'), 'newmtl paint\nKd 1 1 1\nmap_Kd green.png\nnewmtl red\nKd 0.8 0 0\n');
  fs.writeFileSync(inFolder('red.obj'), CUBE.replace('paint', 'red'));
  fs.writeFileSync(inFolder('green.png'), GREEN_PNG, 'base64');
  const browser = await launch();
  try {
    await t.test('a cache', (inner) => checkCache(inner, browser));
    await t.test('10,000 pieces take a handful of draw calls', () => checkDrawCalls(browser));
    await t.test('a collection', () => checkCollection(browser));
  } finally {
    await browser.close();
    fs.rmSync(folder, { recursive: true });
  }
});
