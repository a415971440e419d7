# Claude Code, which the tests drive against a scripted model.
npm install --silent --no-audit --no-fund --prefix . @anthropic-ai/claude-code@2.1.358
