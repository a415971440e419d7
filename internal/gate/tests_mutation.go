package gate

import (
	"context"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/mutate"
	"github.com/lingflow/lingflow/internal/terminal"
)

// Mutants is how the tests fared against small faults put in the code.
type Mutants = mutate.Report

// mutate tries faults on the covered lines; with a base, on the changed ones.
// Survivors inform: some are harmless, and only a person or a new test can tell.
func (j *testJudge) mutate(ctx context.Context, files []fileLines) error {
	if !j.Options.Tests.Mutate {
		return nil
	}
	if t := j.tests; t.Passed+t.Failed+len(t.NewFaults)+len(t.Flaky) == 0 {
		j.note("no mutant was tried, because no test ran")
		return nil
	} else if t.Passed == 0 || len(t.NewFailures)+len(t.NewFaults)+len(t.Flaky) > 0 {
		j.note("no mutant was tried, because the tests must pass first")
		return nil
	}
	var targets []mutate.Target
	for _, file := range files {
		// Where coverage was not measured, the mutants' own switches tell what is reached.
		measured := j.tests.Result.Unmeasured[file.owner] == ""
		ran := file.Ran(file.source.IR())
		targets = append(targets, mutate.Target{File: file.source.IR(), Wanted: func(line int) bool {
			_, changed := slices.BinarySearch(file.changed, line)
			return (changed || j.Before == nil) && (ran(line) || !measured)
		}})
	}
	j.progress("mutants", 0, 0)
	workspace, err := j.copyOf(j.Project.Tree)
	if err != nil {
		return err
	}
	j.tests.Mutants, err = mutate.Run(ctx, workspace, targets, mutate.Options{
		Budget: j.config.Budget(), Progress: func(done, total int) { j.progress("mutants", done, total) },
	})
	if err == nil && j.tests.Mutants.Untried > 0 {
		j.note("%s not tried: %s", terminal.Count(j.tests.Mutants.Untried, "mutant"), strings.Join(j.tests.Mutants.Notes, "; "))
	}
	return err
}
