# The JavaScript test runners that lingflow drives, and tsc for the scripts that it ships.
echo '{"private": true}' >package.json
npm install --silent --no-audit --no-fund --save-exact \
  jest@30 vitest@3 @vitest/coverage-v8@3 mocha@11 typescript@5 @types/node@20
