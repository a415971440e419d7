package steps

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/testrun"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

func baseStep() Type { return Type{Name: graph.Base, Run: testBase} }

// testBase learns what already fails, and that the tests can run, before any agent is paid.
func testBase(ctx context.Context, s *Step) (Result, error) {
	var results *testrun.Result
	err := s.Artifact(ctx, KnownBase(s.Run.BaseTree), &results)
	if err == nil && results == nil {
		results, err = s.RunTests(ctx, s.Run.BaseTree, testrun.Options{Coverage: true, Retry: true})
	}
	if err != nil {
		return Result{}, err
	}
	result := Result{Summary: describeResults(results)}
	note := func(what string, items []string) {
		if len(items) > 0 {
			result.Notes = append(result.Notes, what+": "+terminal.ListOf(items, 20))
		}
	}
	var faults []string
	for _, fault := range results.Faults {
		faults = append(faults, fmt.Sprintf("%s (%s)", fault.Scope, keyLine(fault.Message)))
	}
	note("these already fail, and count for nothing", idsOf(results.With(testrun.Failed)))
	note("these are already flaky", idsOf(results.With(testrun.Flaky)))
	note("the tests here already cannot run", faults)
	note("coverage cannot be measured", slices.Sorted(maps.Values(results.Unmeasured)))
	return result, s.Attach(ctx, workflow.ArtifactBase, results)
}

// KnownBase names the artifact of tests that ran on a tree before the run began.
func KnownBase(tree string) string { return "tests of " + tree }
