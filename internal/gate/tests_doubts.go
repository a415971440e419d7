package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/lingflow/lingflow/internal/impact"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/strs"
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
	change := impact.New(j.Before, j.Project, lists.Filter(j.Change, func(file repo.FileChange) bool {
		return j.InScope(file.Path()) && !j.foreign(file.Path())
	}))
	doubts, unexplained := j.doubtsFromSource(change, failures)
	doubts = append(j.doubtsFromFaults(change, faults), doubts...)
	for _, pkg := range j.tests.Result.Packages {
		own := lists.Filter(unexplained, func(test testrun.Test) bool { return test.Package == pkg.Name() })
		more, err := j.doubtsFromRerun(ctx, workspace, change, pkg, own)
		if err != nil {
			return nil, err
		}
		doubts = append(doubts, more...)
	}
	return doubts, nil
}

// doubtsFromSource returns the failures whose source reaches the change, and those that only a run can clear.
func (j *testJudge) doubtsFromSource(change *impact.Analysis, failures []testrun.Test) (doubts []Doubt, unexplained []testrun.Test) {
	before := failureMessages(j.base)
	for _, test := range failures {
		declared, found := declarationOf(j.Project, test.File, test)
		if !found {
			unexplained = append(unexplained, test)
		} else if message := strs.FirstLine(test.Message); message == before[test.ID] && isAssertion(message) && !change.IsEdited(declared) && change.IsPure(declared) {
			continue // it fails outside the sandbox too, with or without the change
		} else if reason := change.Concerns(declared); reason != "" {
			doubts = append(doubts, Doubt{test.ID, test.File, reason, test.Message})
		} else {
			unexplained = append(unexplained, test)
		}
	}
	return doubts, unexplained
}

// doubtsFromFaults returns the old faults that keep a test of the change from running.
func (j *testJudge) doubtsFromFaults(change *impact.Analysis, faults []testrun.Fault) []Doubt {
	var doubts []Doubt
	for _, fault := range slices.DeleteFunc(faults, j.oldFaultMatters) { // those ask for review anyway
		for _, test := range j.testsStoppedBy(fault) {
			if reason := change.Concerns(test); reason != "" {
				doubts = append(doubts, Doubt{fault.Scope, fault.Scope, "has a test that " + reason, fault.Message})
				break
			}
		}
	}
	return doubts
}

func (j *testJudge) testsStoppedBy(fault testrun.Fault) []testmodel.Test {
	var tests []testmodel.Test
	for _, file := range lists.Filter(j.files, testmodel.MayHoldTests) {
		if cause, faulted := j.tests.Result.FaultOf(file); faulted && cause == fault {
			tests = append(tests, testmodel.TestsIn(j.Project, file)...)
		}
	}
	return slices.DeleteFunc(tests, func(test testmodel.Test) bool { return j.tests.Result.Of(test) != nil })
}

// doubtsFromRerun runs a package's old failures alone, to see what their source does not
// tell: whether they get near changed code, as through a fixture, or fail in a new way.
func (j *testJudge) doubtsFromRerun(ctx context.Context, workspace testrun.Workspace, change *impact.Analysis, pkg testrun.Package, failures []testrun.Test) ([]Doubt, error) {
	before := failureMessages(j.base)
	different := lists.Filter(failures, func(test testrun.Test) bool { return !sameSymptom(test.Message, before[test.ID]) })
	// A project's own command has no language here: it cannot pick tests, so its coverage would be that of all.
	measure := slices.ContainsFunc(change.ChangedFiles(), func(file string) bool { return layout.Language(file) == pkg.Runner.Language() })
	if len(failures) == 0 || (!measure && len(different) == 0) {
		return nil, nil
	}
	j.progress("old failures", 0, 0)
	rerun, err := workspace.Run(ctx, testrun.Options{Only: testrun.Repeat(failures), Coverage: measure})
	if err != nil {
		return nil, err
	}
	var doubts []Doubt
	repeated := failureMessages(rerun)
	for _, test := range different {
		if sameSymptom(test.Message, repeated[test.ID]) { // or else its message differs in every run
			doubts = append(doubts, Doubt{test.ID, test.File, "fails differently now", test.Message})
		}
	}
	covered := map[string][]int{}
	for file, lines := range rerun.Coverage {
		covered[file] = lines.Covered
	}
	if reason := change.ConcernsRun(covered); reason != "" {
		if len(failures) > 1 {
			reason = fmt.Sprintf("or one of %s %s", terminal.Count(len(failures)-1, "other"), reason)
		}
		doubts = append(doubts, Doubt{failures[0].ID, failures[0].File, reason, failures[0].Message})
	}
	return doubts, nil
}

// failureMessages returns the first line of each failure, by the test's ID.
func failureMessages(result *testrun.Result) map[string]string {
	messages := map[string]string{}
	for _, test := range result.With(testrun.Failed) {
		messages[test.ID] = strs.FirstLine(test.Message)
	}
	return messages
}

// sameSymptom compares the first lines of two failures without their numbers and paths, which move with any edit or run.
func sameSymptom(a, b string) bool {
	symptom := func(message string) []string {
		return slices.DeleteFunc(strings.Fields(strs.FirstLine(message)), func(word string) bool {
			return strings.ContainsFunc(word, unicode.IsDigit) || strings.Contains(word, "/")
		})
	}
	return slices.Equal(symptom(a), symptom(b))
}

// isAssertion reports whether the first line of a failure is that of a false assertion.
func isAssertion(line string) bool {
	place, _, _ := strings.Cut(line, " ")
	return place == "assert" || strings.Contains(place, "_test.go:") || strs.Contains(line, "Assertion", "expect(", "expected")
}
