package steps

import (
	"context"
	"fmt"
	"slices"

	"github.com/lingflow/lingflow/internal/check/cleanup"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/workflow"
)

func cleanupStep() Type {
	return Type{
		Name: "cleanup", Aliases: []string{"ContextCleanupAgent"}, Verb: "Clean up", Run: cleanUp,
		Skip: func(run *workflow.Run) string { return unlessKind(run, run.Kind() != spec.Chore) },
	}
}

// cleanUp commits the safe edits to the lines that the run has added, and notes
// what it leaves. The final gate then judges, and tests, the tree that results.
func cleanUp(ctx context.Context, s *Step) (Result, error) {
	plan, err := s.planCleanup(ctx)
	if err != nil {
		return Result{}, err
	}
	result := Result{Summary: fmt.Sprintf("removed %s, saving %s; %d left",
		terminal.Count(len(plan.Removed), "leftover"), terminal.Count(plan.TokensSaved, "token"), len(plan.Left))}
	for _, left := range plan.Left {
		result.Notes = append(result.Notes, s.ProblemOf(left.Finding).String())
	}
	result.Notes = terminal.FirstOf(result.Notes, 10)
	changed, err := s.Git.Edits(ctx, s.Run.BaseTree, s.Run.Tree)
	if err != nil {
		return Result{}, err
	}
	for _, file := range plan.Files {
		edit, err := s.Git.WriteFile(ctx, file.Path, file.After)
		if err != nil {
			return Result{}, err
		}
		edit.Mode = changed[slices.IndexFunc(changed, func(own repo.Edit) bool { return own.Path == file.Path })].Mode
		result.Edits = append(result.Edits, edit)
	}
	return result, nil
}

func (s *Step) planCleanup(ctx context.Context) (*cleanup.Plan, error) {
	workspace, err := s.env.Workspace(ctx, s.slot, s.Run.Tree)
	if err != nil {
		return nil, err
	}
	subject, err := gate.Open(ctx, gate.Options{Git: workspace.Checkout().Git, Policy: s.Policy, Base: s.Run.Base, ExactBase: true})
	if err != nil {
		return nil, err
	}
	defer subject.Close()
	return subject.Clean(ctx)
}
