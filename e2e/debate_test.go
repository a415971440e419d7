package e2e

import "testing"

func TestDebate(t *testing.T) { runScripts(t, "debate", nil) }
