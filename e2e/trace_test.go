package e2e

import "testing"

func TestTrace(t *testing.T) {
	runScripts(t, "trace", map[string]command{"calculator": writeCalculator, "lf": lingflowJSON, "play": play})
}
