package e2e

import "testing"

func TestClean(t *testing.T) {
	runScripts(t, "clean", map[string]command{"calculator": writeCalculator, "lf": lingflowJSON, "steps": lastSteps, "play": play})
}
