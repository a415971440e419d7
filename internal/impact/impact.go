// Package impact says what a test has to do with a change. The gate asks it of tests
// that fail on both sides, since they cannot show whether the change breaks them.
//
// An [Analysis] looks at the project before and after the change. edits.go finds the
// changed definitions and follows the call graph to them. urls.go and programs.go add
// the two paths that the call graph lacks: a request to a route, and a child process.
// Both read the strings of the code that testcode.go gathers around a test.
// coverage.go starts from what a run of the test executed. pure.go tells the tests that
// fail the same way on any machine.
package impact

import (
	"cmp"

	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// Analysis relates tests to one change. It is not safe for concurrent use.
type Analysis struct {
	before, after *side
	oldPaths      map[string]string
}

// New finds what a change adds to, alters in and takes from the code.
func New(before, after *project.Project, change repo.Change) *Analysis {
	a := &Analysis{before: newSide(before), after: newSide(after), oldPaths: map[string]string{}}
	for _, file := range change {
		a.oldPaths[file.New] = file.Old
		old, current := a.before.definitionsIn(file.Old), a.after.definitionsIn(file.New)
		a.before.addEdits(old, current)
		a.after.addEdits(current, old)
		if ChangesCode(before, after, file) {
			a.before.addChangedFile(file.Old)
			a.after.addChangedFile(file.New)
		}
	}
	return a
}

// ChangedFiles returns the product's source files whose code has changed, by their present paths.
func (a *Analysis) ChangedFiles() []string { return a.after.changedFiles }

// IsEdited reports whether the change adds or alters a test's own function.
func (a *Analysis) IsEdited(test testmodel.Test) bool { return a.after.edited[test.Func] }

// Concerns says how a test can reach the change, as in "uses tax (price.py:3)", or returns "".
func (a *Analysis) Concerns(test testmodel.Test) string {
	if a.IsEdited(test) {
		return "is edited"
	}
	if path := a.after.pathFrom(test); path != "" {
		return path
	}
	// What the change removes is found only from the test as it was.
	for _, old := range testmodel.TestsIn(a.before.project, cmp.Or(a.oldPaths[test.Path], test.Path)) {
		if old.FullName() != test.FullName() {
			continue
		}
		if edit := a.before.editUsedBy(old.Node); edit.OK() {
			return "used " + describe(edit) + " on the base"
		}
		if path := a.before.pathFrom(old); path != "" {
			return path + " on the base"
		}
	}
	return ""
}

func (s *side) pathFrom(test testmodel.Test) string {
	if edit := s.editUsedBy(test.Node); edit.OK() {
		return "uses " + describe(edit)
	}
	code := s.testCode(test)
	return cmp.Or(s.pathByURL(code), s.pathByProgram(code))
}
