package testrun

import (
	"context"
	"maps"
	"slices"
	"time"
)

// plainHarness starts the runner anew for each trial, and picks tests by file. It
// works with every runner.
type plainHarness struct {
	*unit
	baseline *Result
	took     time.Duration
}

func (h *plainHarness) Sees(string) bool { return true }

func (h *plainHarness) Close() {}

func (h *plainHarness) Trace(ctx context.Context) (*Trace, error) {
	if err := h.session.setSwitch(0, 0); err != nil {
		return nil, err
	}
	j, started := &job{unit: h.unit, env: h.switchVariables(), result: h.session.newResult()}, time.Now()
	if err := j.run(ctx); err != nil {
		return nil, err
	}
	h.baseline, h.took = j.result, time.Since(started)
	trace := &Trace{Shared: map[int]bool{}, Took: h.took}
	passing := map[string]bool{}
	for _, test := range h.baseline.With(Passed) {
		passing[test.File] = true
	}
	if len(passing) == 0 {
		trace.Failure = "no test passed"
		for _, fault := range h.baseline.Faults {
			trace.Failure += "\n" + fault.Message
		}
	}
	// Only these give each file of tests a process, or a set of modules, of its own.
	isolated := h.Runner == Jest || h.Runner == Vitest || h.Runner == NodeTest
	for name, group := range h.session.readLog() {
		group.Name, _ = j.sourceOf(name, h.Dir)
		if group.Took = h.took; passing[group.Name] {
			trace.Groups = append(trace.Groups, group)
		}
		if group.Name == "" || (!isolated && (len(passing) > 1 || !passing[group.Name])) {
			maps.Copy(trace.Shared, group.Reaches)
		}
	}
	return trace, nil
}

func (h *plainHarness) Try(ctx context.Context, trial Trial) (TrialOutcome, error) {
	if err := h.session.setSwitch(trial.Mutant, trial.Steps); err != nil {
		return 0, err
	}
	j := &job{unit: h.unit, env: h.switchVariables(), limit: trial.Limit, bail: h.baseline.green(), result: h.session.newResult()}
	for _, file := range trial.Groups {
		j.only = append(j.only, Selector{File: file})
	}
	err := j.run(ctx)
	failures, _ := j.result.Failures(h.baseline)
	faults, _ := j.result.FaultsSince(h.baseline)
	timedOut := slices.ContainsFunc(faults, func(fault Fault) bool { return fault.Kind == TimedOut })
	return h.session.trialOutcome(len(failures)+len(faults) == 0, timedOut), err
}
