// Package mutate puts small faults into code, to see whether its tests notice.
//
// Mutants are chosen once, on ir (choose.go). Each language prints all of them into one
// build, behind switches (print.go, build.go). A [testrun.Harness] then traces which tests
// pass by which mutant, and each is tried on those (trial.go). [Run] leads through all
// of that, and returns a [Report].
package mutate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/testrun"
)

// Target is a file to mutate.
type Target struct {
	File *ir.File
	// Wanted reports whether a line may be mutated.
	Wanted func(line int) bool
}

// Options limit a run.
type Options struct {
	// Budget is the time after which the remaining mutants are left untried.
	Budget time.Duration
	// Progress, if set, is told after each verdict.
	Progress func(done, total int)
}

// maxMutants bounds the size of the build.
const maxMutants = 5000

// experiment is one run of [Run].
type experiment struct {
	Options
	session *testrun.Session
	root    *os.Root
	mutants []*candidate
	notes   []string
}

// Run tries the mutants of the targets. It rewrites the workspace, which must be
// a scratch copy that holds the targets.
func Run(ctx context.Context, workspace testrun.Workspace, targets []Target, options Options) (*Report, error) {
	e, err := try(ctx, workspace, targets, options)
	if err != nil {
		return nil, err
	}
	return e.report(), nil
}

func try(ctx context.Context, workspace testrun.Workspace, targets []Target, options Options) (e *experiment, err error) {
	e = &experiment{Options: options, mutants: candidates(targets)}
	if len(e.mutants) > maxMutants {
		e.giveUp(spreadOverLines(e.mutants)[maxMutants:], fmt.Sprintf("only %d mutants fit in one build", maxMutants))
	}
	if e.root, err = os.OpenRoot(workspace.Dir); err != nil {
		return nil, err
	}
	defer e.root.Close()
	if e.session, err = workspace.Open(); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, e.session.Close()) }()

	budgeted, cancel := context.WithTimeout(ctx, options.Budget)
	defer cancel()
	for _, pkg := range e.session.Packages() {
		own := lists.Filter(undecided(e.mutants), func(mutant *candidate) bool {
			owner, _ := testrun.Owner(e.session.Packages(), mutant.path())
			return owner == pkg
		})
		if err := e.tryPackage(budgeted, pkg, own); err != nil && (ctx.Err() != nil || budgeted.Err() == nil) {
			return nil, err
		} else if err != nil {
			e.giveUp(slices.DeleteFunc(undecided(own), func(mutant *candidate) bool { return mutant.settled }), fmt.Sprintf("the budget of %s ran out", options.Budget))
		}
	}
	return e, nil
}

func (e *experiment) giveUp(mutants []*candidate, why string) {
	for _, mutant := range mutants {
		mutant.verdict = untried
	}
	if len(mutants) > 0 && !slices.Contains(e.notes, why) {
		e.notes = append(e.notes, why)
	}
}

func (e *experiment) tryPackage(ctx context.Context, pkg testrun.Package, mutants []*candidate) error {
	if len(mutants) == 0 {
		return nil
	}
	harnesses, err := e.session.Harnesses(ctx, pkg, slices.Collect(maps.Keys(byFile(mutants))))
	if err := cmp.Or(err, e.print(mutants)); err != nil {
		return err
	}
	for index, harness := range harnesses {
		seen := lists.Filter(undecided(mutants), func(mutant *candidate) bool { return harness.Sees(mutant.path()) })
		if len(seen) == 0 {
			continue
		}
		err := e.tryHarness(ctx, harness, mutants, seen, harnesses[index+1:])
		if harness.Close(); err != nil {
			return err
		}
	}
	return nil
}

func (e *experiment) tellProgress() {
	if e.Progress == nil {
		return
	}
	done := 0
	for _, mutant := range e.mutants {
		if mutant.verdict > survived || mutant.settled {
			done++
		}
	}
	e.Progress(done, len(e.mutants))
}
