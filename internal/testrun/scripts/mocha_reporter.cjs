// The Mocha reporter through which lingflow learns results.
'use strict';
const { emit, explain } = require('./events.cjs');

/** @typedef {{type: string, file?: string, titlePath(): string[]}} Runnable */

/** @param {Runnable} test @param {string} outcome @param {string} [message] */
function report(test, outcome, message) {
  const suites = test.titlePath();
  emit('test', { file: test.file, name: suites.pop(), suites, outcome, message });
}

module.exports = class {
  /** @param {import('node:events').EventEmitter} runner */
  constructor(runner) {
    runner.on('suite', (suite) => { process.env.LINGFLOW_GROUP = suite.file ?? ''; }); // for switch.cjs
    runner.on('pass', (test) => report(test, 'passed'));
    runner.on('pending', (test) => report(test, 'skipped'));
    runner.on('fail', (test, error) => {
      if (test.type === 'hook' || !test.file) emit('load-error', { file: test.file, message: explain(error) });
      else report(test, 'failed', explain(error));
    });
    runner.on('end', () => emit('done'));
  }
};
