package mutate

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/lingflow/lingflow/internal/testrun"
)

// A mutant has run away once it takes this much more than its tests did without it.
// Steps are counted, so most endless loops end in milliseconds, whatever the load.
const (
	stepFactor = 100
	timeFactor = 5
	spareTime  = 3 * time.Second
)

// maxBuilds bounds the rounds in which compilers report their errors.
const maxBuilds = 8

// noMutant is a number that switches nothing on, and traces nothing.
const noMutant = -1

// tryRig tries on one rig the mutants that it sees, among all of a package's.
func (e *experiment) tryRig(ctx context.Context, rig testrun.Rig, all, seen []*candidate, later []testrun.Rig) error {
	trace, err := e.build(ctx, rig, all)
	if err != nil {
		return err
	}
	if trace.Failure != "" {
		// What has survived other tests stays a survivor: these may never have built.
		e.giveUp(slices.DeleteFunc(open(seen), func(mutant *candidate) bool { return mutant.verdict == survived }),
			"the tests do not pass with the mutants built in: "+firstLines(trace.Failure))
		return nil
	}
	// The quickest tests go first, and a trial stops at the first failure.
	slices.SortFunc(trace.Groups, func(a, b testrun.Group) int { return cmp.Or(cmp.Compare(a.Took, b.Took), cmp.Compare(a.Name, b.Name)) })
	var caught []*candidate
	for _, mutant := range spread(open(seen)) {
		if err := judge(ctx, rig, trace, mutant); err != nil {
			return err
		}
		if mutant.verdict == killed {
			caught = append(caught, mutant)
		}
		mutant.settled = !slices.ContainsFunc(later, func(rig testrun.Rig) bool { return rig.Sees(mutant.path()) })
		e.tellProgress()
	}
	return e.confirm(ctx, rig, trace, caught)
}

func judge(ctx context.Context, rig testrun.Rig, trace *testrun.Trace, mutant *candidate) error {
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
		ending, err := rig.Try(ctx, trial)
		if err != nil {
			return err
		}
		mutant.verdict = [...]verdict{testrun.AllPassed: survived, testrun.OneFailed: killed, testrun.RanAway: timedOut}[ending]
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
func (e *experiment) confirm(ctx context.Context, rig testrun.Rig, trace *testrun.Trace, caught []*candidate) error {
	if len(caught) == 0 {
		return nil
	}
	trial := trialOf(trace, caught...)
	trial.Mutant = noMutant
	ending, err := rig.Try(ctx, trial)
	if err == nil && ending == testrun.OneFailed {
		e.giveUp(caught, "the tests fail when they are repeated with no mutant, so their kills prove nothing")
	}
	return err
}

// build traces the tests, and drops mutants until the code compiles.
func (e *experiment) build(ctx context.Context, rig testrun.Rig, mutants []*candidate) (*testrun.Trace, error) {
	for round := 1; ; round++ {
		trace, err := rig.Trace(ctx)
		if err != nil || round == maxBuilds || !dropNamed(trace.Failure, mutants) {
			return trace, err
		}
		if err := e.print(mutants); err != nil {
			return nil, err
		}
	}
}

var errorPlace = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([^\s:]+\.(?:go|java)):\[?(\d+)`) })

// dropNamed drops the mutants that a compiler's errors point into, and reports whether there were any.
func dropNamed(output string, mutants []*candidate) bool {
	printed := slices.DeleteFunc(slices.Clone(mutants), func(mutant *candidate) bool { return mutant.verdict == dropped })
	found := false
	for _, place := range errorPlace().FindAllStringSubmatch(output, -1) {
		line, _ := strconv.Atoi(place[2]) // only digits
		var inCopy, inSwitch []*candidate
		for _, mutant := range printed {
			if !strings.HasSuffix("/"+mutant.path(), "/"+path.Clean(place[1])) {
				continue
			}
			if mutant.own.holds(line) {
				inCopy = append(inCopy, mutant)
			} else if mutant.around.holds(line) {
				inSwitch = append(inSwitch, mutant)
			}
		}
		if inCopy == nil {
			inCopy = inSwitch
		}
		for _, mutant := range inCopy {
			mutant.verdict, found = dropped, true
		}
	}
	return found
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

func firstLines(text string) string {
	const shown = 4
	lines := strings.SplitN(strings.TrimSpace(text), "\n", shown+1)
	return strings.Join(lines[:min(len(lines), shown)], "; ")
}
