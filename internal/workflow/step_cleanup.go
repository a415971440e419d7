package workflow

import (
	"context"

	"github.com/lingflow/lingflow/internal/check/cleanup"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/terminal"
)

func cleanupStep() StepType {
	return StepType{
		Name: "cleanup", Aliases: []string{"ContextCleanupAgent"}, Verb: "Clean up", Run: reportCleanup,
		Skip: func(run *Run) string { return unlessKind(run, run.Kind() != spec.Chore) },
	}
}

// reportCleanup notes what the change leaves to clean up. Whether that stops the run is for the final gate.
func reportCleanup(ctx context.Context, s *Step) (Result, error) {
	judged, err := s.Judge(ctx, s.Run.Tree, gate.Options{Only: []string{cleanup.Check.Name}})
	if err != nil {
		return Result{}, err
	}
	var notes []string
	for _, found := range judged.Of(cleanup.Check.Name) {
		notes = append(notes, s.ProblemOf(found).String())
	}
	return Result{Summary: terminal.Count(len(notes), "finding"), Notes: firstOf(notes, 10)}, nil
}
