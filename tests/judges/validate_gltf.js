#!/usr/bin/env node
// Runs Khronos's glTF validator on each file, and exits 1 if any has an error or, with --strict,
// a warning. Run `npm ci` in this folder first.
'use strict';

const fs = require('fs');
const path = require('path');
const validator = require('gltf-validator');

const SEVERITIES = ['error', 'warning'];

async function passes(file, strict) {
  const { issues } = await validator.validateBytes(fs.readFileSync(file), {
    maxIssues: 0,
    externalResourceFunction: async (uri) =>
      fs.readFileSync(path.resolve(path.dirname(file), decodeURIComponent(uri))),
  });
  const serious = issues.messages.filter((issue) => issue.severity < SEVERITIES.length);
  for (const issue of serious.slice(0, 20)) {
    const place = issue.pointer || `byte ${issue.offset}`;
    console.log(`${file}: ${SEVERITIES[issue.severity]}: ${place}: ${issue.message}`);
  }
  console.log(`${file}: ${issues.numErrors} errors, ${issues.numWarnings} warnings`);
  return issues.numErrors === 0 && !(strict && issues.numWarnings > 0);
}

async function main(args) {
  const files = args.filter((arg) => arg !== '--strict');
  if (files.length === 0) {
    console.error('usage: validate_gltf.js [--strict] FILE...');
    return 2;
  }
  let status = 0;
  for (const file of files) {
    try {
      if (!(await passes(file, args.includes('--strict')))) status = 1;
    } catch (error) {
      console.error(`${file}: ${error}`);
      status = 1;
    }
  }
  return status;
}

main(process.argv.slice(2)).then((status) => { process.exitCode = status; });
