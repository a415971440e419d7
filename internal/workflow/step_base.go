package workflow

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/testrun"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

func baseStep() StepType { return StepType{Name: graph.Base, Run: testBase} }

// testBase learns what already fails, and that the tests can run, before any agent is paid.
func testBase(ctx context.Context, s *Step) (Result, error) {
	var results *testrun.Result
	err := s.Artifact(ctx, knownBase(s.Run.BaseTree), &results)
	if err == nil && results == nil {
		results, err = s.RunTests(ctx, s.Run.BaseTree, testrun.Options{Coverage: true, Retry: true})
	}
	if err != nil {
		return Result{}, err
	}
	result := Result{Summary: tally(results)}
	note := func(what string, items []string) {
		if len(items) > 0 {
			result.Notes = append(result.Notes, what+": "+terminal.ListOf(items, 20))
		}
	}
	var faults []string
	for _, fault := range results.Faults {
		faults = append(faults, fmt.Sprintf("%s (%s)", fault.Scope, gist(fault.Message)))
	}
	note("these already fail, and count for nothing", idsOf(results.With(testrun.Failed)))
	note("these are already flaky", idsOf(results.With(testrun.Flaky)))
	note("the tests here already cannot run", faults)
	note("coverage cannot be measured", slices.Sorted(maps.Values(results.Unmeasured)))
	return result, s.Attach(ctx, ArtifactBase, results)
}

// knownBase names the artifact of tests that ran on a tree before the run began.
func knownBase(tree string) string { return "tests of " + tree }

func (r *Run) knowBase(ctx context.Context, lease Lease, results *testrun.Result) error {
	if results == nil {
		return nil
	}
	content, err := json.Marshal(results)
	if err != nil {
		return err
	}
	r.Artifacts[knownBase(r.BaseTree)] = digest(content)
	return lease.Attach(ctx, digest(content), content)
}

func idsOf(tests []testrun.Test) []string {
	ids := make([]string, len(tests))
	for index, test := range tests {
		ids[index] = test.ID
	}
	return ids
}

// tally returns "12 passed, 1 failed".
func tally(results *testrun.Result) string {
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
		Dir: workspace.Root, Installed: s.session.checkout, Commit: s.Run.Base, Config: s.session.settings.testing, Sandbox: s.Run.Sandbox,
	}
}

// tryTests is an agent's tool. It tests a copy of the agent's work so far, so that
// nothing which the tests write is taken for that work.
func (s *Step) tryTests(ctx context.Context) (string, error) {
	tree, _, err := s.drafting.Snapshot(ctx)
	if err != nil {
		return "", err
	}
	trial, err := s.workspaceIn(ctx, s.slot+trialSlots, tree)
	if err != nil {
		return "", err
	}
	results, err := s.testsIn(trial).Run(ctx, testrun.Options{})
	if err != nil {
		return "", err
	}
	lines := []string{tally(results)}
	for _, fault := range results.Faults {
		lines = append(lines, fault.String())
	}
	for _, test := range results.With(testrun.Failed) {
		lines = append(lines, test.ID+" failed: "+test.Message)
	}
	return agent.Shorten(strings.Join(lines, "\n\n"), 16<<10), nil
}

// trialSlots sets the workspaces for agents' own test runs apart from those of a wave.
const trialSlots = 1000
