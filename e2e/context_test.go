package e2e

import "testing"

func TestContext(t *testing.T) { runScripts(t, "context", nil) }
