package workflow

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/expression"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

// The facts that built-in steps measure. All numbers are float64.
const (
	factKind         = "kind"
	factChangedFiles = "changed_files"
	factRisk         = "risk"
	factScore        = "security_score" // another name for the risk
	factViolations   = "security_violations"
	factPaperTests   = "paper_tests"
	factCoverage     = "test_coverage"
	factPassed       = "tests_passed"
	factFailed       = "tests_failed"
	factSurvivors    = "surviving_mutants"
	factReview       = "review_score"
)

func (t stepTypes) vocabulary() graph.Vocabulary {
	vocabulary := graph.Vocabulary{Types: map[string]string{}, Facts: expression.Values{factKind: ""}}
	for _, name := range []string{
		factChangedFiles, factRisk, factScore, factViolations, factPaperTests, factCoverage, factPassed, factFailed, factSurvivors, factReview,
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
func (t stepTypes) reads(source string) []string {
	condition, err := expression.Compile(source, t.vocabulary().Facts)
	if err != nil {
		return nil
	}
	return condition.Names()
}

func (i *interpreter) holds(source string) (bool, error) {
	condition, err := expression.Compile(source, i.types.vocabulary().Facts)
	if err != nil {
		return false, err
	}
	return condition.Holds(i.Facts)
}

// explain returns the values behind a condition's result.
func (i *interpreter) explain(source string) string {
	var parts []string
	for _, name := range i.types.reads(source) {
		switch value := i.Facts[name].(type) {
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

// validate returns a problem for each of a step's validations that does not hold.
func (i *interpreter) validate(node graph.Node) []Problem {
	var problems []Problem
	for _, source := range node.Validation {
		holds, err := i.holds(source)
		if holds {
			continue
		}
		problem := Problem{Owner: OwnerCode, Message: fmt.Sprintf("the workflow requires %s, but %s", source, i.explain(source))}
		aboutTests := func(name string) bool { return name == factCoverage || name == factPaperTests || name == factSurvivors }
		if err != nil {
			problem.Owner = OwnerPerson
		} else if slices.ContainsFunc(i.types.reads(source), aboutTests) {
			problem.Owner = OwnerTests
		}
		problems = append(problems, problem)
	}
	return problems
}
