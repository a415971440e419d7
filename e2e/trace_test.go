package e2e

import "testing"

func TestTrace(t *testing.T) { runScripts(t, "trace", teamCommands) }
