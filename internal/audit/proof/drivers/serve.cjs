// Serves what a module exports, on the sandbox's loopback: an application, its factory, or a harness.
'use strict';
const http = require('node:http');
const { text } = require('node:stream/consumers');
const { pathToFileURL } = require('node:url');
const { inspect } = require('node:util');

/**
 * @param {(value: string) => unknown} harness
 * @returns {http.RequestListener}
 */
function fromHarness(harness) {
  return async (request, response) => {
    const result = await harness(await text(request));
    response.setHeader('Content-Type', 'text/html');
    response.end(typeof result === 'string' || Buffer.isBuffer(result) ? result : inspect(result, { depth: 5 }));
  };
}

/**
 * @param {Record<string, any>} exported
 * @returns {Promise<http.RequestListener>}
 */
async function listenerOf(exported) {
  if (exported.harness) return fromHarness(exported.harness);
  const functions = [exported.default, ...Object.values(exported), ...Object.values(exported.default ?? {})].filter((value) => typeof value === 'function');
  const factory = functions.find((value) => /app|server/i.test(value.name)) ?? functions[0];
  const made = functions.find((value) => value.listen) ?? (await (factory.length ? factory({}) : factory()));
  return made.listen ? made : made.app;
}

import(pathToFileURL(process.argv[2]).href)
  .then(listenerOf)
  .then((listener) => http.createServer(listener).listen(Number(process.env.PORT), '127.0.0.1'));
