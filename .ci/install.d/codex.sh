# Codex, which the tests drive against a scripted model.
npm install --silent --no-audit --no-fund --prefix . @openai/codex@0.177.4
