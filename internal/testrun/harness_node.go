package testrun

import (
	"context"
	"errors"
	"regexp"

	"github.com/lingflow/lingflow/internal/strs"
)

// nodeHarness keeps Jest or Vitest loaded between trials.
type nodeHarness struct {
	*plainHarness
	server *server
}

func (h *nodeHarness) Close() { h.server.stop() }

func (h *nodeHarness) Trace(ctx context.Context) (*Trace, error) {
	trace, err := h.plainHarness.Trace(ctx)
	if err != nil || !h.baseline.green() { // the server cannot tell an old failure from a kill
		return trace, err
	}
	command, err := h.nodeCommand()
	runner := regexp.MustCompile(`^((?:\S+=\S*\s+|cross-env\s+)*)` + string(h.Runner) + `(\s|$)`)
	if match := runner.FindStringSubmatch(command); match != nil {
		command = match[1] + "node " + strs.ShellWord(h.session.script("node_server.cjs")) + " " + string(h.Runner) + " " + command[len(match[0]):]
		var options []string
		if h.Runner == Jest {
			options = h.jestOptions()
		}
		h.server = &server{unit: h.unit, program: process{args: shell(command, options...)}}
	}
	return trace, err
}

func (h *nodeHarness) Try(ctx context.Context, trial Trial) (TrialOutcome, error) {
	if h.server != nil && trial.Groups != nil {
		if outcome, err := h.server.try(ctx, trial, encodeGroups(trial)); !errors.Is(err, errNeverReady) {
			return outcome, err
		}
		h.server = nil // a version with another API
	}
	return h.plainHarness.Try(ctx, trial)
}
