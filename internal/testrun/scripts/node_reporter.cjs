// The node:test reporter through which lingflow learns results.
'use strict';
const { resolve } = require('node:path');
const { fileURLToPath } = require('node:url');
const { emit, explain } = require('./events.cjs');

/** @typedef {{name: string, file: string, isSuite: boolean, outcome: string, error?: any, children: Result[]}} Result */

/** Reports the leaves, and whatever failed on its own. @param {Result} result @param {string[]} suites @param {string[]} tests */
function report(result, suites, tests) {
  const { file, isSuite, outcome, error, children } = result;
  const [name, ...rest] = [...tests, result.name];
  const failedItself = outcome === 'failed' && error?.failureType !== 'subtestsFailed';
  const message = failedItself ? explain(error?.cause ?? error) : '';
  for (const child of children) {
    if (isSuite && tests.length === 0) report(child, [...suites, name], []);
    else report(child, suites, [name, ...rest]);
  }
  if (isSuite && failedItself) emit('load-error', { file, message });
  else if (!isSuite && (failedItself || children.length === 0)) emit('test', { file, suites, name, case: rest.join('/'), outcome, message });
}

/** @param {string} [file] */
const pathOf = (file = '') => (file.startsWith('file:') ? fileURLToPath(file) : resolve(file));

/** @param {AsyncIterable<{type: string, data: any}>} events */
module.exports = async function* (events) {
  /** @type {Result[][]} A test ends after its children, which wait here by depth. */
  const ended = [];
  /** @type {Map<string, string>} */
  const printed = new Map();
  for await (const { type, data } of events) {
    const file = pathOf(data?.file);
    if (type === 'test:stderr') printed.set(file, (printed.get(file) ?? '') + data.message);
    // Its file does not fail for this if one of its tests has failed already.
    if (type === 'test:diagnostic' && /^Error: .*asynchronous activity after/s.test(data.message)) emit('crash', { message: data.message });
    if (type !== 'test:pass' && type !== 'test:fail') continue;
    const { name, nesting, details, skip, todo } = data;
    const outcome = skip || todo ? 'skipped' : type === 'test:pass' ? 'passed' : 'failed';
    const result = { name, file, outcome, isSuite: details.type === 'suite', error: details.error, children: ended.splice(nesting + 1)[0] ?? [] };
    if (nesting > 0) (ended[nesting] ??= []).push(result);
    else if (resolve(name) !== file) report(result, [], []);
    else if (outcome === 'failed') emit('load-error', { file, message: printed.get(file) ?? explain(details.error) });
  }
  emit('done');
  yield '';
};
