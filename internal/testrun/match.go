package testrun

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// Selector names the tests of a file, or with Name those of one function in it.
type Selector struct {
	File string `json:"file"`
	Name string `json:"name,omitempty"`
	// reported is set if Name is as the runner gave it, and so fit for its filter.
	reported bool
}

// Repeat returns selectors for tests that ran, which leave out their neighbours.
func Repeat(tests []Test) []Selector {
	return slices.Compact(lists.Map(tests, func(test Test) Selector { return Selector{File: test.File, Name: test.Name, reported: true} }))
}

// Select returns selectors for declared tests.
func Select(declared ...testmodel.Test) []Selector {
	return lists.Map(declared, func(test testmodel.Test) Selector { return Selector{File: test.Path, Name: test.Name} })
}

// Of returns the results of a declared test: one for each row or subtest, and
// none if it did not run, in which case [Result.FaultOf] may say why.
func (r *Result) Of(declared testmodel.Test) []Test {
	for _, matches := range matchers(declared) {
		if found := lists.Filter(r.Tests, matches); found != nil {
			return found
		}
	}
	return nil
}

// OutcomeOf sums up [Result.Of]: the worst outcome, where passing beats being
// skipped. It is "" for a test that did not run.
func (r *Result) OutcomeOf(declared testmodel.Test) Outcome {
	results := r.Of(declared)
	for _, outcome := range []Outcome{Failed, Flaky, Passed, Skipped} {
		if slices.ContainsFunc(results, func(test Test) bool { return test.Outcome == outcome }) {
			return outcome
		}
	}
	return ""
}

// matchers are the ways in which a runner may name a declared test, surest first.
func matchers(declared testmodel.Test) []func(Test) bool {
	exact := func(test Test) bool {
		return test.File == declared.Path && test.Name == declared.Name && slices.Equal(test.Suites, declared.Suites)
	}
	language := layout.Language(declared.Path)
	switch {
	case language == ir.JavaScript:
		title := titlePattern(append(slices.Clone(declared.Suites), declared.Name))
		return []func(Test) bool{exact, func(test Test) bool {
			return test.File == declared.Path && title.MatchString(strings.Join(test.Suites, " ")+" "+test.Name)
		}}
	case language == ir.Go && len(declared.Suites) > 0: // a suite's method runs as a subtest
		return []func(Test) bool{func(test Test) bool {
			method, _, _ := strings.Cut(test.Case, "/")
			return method == declared.Name && path.Dir(test.File) == path.Dir(declared.Path)
		}}
	}
	return []func(Test) bool{exact, func(test Test) bool {
		if test.DeclaredIn != "" {
			return test.DeclaredIn == declared.Path+"::"+strings.Join(append(slices.Clone(declared.Suites), declared.Name), ".")
		}
		return test.File == declared.Path && test.Name == declared.Name && len(test.Suites) == 0
	}}
}

// placeholder is the computed part of a title: printf's, or $name of a table's row.
var placeholder = pattern(`%[sdifjoOp#$]|\$[\w.#]+`)

// titlePattern matches what a runner may print for nested titles. Suites that a
// helper opens may stand before them.
func titlePattern(titles []string) *regexp.Regexp {
	parts := placeholder().Split(strings.ToValidUTF8(strings.Join(titles, " "), "\uFFFD"), -1)
	for index, part := range parts {
		parts[index] = regexp.QuoteMeta(strings.ReplaceAll(part, "%%", "%"))
	}
	return regexp.MustCompile(`(?s)(^| )` + strings.Join(parts, ".*") + `$`)
}
