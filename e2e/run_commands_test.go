package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/lingflow/lingflow/internal/workflow"
)

// calculator is the project that testdata/run/fixtures/agent.sh works on.
var calculator = map[string]string{
	"pyproject.toml":     "[project]\nname = \"calc\"\n\n[tool.pytest.ini_options]\npythonpath = [\".\"]\n",
	"calc.py":            "def half(n):\n    return n / 2\n",
	"tests/test_half.py": "from calc import half\n\n\ndef test_half():\n    assert half(4) == 2\n",
	".gitignore":         "*.local.py\nlocal/\n",
	".lingflow/run.yaml": "mutate: false\n",
}

// runCommands are what scripts need for a run:
//
//	calculator            commits that project in app/, over any files there, enters it and sets $AGENT
//	lf STATUS ARG...      runs lingflow with --format json, demands the exit status, and sets $RUN, $WORKSPACE and $TREE
//	steps WANT...         demands that these name:outcome pairs are the last steps, not counting skipped ones
//	play SHELL            makes the scripted agent read this text after its own
var runCommands = map[string]command{"calculator": writeCalculator, "lf": lingflowJSON, "steps": lastSteps, "play": play}

func writeCalculator(ts *testscript.TestScript, _ bool, _ []string) {
	needs(ts, false, []string{"python/bin/pytest"})
	app := filepath.Join(ts.Getenv("WORK"), "app")
	for name, text := range calculator {
		file := filepath.Join(app, name)
		if _, err := os.Stat(file); err != nil {
			ts.Check(os.MkdirAll(filepath.Dir(file), 0o755))
			ts.Check(os.WriteFile(file, []byte(text), 0o644))
		}
	}
	ts.Check(ts.Chdir(app))
	commit(ts, false, nil)
	ts.Setenv("AGENT", scriptedAgent("run"))
}

// runJSON takes the arguments of lf, and returns what was printed.
func runJSON[T any](ts *testscript.TestScript, args []string) T {
	exits(ts, false, slices.Concat(args[:1], []string{"lingflow"}, args[1:], []string{"--format", "json"}))
	return printed[T](ts)
}

func lingflowJSON(ts *testscript.TestScript, _ bool, args []string) {
	status := runJSON[workflow.Status](ts, args)
	ts.Setenv("RUN", status.Run)
	ts.Setenv("WORKSPACE", status.Workspace)
	ts.Setenv("TREE", status.Tree)
}

func outcomes(status workflow.Status) []string {
	var all []string
	for _, step := range status.Steps {
		if step.Outcome != workflow.Skipped {
			all = append(all, fmt.Sprintf("%s:%s", step.Name, step.Outcome))
		}
	}
	return all
}

func lastSteps(ts *testscript.TestScript, _ bool, want []string) {
	got := outcomes(printed[workflow.Status](ts))
	if !slices.Equal(got[max(len(got)-len(want), 0):], want) {
		ts.Fatalf("the steps are: %s", strings.Join(got, " "))
	}
}

func play(ts *testscript.TestScript, _ bool, args []string) {
	file := filepath.Join(ts.Getenv("WORK"), "play.sh")
	ts.Check(os.WriteFile(file, []byte(strings.Join(args, "\n")), 0o644))
	ts.Setenv("PLAY", file)
}
