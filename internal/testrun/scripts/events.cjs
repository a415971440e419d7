// Writes one line of JSON for each event, to a file of this process's own.
'use strict';
const { appendFileSync } = require('node:fs');
const { join } = require('node:path');

const file = join(process.env.LINGFLOW_REPORTS ?? '.', `events-${process.pid}.jsonl`);

/** @param {string} event @param {object} [fields] */
exports.emit = (event, fields) => appendFileSync(file, JSON.stringify({ event, ...fields }) + '\n');

/** @param {any} error */
exports.explain = (error) => String(error?.stack ?? error?.message ?? error);
