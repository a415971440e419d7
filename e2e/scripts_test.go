package e2e

import "testing"

// These areas need no commands of their own.

func TestClean(t *testing.T)   { runScripts(t, "clean", nil) }
func TestContext(t *testing.T) { runScripts(t, "context", nil) }
func TestDebate(t *testing.T)  { runScripts(t, "debate", nil) }
func TestHosts(t *testing.T)   { runScripts(t, "hosts", nil) }
func TestPlan(t *testing.T)    { runScripts(t, "plan", nil) }
func TestRun(t *testing.T)     { runScripts(t, "run", nil) }
func TestTests(t *testing.T)   { runScripts(t, "tests", nil) }
