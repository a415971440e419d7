package workflow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testrun"
)

// Evidence is a criterion with the tests that claim it.
type Evidence struct {
	spec.Criterion
	Tests []ClaimingTest `json:"tests"`
}

// ClaimingTest is a test and how it fared.
type ClaimingTest struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Name string `json:"name"`
	// Result is a test's outcome, "paper" for one that cannot fail, or "not run".
	Result string `json:"result"`
}

// Met reports whether a test that can fail has passed.
func (e Evidence) Met() bool {
	return slices.ContainsFunc(e.Tests, func(test ClaimingTest) bool { return test.Result == string(testrun.Passed) })
}

// Label returns "AC-2 [error]".
func (e Evidence) Label() string {
	if e.Tag == "" {
		return e.ID
	}
	return e.ID + " [" + e.Tag + "]"
}

// Describe lists the tests with their results.
func (e Evidence) Describe() string {
	if len(e.Tests) == 0 {
		return "no test claims it"
	}
	tests := make([]string, len(e.Tests))
	for index, test := range e.Tests {
		tests[index] = test.Name + " (" + test.Result + ")"
	}
	return terminal.List(tests)
}

// claimants returns the tests that claim each of a spec's criteria, by id: any
// test by the spec's name, and the run's own also by a bare id.
func (v versions) claimants(of *spec.Spec) map[string][]testmodel.Test {
	claimed := map[string][]testmodel.Test{}
	add := func(test testmodel.Test, name string) {
		for _, claim := range test.Claims() {
			listed := slices.ContainsFunc(claimed[claim.ID], func(other testmodel.Test) bool { return other.Path == test.Path && other.Line == test.Line })
			if strings.EqualFold(strings.TrimPrefix(claim.Spec, spec.Dir+"/"), name) && !listed {
				claimed[claim.ID] = append(claimed[claim.ID], test)
			}
		}
	}
	files, _ := v.after.List() // a commit is listed when it is opened
	for _, file := range lists.Filter(files, testmodel.MayHoldTests) {
		if strings.Contains(strings.ToLower(v.after.Source(file).Text().Source), strings.ToLower(of.Name)) {
			for _, test := range testmodel.TestsIn(v.after, file) {
				add(test, of.Name)
			}
		}
	}
	for _, test := range v.fresh(true) {
		add(test, "")
	}
	return claimed
}

// evidence gives each criterion its tests and their results.
func (v versions) evidence(of *spec.Spec, results *testrun.Result, paper []finding.Finding) []Evidence {
	claimed := v.claimants(of)
	rows := make([]Evidence, len(of.Criteria))
	for index, criterion := range of.Criteria {
		rows[index] = Evidence{Criterion: criterion, Tests: []ClaimingTest{}}
		for _, test := range claimed[criterion.ID] {
			row := ClaimingTest{Path: test.Path, Line: test.Line, Name: test.FullName(), Result: "not run"}
			if results != nil && results.OutcomeOf(test) != "" {
				row.Result = string(results.OutcomeOf(test))
			}
			onTest := func(f finding.Finding) bool {
				return f.Severity > finding.Low && f.Path == test.Path && test.Line <= f.Line && f.Line <= test.EndLine
			}
			if slices.ContainsFunc(paper, onTest) {
				row.Result = "paper"
			}
			rows[index].Tests = append(rows[index].Tests, row)
		}
	}
	return rows
}

// unmet is the problem of a criterion without a passing test.
func unmet(of *spec.Spec, row Evidence) Problem {
	message := fmt.Sprintf("%s has no passing test: %s", row.Label(), row.Describe())
	if len(row.Tests) == 0 {
		message = fmt.Sprintf("%s has no test; a test claims it with %s/%s in its docstring or a comment", row.Label(), of.Name, row.ID)
	}
	return Problem{Owner: OwnerTests, Path: of.Path, Line: row.Line, Message: message, Key: digest([]byte("criterion " + row.ID + row.Text))}
}
