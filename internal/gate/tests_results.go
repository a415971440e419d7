package gate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/testrun"
)

// Cause is a kind of problem that the tests gate objects to.
type Cause int

// The causes, in the order of the gate's reason.
const (
	NewFailure Cause = iota
	NewFault
	FlakyTest
	OldFault
	OldFailure
	StoppedTest
	NonePassed
)

// ObjectsOnlyTo reports whether the gate found problems, and all are of these kinds.
func (g Gate) ObjectsOnlyTo(causes ...Cause) bool {
	return len(g.causes) > 0 && !slices.ContainsFunc(g.causes, func(cause Cause) bool { return !slices.Contains(causes, cause) })
}

func (j *testJudge) testsGate() Gate {
	t, result := j.tests, j.tests.Result
	t.Passed, t.Failed, t.Skipped = len(result.With(testrun.Passed)), len(result.With(testrun.Failed)), len(result.With(testrun.Skipped))
	t.NewFailures, t.OldFailures = result.Failures(j.base)
	t.NewFaults, t.OldFaults = result.FaultsSince(j.base)
	t.Flaky, t.NoLongerRun = result.With(testrun.Flaky), j.dropped()

	gate := Gate{Name: GateTests, Decision: Approve}
	var reasons []string
	// The report has a section that lists each of these, so the gate only counts them.
	count := func(cause Cause, decision Decision, noun, rest string, problems []problem) {
		for _, p := range problems {
			j.holdAgainst(&gate, decision, p)
		}
		if len(problems) > 0 {
			gate.causes, reasons = append(gate.causes, cause), append(reasons, terminal.Count(len(problems), noun)+rest)
		}
	}
	ofTest := func(test testrun.Test) problem { return problem{test.File, test.ID} }
	ofFault := func(fault testrun.Fault) problem { return problem{fault.Scope, string(fault.Kind)} }
	count(NewFailure, Reject, "failing test", "", lists.Map(t.NewFailures, ofTest))
	count(NewFault, Reject, "fault", " kept tests from running", lists.Map(t.NewFaults, ofFault))
	count(FlakyTest, Review, "flaky test", "", lists.Map(t.Flaky, ofTest))
	count(OldFault, Review, "old fault", " kept tests from running", lists.Map(lists.Filter(t.OldFaults, j.oldFaultMatters), ofFault))
	count(OldFailure, Review, "old failure", " may hide a break in the changed code", lists.Map(t.Doubts, func(doubt Doubt) problem { return problem{doubt.File, doubt.ID} }))
	count(StoppedTest, Review, "test", " stopped running", lists.Map(t.Stopped(), func(test Dropped) problem { return problem{test.File, test.ID} }))
	if reason := j.whereNoTestPassed(); reason != "" && gate.Decision != Reject {
		j.holdAgainst(&gate, Review, problem{".", reason})
		gate.causes, reasons = append(gate.causes, NonePassed), append(reasons, reason)
	}
	gate.Reason = cmp.Or(strings.Join(reasons, ", "), terminal.Count(t.Passed, "test")+" passed")
	return gate
}

// problem is something wrong with the tests in a file or folder.
type problem struct{ path, what string }

// holdAgainst makes a gate as strict as a decision, and binds its approval to the problem's content.
func (j *testJudge) holdAgainst(gate *Gate, decision Decision, p problem) {
	gate.Decision = gate.Decision.Stricter(decision)
	gate.content = append(gate.content, digest(p.path, p.what))
	if j.Project.Has(p.path) {
		gate.content = append(gate.content, j.contentOf(p.path)...)
	} else {
		gate.content = append(gate.content, j.verdict.Content)
	}
}

// noteUnusableTests names the tests that could not have shown a fault in the change.
func (j *testJudge) noteUnusableTests() {
	if len(j.tests.OldFailures)+len(j.tests.OldFaults) > 0 {
		j.note("what is covered only by tests that were already failing")
	}
	unowned := lists.Filter(j.files, func(file string) bool {
		_, owned := testrun.Owner(j.tests.Result.Packages, file)
		return !owned && layout.Language(file) != "" && layout.HoldsTests(file) && !testrun.IsSample(file) && !layout.IsVendored(file) && !testrun.IsInstalled(file)
	})
	if len(unowned) > 0 {
		j.note("%s with no known runner, such as %s (name one in %s)", terminal.Count(len(unowned), "test file"), unowned[0], j.Policy.Shown(testrun.ConfigFile))
	}
}

// oldFaultMatters reports whether a fault that the base has too still matters. A
// test file that was broken and is left alone is like a test that already failed.
func (j *testJudge) oldFaultMatters(fault testrun.Fault) bool {
	return fault.Kind == testrun.Crash || fault.Kind == testrun.TimedOut || slices.ContainsFunc(j.Change.Paths(), fault.Covers)
}

// whereNoTestPassed says where some should have, or returns "".
func (j *testJudge) whereNoTestPassed() string {
	result := j.tests.Result
	if j.tests.Passed == 0 && j.tests.Failed+len(j.tests.Flaky) == 0 {
		return "no test ran"
	} else if j.tests.Passed == 0 {
		return "no test passed"
	}
	silent := map[string]bool{}
	for _, file := range j.files {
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
		} else if j.hasOnlyOldFailures(pkg) {
			return "no test passes in " + pkg.Name() + ", as on the base: if it needs a build, put that under setup in " + j.Policy.Shown(testrun.ConfigFile)
		}
	}
	return ""
}

// hasOnlyOldFailures reports whether a package that may use the changed code has only tests that
// failed before, as when it imports a sibling's built files. It could show no new failure.
func (j *testJudge) hasOnlyOldFailures(pkg testrun.Package) bool {
	isOwn := func(test testrun.Test) bool { return test.Package == pkg.Name() }
	broken := slices.ContainsFunc(j.tests.OldFailures, isOwn) ||
		slices.ContainsFunc(j.tests.OldFaults, func(fault testrun.Fault) bool { return fault.Package == pkg.Name() })
	return broken && !slices.ContainsFunc(j.tests.Result.With(testrun.Passed), isOwn) && slices.ContainsFunc(j.Change.Paths(), func(file string) bool {
		return layout.Language(file) != "" && layout.Language(file) == pkg.Runner.Language() && !layout.IsTest(file)
	})
}
