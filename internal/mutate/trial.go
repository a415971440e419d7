package mutate

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/testrun"
)

// A mutant has run away once it takes this much more than its tests did without it.
// Steps are counted, so most endless loops end in milliseconds, whatever the load.
const (
	stepFactor = 100
	timeFactor = 5
	spareTime  = 3 * time.Second
)

// noMutant is a number that switches nothing on, and traces nothing.
const noMutant = -1

// tryHarness tries on one harness the mutants that it sees, among all of a package's.
func (e *experiment) tryHarness(ctx context.Context, harness testrun.Harness, all, seen []*candidate, later []testrun.Harness) error {
	trace, err := e.build(ctx, harness, all)
	if err != nil {
		return err
	}
	if trace.Failure != "" {
		// What has survived other tests stays a survivor: these may never have built.
		e.giveUp(slices.DeleteFunc(undecided(seen), func(mutant *candidate) bool { return mutant.verdict == survived }),
			"the tests do not pass with the mutants built in: "+firstLines(trace.Failure))
		return nil
	}
	// The quickest tests go first, and a trial stops at the first failure.
	slices.SortFunc(trace.Groups, func(a, b testrun.Group) int { return cmp.Or(cmp.Compare(a.Took, b.Took), cmp.Compare(a.Name, b.Name)) })
	var caught []*candidate
	for _, mutant := range spreadOverLines(undecided(seen)) {
		if err := tryMutant(ctx, harness, trace, mutant); err != nil {
			return err
		}
		if mutant.verdict == killed {
			caught = append(caught, mutant)
		}
		mutant.settled = !slices.ContainsFunc(later, func(harness testrun.Harness) bool { return harness.Sees(mutant.path()) })
		e.tellProgress()
	}
	return e.confirm(ctx, harness, trace, caught)
}

func tryMutant(ctx context.Context, harness testrun.Harness, trace *testrun.Trace, mutant *candidate) error {
	var trials []testrun.Trial
	if trial := trialOf(trace, mutant); trial.Groups != nil {
		trials = append(trials, trial)
	}
	if trace.Shared[mutant.id] {
		trial := testrun.Trial{Mutant: mutant.id, Limit: spareTime + timeFactor*trace.Took}
		for _, group := range trace.Groups {
			trial.Steps += stepFactor * group.Steps
		}
		trials = append(trials, trial)
	}
	for _, trial := range trials {
		outcome, err := harness.Try(ctx, trial)
		if err != nil {
			return err
		}
		mutant.verdict = [...]verdict{testrun.AllPassed: survived, testrun.OneFailed: killed, testrun.RanAway: timedOut}[outcome]
		if mutant.verdict != survived {
			break
		}
	}
	return nil
}

// trialOf returns a trial of the first mutant on the tests that pass by any of them.
func trialOf(trace *testrun.Trace, mutants ...*candidate) testrun.Trial {
	trial := testrun.Trial{Mutant: mutants[0].id}
	var took time.Duration
	for _, group := range trace.Groups {
		if slices.ContainsFunc(mutants, func(mutant *candidate) bool { return group.Reaches[mutant.id] }) {
			trial.Groups, trial.Steps, took = append(trial.Groups, group.Name), trial.Steps+stepFactor*group.Steps, took+group.Took
		}
	}
	trial.Limit = spareTime + timeFactor*min(took, trace.Took)
	return trial
}

// confirm takes back the kills if their tests now fail with no mutant on, as when
// they depend on their order, or a mutant has spoilt a file that they read.
func (e *experiment) confirm(ctx context.Context, harness testrun.Harness, trace *testrun.Trace, caught []*candidate) error {
	if len(caught) == 0 {
		return nil
	}
	trial := trialOf(trace, caught...)
	trial.Mutant = noMutant
	outcome, err := harness.Try(ctx, trial)
	if err == nil && outcome == testrun.OneFailed {
		e.giveUp(caught, "the tests fail when they are repeated with no mutant, so their kills prove nothing")
	}
	return err
}

func firstLines(text string) string {
	const shown = 4
	lines := strings.SplitN(strings.TrimSpace(text), "\n", shown+1)
	return strings.Join(lists.Head(lines, shown), "; ")
}
