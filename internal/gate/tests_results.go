package gate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testrun"
)

// Dropped is a test that ran on the base, and does not now.
type Dropped struct {
	ID   string `json:"id"`
	File string `json:"file"`
	// Reason is "skipped", "not collected" or "removed".
	Reason string `json:"reason"`
}

// Whether a removal is honest is for the tampering check to say.
const removed = "removed"

func (j *testJudge) testsGate() Gate {
	t, result := j.tests, j.tests.Result
	t.Passed, t.Failed, t.Skipped = len(result.With(testrun.Passed)), len(result.With(testrun.Failed)), len(result.With(testrun.Skipped))
	t.NewFailures, t.OldFailures = result.Failures(j.base)
	t.NewFaults, t.OldFaults = result.FaultsSince(j.base)
	t.Flaky, t.NoLongerRun = result.With(testrun.Flaky), j.dropped()

	gate := Gate{Name: GateTests, Decision: Approve}
	var reasons []string
	count := func(noun, rest string) {
		if items := len(gate.Items); items > 0 {
			reasons = append(reasons, terminal.Count(items, noun)+rest)
		}
		gate.Items = nil // the report's own section lists them
	}
	for _, test := range t.NewFailures {
		j.object(&gate, Reject, test.File, test.ID)
	}
	count("failing test", "")
	for _, fault := range t.NewFaults {
		j.object(&gate, Reject, fault.Scope, string(fault.Kind))
	}
	count("fault", " kept tests from running")
	for _, test := range t.Flaky {
		j.object(&gate, Review, test.File, test.ID)
	}
	count("flaky test", "")
	for _, fault := range lists.Filter(t.OldFaults, j.hidesTheChange) {
		j.object(&gate, Review, fault.Scope, string(fault.Kind))
	}
	count("old fault", " kept tests from running")
	for _, doubt := range t.Doubts {
		j.object(&gate, Review, doubt.File, doubt.ID)
	}
	count("old failure", " may hide a break in the changed code")
	for _, test := range lists.Filter(t.NoLongerRun, func(test Dropped) bool { return test.Reason != removed }) {
		j.object(&gate, Review, test.File, test.ID)
	}
	count("test", " stopped running")
	if silence := j.silence(); silence != "" && gate.Decision != Reject {
		j.object(&gate, Review, ".", silence)
		gate.Items, reasons = nil, append(reasons, silence)
	}
	gate.Reason = cmp.Or(strings.Join(reasons, ", "), terminal.Count(t.Passed, "test")+" passed")
	return gate
}

// noteWhatProvesNothing names the tests that could not have shown a fault in the change.
func (j *testJudge) noteWhatProvesNothing() {
	if len(j.tests.OldFailures)+len(j.tests.OldFaults) > 0 {
		j.note("what is covered only by tests that were already failing")
	}
	files, _ := j.Project.List() // it was listed for the copy
	unowned := lists.Filter(files, func(file string) bool {
		_, owned := testrun.Owner(j.tests.Result.Packages, file)
		return !owned && layout.Language(file) != "" && layout.HoldsTests(file) && !testrun.IsSample(file) && !layout.IsVendored(file) && !testrun.IsInstalled(file)
	})
	if len(unowned) > 0 {
		j.note("%s with no known runner, such as %s (name one in %s)", terminal.Count(len(unowned), "test file"), unowned[0], j.Policy.Shown(testrun.ConfigFile))
	}
}

// hidesTheChange reports whether a fault that the base has too still matters. A
// test file that was broken and is left alone is like a test that already failed.
func (j *testJudge) hidesTheChange(fault testrun.Fault) bool {
	return fault.Kind == testrun.Crash || fault.Kind == testrun.TimedOut || slices.ContainsFunc(j.Change.Paths(), fault.Covers)
}

