# The MCP Inspector, whose command line the tests use as an independent client.
npm install --silent --no-audit --no-fund --prefix . @modelcontextprotocol/inspector@2.19.0
