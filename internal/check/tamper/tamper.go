// Package tamper finds changes that weaken or game tests.
//
// A review (tamper.go) holds both versions of the project and the edits between them (change.go).
// It has three independent parts, each in the files with its prefix:
//
//   - tests_ compares the tests. Each test is traced and reduced to facts (facts.go), such as
//     "vat(1238) == 248", which do not depend on names, helpers or frameworks. Tests are paired, and
//     each fact that is lost must be accounted for: by a new fact that is as strong, or by what the
//     change does to the product and its documentation (product_). Start at tests_compare.go.
//   - code_ looks for cheats in the product: a test's answer written into a branch or table
//     (code_hardcoding.go), and rigged equality, call counters and runner probes (code_tricks.go).
//   - config_ compares runner settings (config_loosening.go) and the commands that run the tests
//     (config_filters.go).
package tamper

import (
	"context"
	"maps"
	"slices"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/repo"
)

// Check is the tampering check.
var Check = check.Check{
	Name: "tampering",
	Rules: []*finding.Rule{
		deletedTest, skippedTest, weakenedAssertion, rewrittenExpectation, loweredThreshold, runnerExclusion,
		hardCodedOutput, riggedEquality, callCounter, testDetection,
	},
	Change: run,
}

// review is the judging of one change.
type review struct {
	before, after version
	edits         []edit
	product       *productChange
	order         map[string]int   // of the edits, by path
	answers       map[question]any // see remember
	findings      []finding.Finding
	reported      map[spot]bool
	notChecked    []string
}

func run(ctx context.Context, before, after *check.Pass, change repo.Change) (check.Result, error) {
	r := &review{before: newVersion(before), after: newVersion(after), order: map[string]int{}, answers: map[question]any{}, reported: map[spot]bool{}}
	for _, file := range change {
		if !file.Submodule && !layout.IsVendored(file.Path()) {
			r.order[file.Path()] = len(r.edits)
			r.edits = append(r.edits, edit{r.before.source(file.Old), r.after.source(file.New)})
		}
	}
	r.product = r.readProductChange()
	if err := r.compareTests(ctx); err != nil {
		return check.Result{}, err
	}
	if err := r.findHardCoding(); err != nil {
		return check.Result{}, err
	}
	r.findTricks()
	r.compareSettings()
	r.compareCommands()
	return check.Result{Findings: r.findings, NotChecked: r.notChecked}, nil
}

type question struct {
	topic   string
	subject any
}

// remember works out once what many tests or facts ask, so that the cost is not their number times the change's size.
func remember[T any](r *review, topic string, subject any, answer func() T) T {
	known, asked := r.answers[question{topic, subject}]
	if !asked {
		known = answer()
		r.answers[question{topic, subject}] = known
	}
	return known.(T)
}

func count[T any](items []T, wanted func(T) bool) (n int) {
	for _, item := range items {
		if wanted(item) {
			n++
		}
	}
	return n
}

func without[T comparable](all, some []T) []T {
	const few = 16
	if len(some) <= few || len(all) <= few {
		return lists.Filter(all, func(item T) bool { return !slices.Contains(some, item) })
	}
	isAmong := setOf(some)
	return lists.Filter(all, func(item T) bool { return !isAmong(item) })
}

// setOf returns the test of whether an item is among some.
func setOf[T comparable](items []T) func(T) bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return func(item T) bool { return set[item] }
}

func difference(names, others map[string]bool) map[string]bool {
	only := maps.Clone(names)
	maps.DeleteFunc(only, func(name string, _ bool) bool { return others[name] || name == "" })
	return only
}
