package workflow

import (
	"slices"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/spec"
)

// dutiesOfKind returns what the spec's kind demands, and the change does not show.
func (s *Step) dutiesOfKind(t trial) []Problem {
	switch s.Run.Kind() {
	case spec.Refactor:
		return s.lostTests(t)
	case spec.Tests:
		return s.addedNothing(t)
	case spec.Chore:
		return s.changedCode(t)
	}
	return nil
}

// lostTests are the removed ones. Any other that stopped running is a problem for every kind.
func (s *Step) lostTests(t trial) []Problem {
	var problems []Problem
	for _, test := range filter(t.Tests.NoLongerRun, wasRemoved) {
		problems = append(problems, Problem{Owner: OwnerTests, Path: test.File, Rewrite: true,
			Message: "a refactor keeps the same tests green, but " + test.ID + " is gone"})
	}
	return problems
}

func (s *Step) addedNothing(t trial) []Problem {
	for file, lines := range t.Tests.Result.Coverage {
		isNew := func(line int) bool { return !slices.Contains(t.base.Coverage[file].Covered, line) }
		if !s.Policy.IsTest(file) && slices.ContainsFunc(lines.Covered, isNew) {
			return nil
		}
	}
	if len(t.Tests.Result.Unmeasured) > 0 {
		return []Problem{{Owner: OwnerPerson, Message: "coverage was not measured, so nothing shows that the new tests add any"}}
	}
	return []Problem{{Owner: OwnerTests, Message: "the new tests cover no line that the base's tests do not"}}
}

func (s *Step) changedCode(t trial) []Problem {
	var problems []Problem
	for _, file := range t.change.Paths() {
		if layout.Language(file) != "" && lockOn(file) == "" && !isDependencyFile(file) {
			problems = append(problems, Problem{Owner: s.ownerOf(file), Path: file, Rewrite: true, Message: "a chore changes no code, so put this file back as it was"})
		}
	}
	return problems
}
