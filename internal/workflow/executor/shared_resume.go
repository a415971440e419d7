package executor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/lingflow/lingflow/internal/database"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/steps"
)

// watchPoll is how soon a command sees what a worker has done.
const watchPoll = 200 * time.Millisecond

// resumeShared is [Engine.Resume] for a run in the database. It leaves the run to
// the workers and watches it. While none would take it, it runs it here.
func (e *Engine) resumeShared(ctx context.Context, run *workflow.Run) (*workflow.Run, error) {
	if !run.State.Finished() {
		if err := e.request(ctx, run); err != nil {
			return run, err
		}
	}
	for version := int64(0); ; time.Sleep(watchPoll) {
		standing, err := e.asShared().db.Standing(ctx, run.ID)
		if err == nil && standing.Version != version {
			version = standing.Version
			run, err = e.reload(ctx, run)
		}
		if ctx.Err() != nil {
			return nil, fmt.Errorf("stopped watching run %s, which stays with the workers; see: lingflow status %[1]s", run.ID)
		}
		switch {
		case err != nil:
			return run, err
		case standing.Held && !run.State.Finished():
			continue
		case !standing.Due || run.State.Finished():
			return run, e.mirror(ctx, run)
		case standing.GivenUp():
			return run, fmt.Errorf("the workers could not carry run %s on: %s", run.ID, standing.Failure)
		}
		err = e.runIfUnserved(ctx, run, standing)
		if ctx.Err() != nil && err == nil {
			return e.reload(context.WithoutCancel(ctx), run)
		}
		if err != nil && !errors.Is(err, ErrHeld) && !errors.Is(err, database.ErrLost) {
			return run, err
		}
	}
}

// reload returns the run as it is now, or else as it was.
func (e *Engine) reload(ctx context.Context, was *workflow.Run) (*workflow.Run, error) {
	run, err := e.Load(ctx, was.ID)
	if err != nil {
		return was, err
	}
	if e.Published != nil {
		e.Published(run)
	}
	return run, nil
}

// request makes a run due, with the flags that this command adds.
func (e *Engine) request(ctx context.Context, run *workflow.Run) error {
	store := e.asShared()
	standing, err := store.db.Standing(ctx, run.ID)
	if err != nil {
		return err
	}
	flags := database.Needs{Agent: e.Agent, Sandbox: e.Sandbox}
	if served, _ := store.db.Served(ctx, standing.Project, flags); flags.Agent != "" && !served { // the request reports a database that fails
		roster, err := e.Choose(flags.Agent)
		if err != nil {
			return err
		}
		flags.Agent = roster.Flag()
	}
	if flags != (database.Needs{}) {
		err := store.updateLocal(ctx, run.ID, func(own *localRun) error {
			own.Needs = own.With(flags)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return store.db.Request(ctx, run.ID, standing.Needs.With(flags))
}

// leftToWorkers reports whether a live worker has the agents for a new run, so that this machine needs none.
func (e *Engine) leftToWorkers(ctx context.Context, run *workflow.Run) bool {
	store := e.asShared()
	if store == nil {
		return false
	}
	at, _ := store.cloneAt(ctx, run.Repository) // storing the run reports what fails here
	served, _ := store.db.Served(ctx, at.project, database.Needs{Agent: e.Agent, Sandbox: e.Sandbox})
	return served
}

func (e *Engine) runIfUnserved(ctx context.Context, run *workflow.Run, standing database.Standing) error {
	store := e.asShared()
	here := turn{engine: e}
	if standing.Cancelled { // which needs neither a worker nor a clone
		here.clone, _ = store.cloneOf(ctx, run)
		return here.take(ctx, run.ID)
	}
	if served, err := store.db.Served(ctx, standing.Project, standing.Needs); served || err != nil {
		return err
	}
	var err error
	if here.clone, err = store.cloneOf(ctx, run); err != nil {
		return fmt.Errorf("no worker is there, and %w. It goes on once one starts", err)
	}
	here.offer = database.Offer{Agents: e.configuredAgents(), Sandbox: run.Sandbox}
	if run.Agent != "" || !slices.ContainsFunc(run.Graph.Nodes, steps.Known().AsksAgent) {
		here.offer.Agents = append(here.offer.Agents, run.Agent)
	}
	if !here.offer.Covers(standing.Needs) && !e.onlyEnds(ctx, run) {
		return unofferedError(run.ID, standing.Needs)
	}
	return here.take(ctx, run.ID)
}

// onlyEnds reports whether a run's pending decision is its last word.
func (e *Engine) onlyEnds(ctx context.Context, run *workflow.Run) bool {
	if run.State != workflow.Waiting {
		return false
	}
	decision, _ := e.Store.Decision(ctx, run.ID, run.Stop.Number) // one that cannot be read ends nothing
	return decision != nil && (decision.Action == workflow.Reject || (decision.Action == workflow.Approve && run.Stop.For == workflow.ForAcceptance && len(decision.Edits) == 0))
}

func unofferedError(id string, needs database.Needs) error {
	return fmt.Errorf("run %s needs %s, which neither you nor a live worker chose. It goes on once such a worker starts, or here with your own flags", id, needs)
}
