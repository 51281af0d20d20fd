// Uses a page in headless Chromium as a person would. RUBBLE_CHROMIUM may name the browser.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { chromium } = require('playwright-core');

function launch() {
  const executablePath = process.env.RUBBLE_CHROMIUM ?? process.env.PATH.split(path.delimiter)
    .map((folder) => path.join(folder, 'chromium')).find((file) => fs.existsSync(file));
  if (!executablePath) throw new Error('install chromium, or set RUBBLE_CHROMIUM');
  return chromium.launch({ executablePath, args: ['--enable-unsafe-swiftshader', '--disable-quic'] });
}

/** Runs in the page before the viewer does, and so sees what it draws without its help. */
function watchDrawing() {
  window.drawn = { calls: 0, vertices: 0 };
  const gl = WebGL2RenderingContext.prototype;
  const countAt = { drawArrays: 2, drawElements: 1, drawArraysInstanced: 2, drawElementsInstanced: 1 };
  for (const [name, index] of Object.entries(countAt)) {
    const draw = gl[name];
    gl[name] = function (...values) {
      window.drawn.calls += 1;
      window.drawn.vertices += values[index];
      draw.apply(this, values);
    };
  }
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, options) {
    return getContext.call(this, kind, { ...options, preserveDrawingBuffer: true });
  };
}

class Visit {
  /** Errors, and requests for anything but the page. */
  problems = [];

  /** The page starts paused. */
  static async open(browser, file, viewport = { width: 800, height: 480 }) {
    const visit = new Visit(), address = pathToFileURL(file).href;
    const page = visit.page = await browser.newPage({ viewport, reducedMotion: 'reduce', offline: true });
    page.setDefaultTimeout(300_000);
    page.on('pageerror', (error) => visit.problems.push(error.message));
    page.on('console', (message) => message.type() === 'error' && visit.problems.push(message.text()));
    page.on('request', (request) => request.url() === address || visit.problems.push(request.url()));
    await page.addInitScript(watchDrawing);
    await page.goto(address);
    await page.waitForSelector('body:not([data-state=loading])');
    if (visit.problems.length > 0) throw new Error(visit.problems.join('\n'));
    return visit;
  }

  /** Waits until the picture is up to date, and returns what was drawn since the last call. */
  settle() {
    return this.page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => {
      resolve(window.drawn);
      window.drawn = { calls: 0, vertices: 0 };
    })));
  }

  async slide(id, value) {
    await this.page.fill(`#${id}`, String(value));
    return this.settle();
  }

  /** Clicks a colour or an overlay. */
  async choose(label) {
    await this.page.locator('.choices').getByLabel(label).dispatchEvent('click');
    return this.settle();
  }

  /** Clicks the picture, and returns the facts that show. */
  async pick(x, y) {
    await this.page.mouse.click(x, y);
    await this.settle();
    return this.facts();
  }

  /** Clicks amid the pixels for which this holds, once nothing is chosen. */
  async pickWhere(holds) {
    await this.pickNothing();
    const { width, height } = this.page.viewportSize(), columns = Math.ceil(width / 4);
    const spots = (await this.pixels()).flatMap((pixel, i) =>
      holds(pixel) ? [[4 * (i % columns), height - 1 - 4 * Math.floor(i / columns)]] : []);
    if (spots.length === 0) throw new Error(`no pixel is such that ${holds}`);
    const middle = [0, 1].map((i) => spots.reduce((sum, spot) => sum + spot[i], 0) / spots.length);
    const apart = ([x, y]) => Math.hypot(x - middle[0], y - middle[1]);
    return this.pick(...spots.sort((a, b) => apart(a) - apart(b))[0]);
  }

  pickNothing() { return this.pick(2, 2); }

  async facts() {
    if (await this.page.isHidden('#facts')) return null;
    const [name, ...cells] = await this.page.locator('#facts :is(h2, dt, dd)').allTextContents();
    return Object.fromEntries([['name', name], ...cells.flatMap((cell, i) => i % 2 ? [] : [[cell, cells[i + 1]]])]);
  }

  /** Every fourth pixel of every fourth row of the picture, without the controls, as [r, g, b]. */
  pixels() {
    return this.page.evaluate(() => {
      const gl = document.getElementById('view').getContext('webgl2'), { width, height } = gl.canvas;
      const bytes = new Uint8Array(4 * width * height), pixels = [];
      gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
      for (let y = 0; y < height; y += 4) {
        for (let x = 0; x < width; x += 4) {
          pixels.push([...bytes.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)]);
        }
      }
      return JSON.stringify(pixels);
    }).then(JSON.parse);
  }
}

module.exports = { launch, Visit };
