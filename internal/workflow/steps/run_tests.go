package steps

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testrun"
)

// RunTests runs the project's tests on a clean checkout of a tree, in the sandbox.
func (s *Step) RunTests(ctx context.Context, tree string, options testrun.Options) (*testrun.Result, error) {
	workspace, err := s.Workspace(ctx, tree)
	if err != nil {
		return nil, err
	}
	s.Say("running the tests")
	return s.testsIn(workspace).Run(ctx, options)
}

func (s *Step) testsIn(workspace *repo.Workspace) testrun.Workspace {
	return testrun.Workspace{
		Dir: workspace.Root, Installed: s.env.Checkout, Commit: s.Run.Base, Config: s.env.Settings.Testing, Sandbox: s.Run.Sandbox,
	}
}

// trialSlots sets the workspaces for agents' own test runs apart from those of a wave.
const trialSlots = 1000

// tryTests is an agent's tool. It tests a copy of the agent's work so far, so that
// nothing which the tests write is taken for that work.
func (s *Step) tryTests(ctx context.Context) (string, error) {
	tree, _, err := s.drafting.Snapshot(ctx)
	if err != nil {
		return "", err
	}
	copied, err := s.workspaceIn(ctx, s.slot+trialSlots, tree)
	if err != nil {
		return "", err
	}
	results, err := s.testsIn(copied).Run(ctx, testrun.Options{})
	if err != nil {
		return "", err
	}
	lines := []string{describeResults(results)}
	for _, fault := range results.Faults {
		lines = append(lines, fault.String())
	}
	for _, test := range results.With(testrun.Failed) {
		lines = append(lines, test.ID+" failed: "+test.Message)
	}
	return agent.Shorten(strings.Join(lines, "\n\n"), 16<<10), nil
}

// describeResults returns "12 passed, 1 failed".
func describeResults(results *testrun.Result) string {
	var counts []string
	for _, outcome := range []testrun.Outcome{testrun.Passed, testrun.Failed, testrun.Flaky, testrun.Skipped} {
		if count := len(results.With(outcome)); count > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", count, outcome))
		}
	}
	if len(counts) == 0 {
		return "no test ran"
	}
	return strings.Join(counts, ", ")
}

func idsOf(tests []testrun.Test) []string {
	return lists.Map(tests, func(test testrun.Test) string { return test.ID })
}

// keyLine returns the line of a runner's message that best says what went wrong.
func keyLine(message string) string {
	lines := lists.Filter(strings.Split(message, "\n"), func(line string) bool { return strings.TrimSpace(line) != "" })
	if len(lines) == 0 {
		return "the runner gave no reason"
	}
	telling := func(line string) bool {
		return strings.HasPrefix(line, "E ") || strs.Contains(line, "Error:", "Exception:")
	}
	index := slices.IndexFunc(lines, telling)
	if index < 0 {
		index = slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, ": ") })
	}
	return strings.TrimSpace(strings.TrimPrefix(lines[max(index, 0)], "E "))
}

func nameOf(test testrun.Test) string {
	if test.Case == "" {
		return test.Name
	}
	return test.Name + "[" + test.Case + "]"
}
