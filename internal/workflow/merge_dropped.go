package workflow

import (
	"context"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/trace"
)

// droppedSides returns the conflicts that were ended by throwing one task's work away. A person may waive that.
func (s *Step) droppedSides(ctx context.Context, t trial) ([]Problem, error) {
	if len(s.Run.Conflicts) == 0 {
		return nil, nil
	}
	replaced, err := s.session.engine.Load(ctx, s.Run.replaces())
	if err != nil {
		return nil, err
	}
	sinceTheirs, err := s.Git.Edits(ctx, s.Run.BaseTree, s.Run.Tree)
	if err != nil {
		return nil, err
	}
	sinceOwn, err := s.Git.Edits(ctx, replaced.Tree, s.Run.Tree)
	var problems []Problem
	for _, file := range s.Run.Conflicts {
		problem := Problem{Owner: s.ownerOf(file), Path: file, Rewrite: true}
		isFile := func(edit repo.Edit) bool { return edit.Path == file }
		switch lost := lostTests(t, file); {
		case len(lost) > 0:
			problem.Message = "the merge has lost tests of the task that merged first; put back " + terminal.List(lost)
		case !slices.ContainsFunc(sinceOwn, isFile):
			problem.Message = "the merge drops all that the task which merged first did to this file; keep what both meant"
		case !slices.ContainsFunc(sinceTheirs, isFile) && problem.Owner == OwnerCode: // a spec or tests may move to a file of their own
			problem.Message = "the merge drops all that this task did to this file; keep what both meant"
		default:
			continue
		}
		content := t.after.Source(file).Hash()
		problem.Key = digest(append(content[:], problem.String()...))
		problems = append(problems, problem)
	}
	return problems, err
}

func lostTests(t trial, file string) (lost []string) {
	kept := testmodel.TestsIn(t.after, file)
	for _, test := range testmodel.TestsIn(t.before, file) {
		if !slices.ContainsFunc(kept, func(other testmodel.Test) bool { return other.FullName() == test.FullName() }) {
			lost = append(lost, test.FullName())
		}
	}
	return lost
}

// replaces returns the id of the run that this one took over from, or "".
func (r *Run) replaces() string {
	for _, trailer := range slices.Backward(r.Trailers) {
		if id, found := strings.CutPrefix(trailer, trace.TrailerReplaces+": "); found {
			return id
		}
	}
	return ""
}
