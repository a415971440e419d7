package symbolic_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/lingflow/lingflow/internal/check/checktest"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

func TestADiagnosisIsTheSameInAnyOrder(t *testing.T) {
	fixtures, _ := filepath.Glob("../../check/papertest/testdata/*.txtar")
	for _, fixture := range append(fixtures, "testdata/shared-setup.txtar") {
		files := checktest.Load(t, fixture)
		p := project.New(repo.Memory(files))
		for path := range files {
			compareOrders(t, resolve.Of(p), testmodel.TestsIn(p, path))
		}
	}
}

// compareOrders diagnoses each test by itself, and then all with one tracer, in several orders.
func compareOrders(t *testing.T, index *resolve.Index, tests []testmodel.Test) {
	t.Helper()
	var alone []string
	for _, test := range tests {
		alone = append(alone, describe(symbolic.NewTracer(index).Diagnosis(test)))
	}
	for seed := range uint64(8) {
		tracer := symbolic.NewTracer(index)
		tracer.ShareEverySetup()
		for _, at := range rand.New(rand.NewPCG(seed, 0)).Perm(len(tests)) {
			if got := describe(tracer.Diagnosis(tests[at])); got != alone[at] {
				t.Errorf("%s: %s, in order %d: got %s, and alone %s", tests[at].Path, tests[at].FullName(), seed, got, alone[at])
			}
		}
	}
}

func describe(trace symbolic.Trace) string {
	text := fmt.Sprint(trace.Flaw, trace.Cause.ID(), trace.Unknown, trace.Partial, len(trace.Skips))
	for _, check := range trace.Checks {
		text += fmt.Sprint("; ", check.Node.ID(), check.Site.ID(), check.Flaw, len(check.Guards))
		if check.Holds != nil {
			text += fmt.Sprint(" ", spellTo(check.Holds, 4), " ", check.Holds.FromProduct())
		}
	}
	return text
}

// spellTo is spell to some depth, since the terms of a loop share their parts and double in print.
func spellTo(t *symbolic.Term, depth int) string {
	if depth == 0 {
		return t.Text
	}
	return fmt.Sprint(t.Text, lists.Map(t.Parts, func(part *symbolic.Term) string { return spellTo(part, depth-1) }))
}
