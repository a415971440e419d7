package e2e

import "testing"

func TestPlan(t *testing.T) { runScripts(t, "plan", nil) }
