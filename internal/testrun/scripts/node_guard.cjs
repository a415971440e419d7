// node --test takes a file that exits with status 0 for a pass, however many of its tests were left.
'use strict';
const { emit } = require('./events.cjs');

const isTestFile = process.env.NODE_TEST_CONTEXT && !process.env.LINGFLOW_GUARDED;
if (isTestFile) {
  process.env.LINGFLOW_GUARDED = '1'; // the programs that it starts may exit as they like
  const exit = process.exit;
  process.exit = (code) => {
    const stack = new Error('process.exit ended the tests early').stack ?? '';
    if (!stack.split('\n')[2]?.includes('node:internal')) emit('crash', { file: process.argv[1], message: stack });
    return exit(code);
  };
}
