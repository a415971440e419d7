// Loaded before a project's application, in the sandbox.
'use strict';
const channels = require('node:diagnostics_channel');
const fs = require('node:fs');

Reflect.set(globalThis, 'lingflowMark', (/** @type {string} */ folder) => void fs.mkdirSync(folder, { recursive: true }));

/** @type {import('node:http').ServerResponse | undefined} */
let latest;
channels.subscribe('http.server.request.start', (message) => {
  latest = /** @type {{response: import('node:http').ServerResponse}} */ (message).response;
});

// An input that breaks a handler would otherwise end the process, or leave its request unanswered.
process.on('uncaughtException', (error) => {
  console.error(error);
  if (!latest) process.exit(1);
  if (!latest.headersSent) latest.statusCode = 500;
  latest.end();
});
