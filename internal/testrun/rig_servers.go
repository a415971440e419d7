package testrun

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"regexp"
	"time"
)

// pytestRig collects the tests once, and forks for each trial.
type pytestRig struct {
	*plainRig
	server *server
	// replay is the request for all tests, from before the project's code ran; "" if the server cannot.
	replay string
}

// pytestTrace is the answer of lingflow_mutants.py to "trace".
type pytestTrace struct {
	// Seconds holds the time of each passing test, by its index.
	Seconds map[string]float64
	Shared  []int
	// Excused are the tests and files that do not pass.
	Excused json.RawMessage
	Replays bool
}

func (r *pytestRig) Close() { r.server.stop() }

func (r *pytestRig) Trace(ctx context.Context) (*Trace, error) {
	reports, err := os.MkdirTemp(r.session.scratch, "reports-")
	if err != nil {
		return nil, err
	}
	program, err := (&job{unit: r.unit, reports: reports}).pytestProcess(pythonRequest{Reports: reports, Serve: true})
	if _, setupErr := r.setup(ctx); errors.Join(err, setupErr) != nil {
		return r.plainRig.Trace(ctx) // which names the cause
	}
	r.server = &server{unit: r.unit, program: program}
	started := time.Now()
	reply, err := r.server.ask(ctx, "trace", 0)
	var answer pytestTrace
	if err != nil || json.Unmarshal([]byte(reply), &answer) != nil || len(answer.Seconds) == 0 {
		r.server.stop() // some projects do not survive a fork
		r.server = nil
		return r.plainRig.Trace(ctx)
	}
	if answer.Replays {
		r.replay = `{"excused": ` + string(answer.Excused) + "}"
	}
	trace := &Trace{Shared: map[int]bool{}, Took: time.Since(started)}
	for _, mutant := range answer.Shared {
		trace.Shared[mutant] = true
	}
	for name, group := range r.session.readLog() {
		if seconds, passed := answer.Seconds[name]; passed {
			group.Took = time.Duration(seconds * float64(time.Second))
			trace.Groups = append(trace.Groups, group)
		}
	}
	return trace, nil
}

func (r *pytestRig) Try(ctx context.Context, trial Trial) (Ending, error) {
	if r.server != nil && trial.Groups != nil {
		return r.server.try(ctx, trial, encodeGroups(trial))
	} else if r.replay != "" {
		return r.server.try(ctx, trial, r.replay)
	}
	if r.baseline == nil {
		if _, err := r.plainRig.Trace(ctx); err != nil {
			return 0, err
		}
	}
	return r.plainRig.Try(ctx, trial)
}

// nodeRig keeps Jest or Vitest loaded between trials.
type nodeRig struct {
	*plainRig
	server *server
}

func (r *nodeRig) Close() { r.server.stop() }

func (r *nodeRig) Trace(ctx context.Context) (*Trace, error) {
	trace, err := r.plainRig.Trace(ctx)
	if err != nil || !r.baseline.Green() { // the server cannot tell an old failure from a kill
		return trace, err
	}
	command, err := r.nodeCommand()
	runner := regexp.MustCompile(`^((?:\S+=\S*\s+|cross-env\s+)*)` + string(r.Runner) + `(\s|$)`)
	if match := runner.FindStringSubmatch(command); match != nil {
		command = match[1] + "node " + quote(r.session.script("node_server.cjs")) + " " + string(r.Runner) + " " + command[len(match[0]):]
		var options []string
		if r.Runner == Jest {
			options = r.jestOptions()
		}
		r.server = &server{unit: r.unit, program: process{args: shell(command, options...)}}
	}
	return trace, err
}

func (r *nodeRig) Try(ctx context.Context, trial Trial) (Ending, error) {
	if r.server != nil && trial.Groups != nil {
		if ending, err := r.server.try(ctx, trial, encodeGroups(trial)); !errors.Is(err, errNeverReady) {
			return ending, err
		}
		r.server = nil // a version with another API
	}
	return r.plainRig.Try(ctx, trial)
}

func encodeGroups(trial Trial) string {
	encoded, _ := json.Marshal(trial.Groups) // strings always marshal
	return string(encoded)
}
