// Decides at run time whether a mutant is on. The protocol is that of Harness, in harness.go.
// It hangs on process, the one object that Jest hands on to the code under test.
'use strict';
const { appendFileSync, readFileSync } = require('node:fs');

const SPARE_STEPS = 2_000_000;
const file = process.env.LINGFLOW_SWITCH ?? '';
const env = process.env;
const ownFile = env.NODE_TEST_CONTEXT && !env.LINGFLOW_GROUP ? process.argv[1] : undefined;
if (ownFile) env.LINGFLOW_GROUP = ownFile;

/** @type {unknown} What stands for one run of one file of tests. */
let run;
let active = 0;
let allowed = 0;
let steps = 0;
/** @type {Set<string>} */
const logged = new Set();

/** @param {string} line */
function log(line) {
  if (!logged.has(line)) appendFileSync(`${file}.log`, `${line}\n`);
  logged.add(line);
}

/** @param {any} scope */
function start(scope) {
  [active, allowed] = readFileSync(file, 'utf8').split(' ').map(Number);
  run = scope.__vitest_worker__ ?? scope;
  steps = 0;
  logged.clear();
}

/** @param {number} mutant @param {any} scope the global object of the code under test */
function isOn(mutant, scope) {
  if (run !== (scope.__vitest_worker__ ?? scope)) start(scope);
  steps++;
  if (active === 0) {
    const group = scope.__vitest_worker__?.filepath ?? scope.expect?.getState?.().testPath ?? env.LINGFLOW_GROUP ?? '';
    log(`${group}\t${mutant}`);
    if ((steps & (steps - 1)) === 0) log(`${group}\t#${steps}`);
  } else if (steps > allowed + SPARE_STEPS) {
    log('!');
    throw new Error('the mutant ran away');
  }
  return mutant === active;
}

Object.assign(process, { lingflow: isOn });
