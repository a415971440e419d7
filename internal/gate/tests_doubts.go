package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testrun"
)

// Doubt is an old failure that concerns the change. It may fail only for want of the
// network or an ignored file, and would then hide whether the change breaks it.
type Doubt struct {
	// ID is the test's, or the scope of the fault that kept tests from running.
	ID   string `json:"id"`
	File string `json:"file"`
	// Reason says what it has to do with the change, as in "uses price (shop.py:3)".
	Reason string `json:"reason"`
	// Message is how it fails now.
	Message string `json:"message,omitempty"`
}

// doubts returns the old failures that cannot be set aside as unrelated to the change.
func (j *testJudge) doubts(ctx context.Context, workspace testrun.Workspace) ([]Doubt, error) {
	_, failures := j.tests.Result.Failures(j.base)
	_, faults := j.tests.Result.FaultsSince(j.base)
	if j.Before == nil || len(failures)+len(faults) == 0 {
		return nil, nil
	}
	edits, gone := j.findEdits()
	var doubts []Doubt
	for _, fault := range slices.DeleteFunc(faults, j.hidesTheChange) {
		for _, test := range j.testsBehind(fault) {
			if reason := j.concerning(test, edits, gone); reason != "" {
				doubts = append(doubts, Doubt{fault.Scope, fault.Scope, "has a test that " + reason, fault.Message})
				break
			}
		}
	}
	before := map[string]testrun.Test{}
	for _, test := range j.base.With(testrun.Failed) {
		before[test.ID] = test
	}
	var others []testrun.Test
	for _, test := range failures {
		reason := ""
		if declared, found := declarationOf(j.Project, test.File, test); found {
			if firstLine(test.Message) == firstLine(before[test.ID].Message) && !edits.has[declared.Func] && edits.isTrulyRed(declared, test.Message) {
				continue // it is as red outside the sandbox, with or without the change
			}
			reason = j.concerning(declared, edits, gone)
		}
		if reason == "" {
			others = append(others, test)
		} else {
			doubts = append(doubts, Doubt{test.ID, test.File, reason, test.Message})
		}
	}
	observed, err := j.observe(ctx, workspace, others, edits)
	return append(doubts, observed...), err
}

// testsBehind returns the tests that a fault kept from running.
func (j *testJudge) testsBehind(fault testrun.Fault) []testmodel.Test {
	var tests []testmodel.Test
	files, _ := j.Project.List() // it was listed for the copy
	for _, file := range lists.Filter(files, testmodel.MayHoldTests) {
		if cause, faulted := j.tests.Result.FaultOf(file); faulted && cause == fault {
			tests = append(tests, lists.Filter(testmodel.TestsIn(j.Project, file), func(test testmodel.Test) bool { return j.tests.Result.Of(test) == nil })...)
		}
	}
	return tests
}

// observe runs old failures alone, to see what their source does not tell: whether
// they enter changed code, as through a router or a fixture, or fail in a new way.
func (j *testJudge) observe(ctx context.Context, workspace testrun.Workspace, failures []testrun.Test, edits *edits) ([]Doubt, error) {
	before := symptoms(j.base)
	var doubts []Doubt
	for _, pkg := range j.tests.Result.Packages {
		own := lists.Filter(failures, func(test testrun.Test) bool { return test.Package == pkg.Name() })
		differs := func(test testrun.Test) bool { return symptom(test) != before[test.ID] }
		// A project's own command cannot pick tests, so its coverage would be that of all.
		traceable := pkg.Runner != testrun.AnyCommand && edits.within(j.tests.Result.Packages, pkg)
		if len(own) == 0 || (!traceable && !slices.ContainsFunc(own, differs)) {
			continue
		}
		j.progress("old failures", 0, 0)
		again, err := workspace.Run(ctx, testrun.Options{Only: testrun.Repeat(own), Coverage: traceable})
		if err != nil {
			return nil, err
		}
		repeated := symptoms(again)
		for _, test := range lists.Filter(own, differs) {
			if symptom(test) == repeated[test.ID] { // or else its message differs in every run
				doubts = append(doubts, Doubt{test.ID, test.File, "fails differently now", test.Message})
			}
		}
		if entered := edits.entered(again); entered != "" {
			doubt := Doubt{own[0].ID, own[0].File, "runs " + entered, own[0].Message}
			if len(own) > 1 {
				doubt.Reason = fmt.Sprintf("or one of %s %s", terminal.Count(len(own)-1, "other"), doubt.Reason)
			}
			doubts = append(doubts, doubt)
		}
	}
	return doubts, nil
}

func symptoms(result *testrun.Result) map[string]string {
	all := map[string]string{}
	for _, test := range result.With(testrun.Failed) {
		all[test.ID] = symptom(test)
	}
	return all
}

// symptom is the first line of a failure without its numbers and paths, which move with any edit or run.
func symptom(test testrun.Test) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(firstLine(test.Message)), func(word string) bool {
		return strings.ContainsFunc(word, unicode.IsDigit) || strings.Contains(word, "/")
	}), " ")
}
