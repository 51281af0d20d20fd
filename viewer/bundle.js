// Bundles src/ and three.js into one page, and writes it as a C++ string.
// Usage: NODE_PATH=FOLDER/node_modules node bundle.js OUTPUT.cpp
'use strict';

const esbuild = require('esbuild');
const fs = require('node:fs');
const path = require('node:path');

const packages = process.env.NODE_PATH;
const three = path.join(packages, 'three');

function bundled(name) {
  return esbuild.buildSync({
    entryPoints: [path.join(__dirname, 'src', name)],
    // Never the copy that the linter may have installed beside the sources.
    alias: {
      three: path.join(three, 'src/Three.js'),
      'three/addons': path.join(three, 'examples/jsm'),
    },
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    legalComments: 'none',
    write: false,
  }).outputFiles[0].text;
}

const parts = {
  licence: fs.readFileSync(path.join(three, 'LICENSE'), 'utf8'),
  style: `<style>${bundled('style.css')}</style>`,
  script: `<script type="module">${bundled('main.js')}</script>`,
};
const page = fs.readFileSync(path.join(__dirname, 'src/page.html'), 'utf8')
  .replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]);

fs.writeFileSync(process.argv[2], `#include <viewer/html.hpp>

static constexpr char kPage[] = R"rubble_page(${page})rubble_page";

std::string_view rubble::viewer::html() { return {kPage, sizeof kPage - 1}; }
`);
