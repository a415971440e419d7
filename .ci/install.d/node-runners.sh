# The JavaScript test runners that lingflow drives, and tsc for the scripts that it ships.
echo '{"private": true}' >package.json
npm install --silent --no-audit --no-fund --save-exact \
  @types/node@20.19.43 @vitest/coverage-v8@3.2.7 jest@30.5.2 mocha@11.8.0 typescript@5.9.3 vitest@3.2.7
