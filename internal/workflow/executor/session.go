package executor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/lingflow/lingflow/internal/durable"
	"github.com/lingflow/lingflow/internal/journal"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/steps"
)

// cancelPoll is how soon a running step notices a cancellation.
const cancelPoll = 200 * time.Millisecond

// session is one process's turn at a run, for as long as it holds the lease.
type session struct {
	*location
	engine *Engine
	lease  Lease
	env    *steps.Environment
	// stored is the run as readers see it.
	stored *workflow.Run
	// tip is where a person left the branch.
	tip string
	// worked is set once a step has run, as opposed to being replayed.
	worked atomic.Bool
}

// Resume carries a run on to its next stop or its end, and returns it. A step that
// cannot do its job leaves it [Failed]; after that or an error, Resume tries again.
func (e *Engine) Resume(ctx context.Context, id string) (*workflow.Run, error) {
	run, err := e.Load(ctx, id)
	if err == nil && e.Shared() {
		return e.resumeShared(ctx, run)
	}
	if err != nil || run.State.Finished() {
		return run, err
	}
	lease, err := e.Store.Hold(ctx, id)
	if err != nil {
		return run, fmt.Errorf("run %s: %w", id, err)
	}
	defer lease.Release()
	if run, err = e.Load(ctx, id); err != nil { // it may have moved on meanwhile
		return nil, err
	}
	s := &session{engine: e, lease: lease, stored: run}
	err = s.drive(ctx)
	return s.stored, err
}

func (s *session) prepare(ctx context.Context) (err error) {
	if s.location, err = s.engine.locate(ctx, s.stored); err != nil {
		return err
	}
	if s.env, err = s.engine.environment(s.location, s.stored); err == nil && s.lease != nil {
		s.env.Attach = s.lease.Attach
	}
	return err
}

// drive executes legs until the run needs a person, fails or ends.
func (s *session) drive(ctx context.Context) error {
	stepCtx, stop := s.watchForCancel(ctx)
	defer stop()
	ctx = context.WithoutCancel(ctx) // Ctrl-C ends the steps, and the run is then put in order
	unprepared := s.prepare(ctx)
	for !s.stored.State.Finished() {
		if cancel, err := s.engine.Store.Decision(ctx, s.stored.ID, cancelStop); err != nil {
			return err
		} else if cancel != nil {
			return s.cancel(ctx, *cancel)
		}
		if unprepared != nil {
			return unprepared
		}
		decision, err := s.pendingDecision(ctx)
		if err != nil || (s.stored.State == workflow.Waiting && decision == nil) || (s.stored.State == workflow.Failed && s.worked.Load()) {
			return err
		}
		if err := s.executeLeg(ctx, stepCtx, decision); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) pendingDecision(ctx context.Context) (*workflow.Decision, error) {
	if s.stored.Stop == nil {
		return nil, nil
	}
	return s.engine.Store.Decision(ctx, s.stored.ID, s.stored.Stop.Number)
}

func (s *session) watchForCancel(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	id := s.stored.ID
	go func() {
		defer cancel()
		for ticker := time.NewTicker(cancelPoll); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
				if decision, _ := s.engine.Store.Decision(ctx, id, cancelStop); decision != nil { // drive reports a store that fails
					return
				}
			}
		}
	}()
	return ctx, cancel
}

// executeLeg starts the next leg, or takes up the one that was cut off.
func (s *session) executeLeg(ctx, stepCtx context.Context, decision *workflow.Decision) error {
	if s.stored.State != workflow.Running {
		next := *s.stored
		next.Leg, next.State, next.Error = next.Leg+1, workflow.Running, ""
		if err := s.store(ctx, &next); err != nil {
			return err
		}
	}
	if decision != nil {
		s.tip = decision.Tip
	}
	input, err := json.Marshal(legStart{s.stored.Progress, decision})
	if err = errors.Join(err, s.branch.Reclaim()); err != nil {
		return err
	}
	output, err := s.lease.Run(ctx, fmt.Sprintf("%s/%d", s.stored.ID, s.stored.Leg), input,
		func(flow *durable.Flow, input json.RawMessage) (json.RawMessage, error) {
			return s.interpret(stepCtx, flow, input)
		})
	if err != nil {
		return err
	}
	var end legEnd
	if err := json.Unmarshal(output, &end); err != nil {
		return err
	}
	return s.save(ctx, end.Progress, end.Entries...)
}

// save moves the branch, puts the workspaces in order for the state, and then stores
// the progress. Each part can be done twice, so a crash between them loses nothing.
func (s *session) save(ctx context.Context, progress workflow.Progress, entries ...journal.Entry) error {
	ctx = context.WithoutCancel(ctx)
	next := *s.stored
	next.Progress = progress
	if s.engine.Shared() { // each person's machine mirrors the branch and the workspace
		return s.store(ctx, &next, entries...)
	}
	if err := s.branch.Move(ctx, next.Head(), s.stored.Head(), s.tip); err != nil {
		return err
	}
	if next.State == workflow.Waiting {
		if err := s.lend(ctx, next.Tree); err != nil {
			return err
		}
	}
	if next.State.Finished() {
		if err := errors.Join(s.engine.writeReport(ctx, &next), repo.RemoveAll(s.workspaces)); err != nil {
			return err
		}
	}
	return s.store(ctx, &next, entries...)
}

func (s *session) store(ctx context.Context, run *workflow.Run, entries ...journal.Entry) error {
	run.Updated = time.Now()
	if err := s.lease.Save(ctx, run, entries...); err != nil {
		return err
	}
	s.stored = run
	if s.engine.Published != nil {
		s.engine.Published(run)
	}
	return nil
}

// cancel ends the run, even one whose repository or journal is gone. The branch
// stays, and so does a workspace with a person's edits.
func (s *session) cancel(ctx context.Context, decision workflow.Decision) error {
	next := *s.stored
	next.State, next.Stop, next.Active, next.Error = workflow.Cancelled, nil, nil, ""
	var found workflow.Decision
	if s.location != nil && s.readEdits(ctx, s.stored, &found) == nil && len(found.Edits) == 0 {
		if err := errors.Join(s.branch.Reclaim(), repo.RemoveAll(s.workspaces)); err != nil {
			return err
		}
	}
	if err := s.engine.writeReport(ctx, &next); err != nil {
		return err
	}
	err := s.store(ctx, &next, newEntry("cancel", "decision", decision.By.String(), decision.Summary(""), decision))
	if _, broken := errors.AsType[*journal.BrokenError](err); broken {
		return s.store(ctx, &next)
	}
	return err
}

// ResumePatiently is [Engine.Resume], which waits its turn if another process has the run.
func (e *Engine) ResumePatiently(ctx context.Context, id string) (*workflow.Run, error) {
	for {
		if run, err := e.Resume(ctx, id); !errors.Is(err, ErrHeld) || ctx.Err() != nil {
			return run, err
		}
		time.Sleep(100 * time.Millisecond)
	}
}
