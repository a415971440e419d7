package steps

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/check/papertest"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testrun"
	"github.com/lingflow/lingflow/internal/workflow"
)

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
func (v versions) evidence(of *spec.Spec, results *testrun.Result, paper []finding.Finding) []workflow.Evidence {
	claimed := v.claimants(of)
	rows := make([]workflow.Evidence, len(of.Criteria))
	for index, criterion := range of.Criteria {
		rows[index] = workflow.Evidence{Criterion: criterion, Tests: []workflow.ClaimingTest{}}
		for _, test := range claimed[criterion.ID] {
			row := workflow.ClaimingTest{Path: test.Path, Line: test.Line, Name: test.FullName(), Result: "not run"}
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

// criteria returns the evidence for a spec, or nil if there is none that needs tests.
func (t testedChange) criteria(of *spec.Spec) []workflow.Evidence {
	if of == nil || !of.Kind.NeedsTests() {
		return nil
	}
	return t.evidence(of, t.Tests.Result, t.Of(papertest.Check.Name))
}

// unmet returns a problem for each criterion without a passing test.
func unmet(of *spec.Spec, criteria []workflow.Evidence) []workflow.Problem {
	var problems []workflow.Problem
	for _, row := range criteria {
		if row.Met() {
			continue
		}
		message := fmt.Sprintf("%s has no passing test: %s", row.Label(), row.Describe())
		if len(row.Tests) == 0 {
			message = fmt.Sprintf("%s has no test; a test claims it with %s/%s in its docstring or a comment", row.Label(), of.Name, row.ID)
		}
		key := workflow.Digest([]byte("criterion " + row.ID + row.Text))
		problems = append(problems, workflow.Problem{Owner: workflow.OwnerTests, Path: of.Path, Line: row.Line, Message: message, Key: key})
	}
	return problems
}
