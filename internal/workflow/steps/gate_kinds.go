package steps

import (
	"context"
	"maps"
	"slices"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/mutate"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/testrun"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

// kindProblems returns what the spec's kind demands, and the change does not show.
func (s *Step) kindProblems(ctx context.Context, t testedChange) ([]workflow.Problem, error) {
	switch s.Run.Kind() {
	case spec.Refactor:
		return s.removedTests(t), nil
	case spec.Tests:
		return s.addedNothing(ctx, t)
	case spec.Chore:
		return s.changedCode(t), nil
	}
	return nil, nil
}

// removedTests are the removed ones. Any other that stopped running is a problem for every kind.
func (s *Step) removedTests(t testedChange) []workflow.Problem {
	var problems []workflow.Problem
	for _, test := range t.Tests.Removed() {
		problems = append(problems, workflow.Problem{Owner: workflow.OwnerTests, Path: test.File, Rewrite: true,
			Message: "a refactor keeps the same tests green, but " + test.ID + " is gone"})
	}
	return problems
}

// addedNothing holds new tests to covering a line, or killing a mutant, that the base's do not.
func (s *Step) addedNothing(ctx context.Context, t testedChange) ([]workflow.Problem, error) {
	for file, lines := range t.Tests.Result.Coverage {
		isNew := func(line int) bool { return !slices.Contains(t.base.Coverage[file].Covered, line) }
		if !s.Policy.IsTest(file) && slices.ContainsFunc(lines.Covered, isNew) {
			return nil, nil
		}
	}
	if len(t.Tests.Result.Unmeasured) > 0 {
		return forPerson("coverage was not measured, so nothing shows that the new tests add any"), nil
	}
	if s.Node.Type != graph.Gate && s.passedAGate() {
		return nil, nil
	}
	targets, err := s.reachedByNewTests(ctx, t)
	if err != nil {
		return nil, err
	}
	var reports [2]*mutate.Report
	for index, tree := range []string{s.Run.BaseTree, s.Run.Tree} {
		workspace, err := s.Workspace(ctx, tree)
		if err != nil {
			return nil, err
		}
		s.Say("mutants")
		if reports[index], err = mutate.Run(ctx, s.testsIn(workspace), targets, mutate.Options{Budget: s.env.Settings.Testing.Budget()}); err != nil {
			return nil, err
		}
	}
	switch before, after := reports[0], reports[1]; {
	case killsMore(before, after):
		return nil, nil
	case before.Untried+after.Untried > 0:
		return forPerson("the new tests cover no new line, and too few mutants could be tried to tell whether they kill a new one"), nil
	}
	return []workflow.Problem{{Owner: workflow.OwnerTests, Arguable: true, Message: "the new tests cover no line, and kill no mutant, that the base's tests do not"}}, nil
}

// killsMore does not count a mutant that the base's tests never got to, or that only ran out of time there.
func killsMore(before, after *mutate.Report) bool {
	return after.Killed > before.Killed+before.Untried+max(before.TimedOut-after.TimedOut, 0)
}

// passedAGate reports whether a gate step has already judged the run's tree.
func (s *Step) passedAGate() bool {
	return slices.ContainsFunc(s.Run.Graph.Nodes, func(node graph.Node) bool {
		return node.Type == graph.Gate && !node.Optional && s.Run.Nodes[node.Name].Settled == s.Run.Tree
	})
}

func (s *Step) reachedByNewTests(ctx context.Context, t testedChange) ([]mutate.Target, error) {
	options := testrun.Options{Coverage: true}
	if fresh := t.fresh(false); len(fresh) > 0 { // or else only a shared table grew
		options.Only = testrun.Select(fresh...)
	}
	results, err := s.RunTests(ctx, s.Run.Tree, options)
	if err != nil {
		return nil, err
	}
	var targets []mutate.Target
	for _, file := range slices.Sorted(maps.Keys(results.Coverage)) {
		if source := t.after.Source(file); !s.Policy.IsTest(file) && t.after.Has(file) && source.IR() != nil {
			targets = append(targets, mutate.Target{File: source.IR(), Wanted: results.LinesOf(source.IR()).Ran(source.IR())})
		}
	}
	return targets, nil
}

func (s *Step) changedCode(t testedChange) []workflow.Problem {
	var problems []workflow.Problem
	for _, file := range t.change.Paths() {
		if layout.Language(file) != "" && ProtectedAs(file) == "" && !layout.IsDependencyFile(file) && !t.sameCode(file) {
			problems = append(problems, workflow.Problem{Owner: s.ownerOf(file), Path: file, Rewrite: true,
				Message: "a chore changes no code but its comments, so put the code of this file back as it was"})
		}
	}
	return problems
}
