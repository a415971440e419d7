package proof

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
)

// State says how an attempt ended.
type State string

// The states.
const (
	// Proven means that the effect was observed.
	Proven State = "proven"
	// Withstood means that the code ran with the marker, and had no effect.
	Withstood State = "withstood"
	// Untried means that the code could not be made to run.
	Untried State = "untried"
	// Refused means that a harness would have proven nothing.
	Refused State = "refused"
)

// Outcome is the result of one attempt.
type Outcome struct {
	State State `json:"state"`
	// Detail says what was observed, or what stood in the way.
	Detail string `json:"detail"`
	Proof  *Proof `json:"proof,omitempty"`

	// onlyErrors is set by a replay in which every request failed.
	onlyErrors bool
}

func untried(format string, args ...any) Outcome {
	return Outcome{State: Untried, Detail: fmt.Sprintf(format, args...)}
}

// Supports reports whether there is an oracle for a rule's findings.
func Supports(rule string) bool { return oracleOf(rule) != nil }

// findingLimit is how long one finding may be tried, once its program is up.
const findingLimit = 3 * time.Minute

// Prove tries findings with the built-in harnesses: through the routes of the
// application, or else by calling the function that takes the data.
//
// One without a flow is only a suspicion. It is tried through the routes that are known
// to lead to it, and proven only by a request that runs no other of the sinks.
func Prove(ctx context.Context, subject *gate.Subject, findings, sinks []finding.Finding, progress func(done int)) ([]Outcome, error) {
	targets := targetsOf(subject, findings, sinks)
	return attemptAll(subject, targets, progress, func(w *workspace, index int) error { return w.prove(ctx, targets[index]) })
}

// attemptAll makes an attempt, in one copy of the project, on each target that has a function.
func attemptAll(subject *gate.Subject, targets []*target, progress func(done int), attempt func(w *workspace, index int) error) ([]Outcome, error) {
	w, err := openWorkspace(subject, lists.Filter(targets, func(t *target) bool { return t.function.OK() }))
	if err != nil {
		return nil, err
	}
	outcomes := make([]Outcome, len(targets))
	for index, t := range targets {
		if progress(index); t.function.OK() {
			if err := attempt(w, index); err != nil {
				return nil, errors.Join(err, w.close())
			}
		}
		outcomes[index] = t.outcome
	}
	return outcomes, w.close()
}

func (w *workspace) prove(ctx context.Context, t *target) error {
	if t.function.File().Language == ir.Java {
		t.keepBetter(untried("there is no built-in harness for Java; with --agent, a model writes one"))
		return nil
	}
	if param := w.enteringParameter(t); param.OK() {
		code := w.callingHarness(param)
		err := w.withHarness(ctx, t, code, func(ctx context.Context, p *probe) Outcome { return p.judgeHarness(ctx, code) })
		if err != nil || t.outcome.State != Untried || len(w.routesTo(t.function)) == 0 {
			return err
		}
	}
	plan := w.requestsFor(t)
	if len(plan.endpoints) == 0 {
		t.keepBetter(untried("no route that leads to it was found"))
		return nil
	}
	return w.eachApplication(ctx, t, func(ctx context.Context, app *application) Outcome { return app.search(ctx, t, plan) })
}

// enteringParameter returns the parameter that a finding starts at, unless a framework fills it.
func (w *workspace) enteringParameter(t *target) ir.Node {
	if len(t.Flow) == 0 || slices.ContainsFunc(w.routes(), func(r route) bool { return r.Handler == t.function }) {
		return ir.Node{}
	}
	for param := range t.function.Each(ir.Parameter) {
		if at := finding.At(param); at.Compare(t.Flow[0].Place) == 0 && t.Severity <= finding.Medium { // request data weighs more
			return param
		}
	}
	return ir.Node{}
}

// eachApplication starts the programs that may serve a target, until one has run its code.
func (w *workspace) eachApplication(ctx context.Context, t *target, attempt func(context.Context, *application) Outcome) error {
	launchers := w.launchers(t.function.File())
	if len(launchers) == 0 {
		t.keepBetter(untried("no way to start the application was found"))
	}
	served := false
	for index, launcher := range launchers {
		app, err := w.running(ctx, launcher)
		if err != nil {
			return err
		}
		if app == nil {
			if index == 0 { // the likeliest one's failure says most
				t.keepBetter(untried("the application did not start: %s", launcher.failure))
			}
			continue
		}
		limited, cancel := context.WithTimeout(ctx, findingLimit)
		if outcome := attempt(limited, app); outcome.State != Untried || !served { // the likeliest one's obstacle says most
			t.keepBetter(outcome)
			served = outcome.Detail != noRoute
		}
		cancel()
		if t.outcome.State != Untried || ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}
