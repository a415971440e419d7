// Package mutate puts small faults into code, to see whether its tests notice.
//
// Mutants are chosen once, on ir. Each language prints all of them into one build,
// behind switches, and each is then tried on the tests that pass by it.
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

type verdict int

const (
	unreached verdict = iota
	survived          // so far
	killed
	timedOut
	dropped
	untried
)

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
		e.giveUp(spread(e.mutants)[maxMutants:], fmt.Sprintf("only %d mutants fit in one build", maxMutants))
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
		own := slices.DeleteFunc(open(e.mutants), func(mutant *candidate) bool {
			owner, _ := testrun.Owner(e.session.Packages(), mutant.path())
			return owner != pkg
		})
		if err := e.tryPackage(budgeted, pkg, own); err != nil && (ctx.Err() != nil || budgeted.Err() == nil) {
			return nil, err
		} else if err != nil {
			e.giveUp(slices.DeleteFunc(open(own), func(mutant *candidate) bool { return mutant.settled }), fmt.Sprintf("the budget of %s ran out", options.Budget))
		}
	}
	return e, nil
}

func candidates(targets []Target) []*candidate {
	var mutants []*candidate
	for _, target := range targets {
		if len(target.File.Errors) > 0 {
			continue // the unchecked gate names it
		}
		for _, mutant := range Choose(target.File) {
			if target.Wanted(mutant.Line()) && switchable(mutant) {
				mutants = append(mutants, &candidate{Mutant: mutant, id: len(mutants) + 1})
			}
		}
	}
	return mutants
}

func (c *candidate) path() string { return c.Node.File().Path }

// open returns the mutants that another test could still kill.
func open(mutants []*candidate) []*candidate {
	return slices.DeleteFunc(slices.Clone(mutants), func(mutant *candidate) bool { return mutant.verdict > survived })
}

// spread puts the first mutant of every line before any second, so that a short budget still covers them all.
func spread(mutants []*candidate) []*candidate {
	rank, seen := map[*candidate]int{}, map[string]int{}
	for _, mutant := range mutants {
		line := fmt.Sprint(mutant.path(), ":", mutant.Line())
		rank[mutant] = seen[line]
		seen[line]++
	}
	return slices.SortedStableFunc(slices.Values(mutants), func(a, b *candidate) int { return cmp.Compare(rank[a], rank[b]) })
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
	rigs, err := e.session.Rigs(ctx, pkg, slices.Collect(maps.Keys(byFile(mutants))))
	if err := cmp.Or(err, e.print(mutants)); err != nil {
		return err
	}
	for index, rig := range rigs {
		seen := slices.DeleteFunc(open(mutants), func(mutant *candidate) bool { return !rig.Sees(mutant.path()) })
		if len(seen) == 0 {
			continue
		}
		err := e.tryRig(ctx, rig, mutants, seen, rigs[index+1:])
		if rig.Close(); err != nil {
			return err
		}
	}
	return nil
}

func byFile(mutants []*candidate) map[string][]*candidate {
	files := map[string][]*candidate{}
	for _, mutant := range mutants {
		files[mutant.path()] = append(files[mutant.path()], mutant)
	}
	return files
}

// print writes the mutants' files, leaving out those that do not compile.
func (e *experiment) print(mutants []*candidate) error {
	for _, own := range byFile(mutants) {
		file := own[0].Node.File()
		own = slices.DeleteFunc(own, func(mutant *candidate) bool { return mutant.verdict == dropped })
		for name, text := range printFile(file, own, len(e.mutants)+1) {
			if err := e.root.WriteFile(name, []byte(text), 0o644); err != nil {
				return err
			}
		}
	}
	return nil
}
