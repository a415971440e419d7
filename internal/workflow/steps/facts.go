package steps

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/expression"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

// The facts that are always known. All numbers are float64.
const (
	FactKind         = "kind"
	FactChangedFiles = "changed_files"
)

// The facts that built-in steps measure.
const (
	factRisk       = "risk"
	factScore      = "security_score" // another name for the risk
	factViolations = "security_violations"
	factPaperTests = "paper_tests"
	factCoverage   = "test_coverage"
	factPassed     = "tests_passed"
	factFailed     = "tests_failed"
	factSurvivors  = "surviving_mutants"
	factReview     = "review_score"
)

// Vocabulary returns the agents and the facts that a workflow file may name.
func (t Types) Vocabulary() graph.Vocabulary {
	vocabulary := graph.Vocabulary{Types: map[string]string{}, Facts: expression.Values{FactKind: ""}}
	for _, name := range []string{
		FactChangedFiles, factRisk, factScore, factViolations, factPaperTests, factCoverage, factPassed, factFailed, factSurvivors, factReview,
	} {
		vocabulary.Facts[name] = 0.0
	}
	for _, stepType := range t {
		maps.Copy(vocabulary.Facts, stepType.Facts)
		for _, name := range stepType.names() {
			vocabulary.Types[name] = stepType.Name
		}
	}
	return vocabulary
}

// reads returns the facts that a condition names.
func (t Types) reads(source string) []string {
	condition, err := expression.Compile(source, t.Vocabulary().Facts)
	if err != nil {
		return nil
	}
	return condition.Names()
}

// Holds evaluates a condition. It is an error if that reads a fact which was not measured.
func (t Types) Holds(source string, facts expression.Values) (bool, error) {
	condition, err := expression.Compile(source, t.Vocabulary().Facts)
	if err != nil {
		return false, err
	}
	return condition.Holds(facts)
}

// Explain returns the values behind a condition's result.
func (t Types) Explain(source string, facts expression.Values) string {
	var parts []string
	for _, name := range t.reads(source) {
		switch value := facts[name].(type) {
		case nil:
			parts = append(parts, name+" was not measured")
		case float64:
			parts = append(parts, fmt.Sprintf("%s is %.4g", name, value))
		default:
			parts = append(parts, fmt.Sprintf("%s is %v", name, value))
		}
	}
	return strings.Join(parts, ", ")
}

// Validate returns a problem for each of a step's validations that does not hold.
func (t Types) Validate(node graph.Node, facts expression.Values) []workflow.Problem {
	var problems []workflow.Problem
	for _, source := range node.Validation {
		holds, err := t.Holds(source, facts)
		if holds {
			continue
		}
		problem := workflow.Problem{Owner: workflow.OwnerCode, Message: fmt.Sprintf("the workflow requires %s, but %s", source, t.Explain(source, facts))}
		aboutTests := func(name string) bool { return name == factCoverage || name == factPaperTests || name == factSurvivors }
		if err != nil {
			problem.Owner = workflow.OwnerPerson
		} else if slices.ContainsFunc(t.reads(source), aboutTests) {
			problem.Owner = workflow.OwnerTests
		}
		problems = append(problems, problem)
	}
	return problems
}
