package testrun

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"time"
)

// pytestHarness collects the tests once, and forks for each trial.
type pytestHarness struct {
	*plainHarness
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

func (h *pytestHarness) Close() { h.server.stop() }

func (h *pytestHarness) Trace(ctx context.Context) (*Trace, error) {
	reports, err := os.MkdirTemp(h.session.scratch, "reports-")
	if err != nil {
		return nil, err
	}
	program, err := (&job{unit: h.unit, reports: reports}).pytestProcess(pythonRequest{Reports: reports, Serve: true})
	if _, setupErr := h.setup(ctx); errors.Join(err, setupErr) != nil {
		return h.plainHarness.Trace(ctx) // which names the cause
	}
	h.server = &server{unit: h.unit, program: program}
	started := time.Now()
	reply, err := h.server.ask(ctx, "trace", 0)
	var answer pytestTrace
	if err != nil || json.Unmarshal([]byte(reply), &answer) != nil || len(answer.Seconds) == 0 {
		h.server.stop() // some projects do not survive a fork
		h.server = nil
		return h.plainHarness.Trace(ctx)
	}
	if answer.Replays {
		h.replay = `{"excused": ` + string(answer.Excused) + "}"
	}
	trace := &Trace{Shared: map[int]bool{}, Took: time.Since(started)}
	for _, mutant := range answer.Shared {
		trace.Shared[mutant] = true
	}
	for name, group := range h.session.readLog() {
		if seconds, passed := answer.Seconds[name]; passed {
			group.Took = time.Duration(seconds * float64(time.Second))
			trace.Groups = append(trace.Groups, group)
		}
	}
	return trace, nil
}

func (h *pytestHarness) Try(ctx context.Context, trial Trial) (TrialOutcome, error) {
	if h.server != nil && trial.Groups != nil {
		return h.server.try(ctx, trial, encodeGroups(trial))
	} else if h.replay != "" {
		return h.server.try(ctx, trial, h.replay)
	}
	if h.baseline == nil {
		if _, err := h.plainHarness.Trace(ctx); err != nil {
			return 0, err
		}
	}
	return h.plainHarness.Try(ctx, trial)
}
