package steps

import (
	"context"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testrun"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

// mergeNode stands for the step that judges a merge, which is in no graph.
var mergeNode = graph.Node{Name: "merge", Type: graph.Final}

// JudgeMerge has the final gate judge a finished run whose base and tree were replaced by those of a merge.
// before holds the results of the tests on that base, or is nil. It returns those on the tree, and stores nothing.
func (e *Environment) JudgeMerge(ctx context.Context, merged *workflow.Run, before *testrun.Result) (_ []workflow.Problem, _ *testrun.Result, err error) {
	s := e.newStep(merged, mergeNode)
	if before == nil {
		if before, err = s.RunTests(ctx, merged.BaseTree, testrun.Options{Retry: true}); err != nil {
			return nil, nil, err
		}
	}
	t, err := s.testChange(ctx, before)
	if err != nil {
		return nil, nil, err
	}
	defer t.close()
	found := Result{Problems: slices.Concat(t.Problems, s.testProblems(t))}
	if t.green() {
		found.Problems = append(found.Problems, unmet(merged.Spec, t.criteria(merged.Spec))...)
		err = s.verify(ctx, t.Verdict, &found)
	}
	found.redact()
	return found.Problems, t.Tests.Result, err
}

// Conflicts returns the problems of the files in which a finished run does not merge.
func (e *Environment) Conflicts(run *workflow.Run, files []string) []workflow.Problem {
	return lists.Map(files, e.newStep(run, mergeNode).conflictIn)
}

func (s *Step) conflictIn(file string) workflow.Problem {
	return workflow.Problem{
		Owner: s.ownerOf(file), Path: file, Hard: true, Rewrite: true, Message: "merge conflict with a task that merged first",
		Detail: "The workspace now holds both. Where they clash in text, that task's lines follow <<<<<<< and yours follow =======; " +
			"a file that is not text, or that one side deleted, holds one side. Keep what both meant, and leave no marker.",
	}
}

// unresolvedConflicts returns the run's conflicts whose markers are still there.
func (s *Step) unresolvedConflicts(ctx context.Context) ([]workflow.Problem, error) {
	if len(s.Run.Conflicts) == 0 {
		return nil, nil
	}
	both, err := s.compare(ctx, s.Run.BaseTree, s.Run.Tree)
	if err != nil {
		return nil, err
	}
	defer both.close()
	markers := func(text string) int {
		return strings.Count("\n"+text, "\n<<<<<<< ") + strings.Count(text, "\n>>>>>>> ")
	}
	var problems []workflow.Problem
	for _, file := range s.Run.Conflicts {
		if markers(both.after.Source(file).Text().Source) > markers(both.before.Source(file).Text().Source) {
			problems = append(problems, s.conflictIn(file))
		}
	}
	return problems, nil
}

// droppedWork returns the conflicts that were ended by throwing one task's work away. A person may waive that.
func (s *Step) droppedWork(ctx context.Context, t testedChange) ([]workflow.Problem, error) {
	if len(s.Run.Conflicts) == 0 {
		return nil, nil
	}
	replaced, err := s.env.Runs.Load(ctx, s.Run.Replaces())
	if err != nil {
		return nil, err
	}
	sinceTheirs, err := s.Git.Edits(ctx, s.Run.BaseTree, s.Run.Tree)
	if err != nil {
		return nil, err
	}
	sinceOwn, err := s.Git.Edits(ctx, replaced.Tree, s.Run.Tree)
	var problems []workflow.Problem
	for _, file := range s.Run.Conflicts {
		problem := workflow.Problem{Owner: s.ownerOf(file), Path: file, Rewrite: true}
		isFile := func(edit repo.Edit) bool { return edit.Path == file }
		switch lost := testsLostIn(t, file); {
		case len(lost) > 0:
			problem.Message = "the merge has lost tests of the task that merged first; put back " + terminal.List(lost)
		case !slices.ContainsFunc(sinceOwn, isFile):
			problem.Message = "the merge drops all that the task which merged first did to this file; keep what both meant"
		case !slices.ContainsFunc(sinceTheirs, isFile) && problem.Owner == workflow.OwnerCode: // a spec or tests may move to a file of their own
			problem.Message = "the merge drops all that this task did to this file; keep what both meant"
		default:
			continue
		}
		content := t.after.Source(file).Hash()
		problem.Key = workflow.Digest(append(content[:], problem.String()...))
		problems = append(problems, problem)
	}
	return problems, err
}

func testsLostIn(t testedChange, file string) (lost []string) {
	kept := testmodel.TestsIn(t.after, file)
	for _, test := range testmodel.TestsIn(t.before, file) {
		if !slices.ContainsFunc(kept, func(other testmodel.Test) bool { return other.FullName() == test.FullName() }) {
			lost = append(lost, test.FullName())
		}
	}
	return lost
}