// silence says where no test passed although some should have, or is "".
func (j *testJudge) silence() string {
	result := j.tests.Result
	if j.tests.Passed == 0 && j.tests.Failed+len(j.tests.Flaky) == 0 {
		return "no test ran"
	} else if j.tests.Passed == 0 {
		return "no test passed"
	}
	silent := map[string]bool{}
	files, _ := j.Project.List() // it was listed for the copy
	for _, file := range files {
		if owner, owned := testrun.Owner(result.Packages, file); owned && owner.Runner != testrun.NoRunner && j.touches(file) &&
			layout.HoldsTests(file) && !testrun.IsSample(file) && !j.foreign(file) {
			silent[owner.Name()] = true
		}
	}
	for _, test := range result.Tests {
		silent[test.Package] = silent[test.Package] && test.Outcome == testrun.Skipped
	}
	for _, pkg := range result.Packages {
		if silent[pkg.Name()] {
			return "no test ran in " + pkg.Name()
		} else if j.isBlind(pkg) {
			return "no test passes in " + pkg.Name() + ", as on the base: if it needs a build, put that under setup in " + j.Policy.Shown(testrun.ConfigFile)
		}
	}
	return ""
}

// isBlind reports whether a package that may use the changed code has only tests that
// failed before, as when it imports a sibling's built files. It could show no new failure.
func (j *testJudge) isBlind(pkg testrun.Package) bool {
	isOwn := func(test testrun.Test) bool { return test.Package == pkg.Name() }
	broken := slices.ContainsFunc(j.tests.OldFailures, isOwn) ||
		slices.ContainsFunc(j.tests.OldFaults, func(fault testrun.Fault) bool { return fault.Package == pkg.Name() })
	return broken && !slices.ContainsFunc(j.tests.Result.With(testrun.Passed), isOwn) && slices.ContainsFunc(j.Change.Paths(), func(file string) bool {
		return layout.Language(file) != "" && layout.Language(file) == pkg.Runner.Language() && !layout.IsTest(file)
	})
}

// dropped returns the tests that ran on the base and do not now, apart from those
// that were renamed or moved, and those that a fault accounts for.
func (j *testJudge) dropped() []Dropped {
	if j.base == nil || j.Before == nil {
		return nil
	}
	result, now, seen := j.tests.Result, map[string]testrun.Outcome{}, map[string]bool{}
	for _, test := range result.Tests {
		if key := test.Declaration(); now[key] == "" || now[key] == testrun.Skipped {
			now[key] = test.Outcome
		}
	}
	running := j.runningBodies()
	var dropped []Dropped
	for _, test := range j.base.Tests {
		key := test.Declaration()
		_, explained := result.FaultOf(test.File)
		if test.Outcome == testrun.Skipped || seen[key] || explained || (now[key] != "" && now[key] != testrun.Skipped) {
			continue
		}
		seen[key] = true
		before, known := declarationOf(j.Before, j.oldPath(test.File), test)
		current, declared := declarationOf(j.Project, test.File, test)
		switch {
		case now[key] == testrun.Skipped:
			dropped = append(dropped, Dropped{key, test.File, "skipped"})
		case declared && result.OutcomeOf(current) != "", known && running[before.Digest()]:
		case declared:
			dropped = append(dropped, Dropped{key, current.Path, "not collected"})
		default:
			dropped = append(dropped, Dropped{key, test.File, removed})
		}
	}
	return dropped
}

// runningBodies returns the digests of the tests in changed files that ran.
func (j *testJudge) runningBodies() map[string]bool {
	bodies := map[string]bool{}
	for _, file := range j.Change {
		for _, test := range testmodel.TestsIn(j.Project, file.New) {
			if outcome := j.tests.Result.OutcomeOf(test); outcome != "" && outcome != testrun.Skipped {
				bodies[test.Digest()] = true
			}
		}
	}
	return bodies
}

// renames returns the new paths of the files that the change moves.
func (j *testJudge) renames() map[string]string {
	newPaths := map[string]string{}
	for _, file := range j.Change {
		if file.Old != "" && file.New != "" {
			newPaths[file.Old] = file.New
		}
	}
	return newPaths
}

// declarationOf finds in a file the test that gave a result.
func declarationOf(p *project.Project, file string, test testrun.Test) (testmodel.Test, bool) {
	test.File = file
	alone := testrun.Result{Tests: []testrun.Test{test}}
	for _, declared := range testmodel.TestsIn(p, file) {
		if alone.Of(declared) != nil {
			return declared, true
		}
	}
	return testmodel.Test{}, false
}
