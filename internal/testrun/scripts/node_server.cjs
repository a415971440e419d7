// Keeps Jest or Vitest loaded, and runs the files of each request up to the first that fails.
'use strict';
const { writeSync } = require('node:fs');
const { createRequire } = require('node:module');
const { join } = require('node:path');
const { createInterface } = require('node:readline');
const { pathToFileURL } = require('node:url');

const [runner, ...options] = process.argv.slice(2);
const fromProject = createRequire(join(process.cwd(), 'package.json'));

/** @typedef {(file: string) => Promise<boolean>} Passes */

/** @returns {Promise<Passes>} */
async function loadJest() {
  const jest = fromProject('jest');
  const given = jest.buildArgv ? await jest.buildArgv(options) : parseSimple(options);
  const fixed = { runInBand: true, runTestsByPath: true, coverage: false, silent: true, reporters: [], maxWorkers: undefined };
  return async (file) => (await jest.runCLI({ ...given, ...fixed, _: [file] }, [process.cwd()])).results.success;
}

/** Reads the options of a Jest that does not export its parser. @param {string[]} words */
function parseSimple(words) {
  return Object.fromEntries(words.map((word) => {
    const [, name, value = 'true'] = /** @type {string[]} */ (word.match(/^--(\w+)(?:=(.*))?$/));
    return [name, value === 'true' || (value !== 'false' && value)];
  }));
}

/** @returns {Promise<Passes>} */
async function loadVitest() {
  const { createVitest, parseCLI } = await import(pathToFileURL(fromProject.resolve('vitest/node')).href);
  const given = parseCLI(['vitest', ...options]).options;
  const vitest = await createVitest('test', { ...given, watch: false, bail: 1, reporters: [{}], coverage: { enabled: false } });
  const specifications = await vitest.globTestSpecifications();
  return async (file) => {
    const chosen = specifications.filter((/** @type {{moduleId: string}} */ one) => one.moduleId === file);
    vitest.state.clearErrors();
    const { testModules, unhandledErrors } = await vitest.runTestSpecifications(chosen);
    return unhandledErrors.length === 0 && testModules.every((/** @type {any} */ one) => one.moduleId !== file || one.ok());
  };
}

/** @param {string} text */
const reply = (text) => writeSync(1, `\n@lingflow ${text}\n`);

async function serve() {
  const passes = await (runner === 'jest' ? loadJest() : loadVitest());
  reply('ready');
  for await (const request of createInterface({ input: process.stdin })) {
    let passed = true;
    for (const file of JSON.parse(request)) passed &&= await passes(join(process.env.LINGFLOW_WORKSPACE ?? '', file));
    reply(passed ? '0' : '1');
  }
}

serve();
