package steps

import (
	"cmp"
	"context"
	"fmt"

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
	change, err := s.openChange(ctx, s.Run.Tree, gate.Options{})
	if err != nil {
		return Result{}, err
	}
	defer change.Close()
	plan, err := change.Clean(ctx)
	if err != nil {
		return Result{}, err
	}
	result := Result{Summary: fmt.Sprintf("removed %s, saving %s; %d left",
		terminal.Count(len(plan.Removed), "leftover"), terminal.Count(plan.TokensSaved, "token"), len(plan.Left))}
	for _, left := range plan.Left {
		result.Notes = append(result.Notes, s.ProblemOf(left.Finding).String())
	}
	result.Notes = terminal.FirstOf(result.Notes, 10)
	result.Edits, err = s.cleanupEdits(ctx, plan)
	return result, err
}

// cleanupEdits stores the cleaned files, each with the mode that the run gave it.
func (s *Step) cleanupEdits(ctx context.Context, plan *cleanup.Plan) ([]repo.Edit, error) {
	changed, err := s.Git.Edits(ctx, s.Run.BaseTree, s.Run.Tree)
	if err != nil {
		return nil, err
	}
	modes := map[string]string{}
	for _, edit := range changed {
		modes[edit.Path] = edit.Mode
	}
	var edits []repo.Edit
	for _, file := range plan.Files {
		edit, err := s.Git.WriteFile(ctx, file.Path, file.After)
		if err != nil {
			return nil, err
		}
		edit.Mode = cmp.Or(modes[file.Path], edit.Mode)
		edits = append(edits, edit)
	}
	return edits, nil
}
