package e2e

import "testing"

func TestTests(t *testing.T) { runScripts(t, "tests", nil) }
