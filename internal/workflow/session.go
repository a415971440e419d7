package workflow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/durable"
	"github.com/lingflow/lingflow/internal/journal"
	"github.com/lingflow/lingflow/internal/persist"
	"github.com/lingflow/lingflow/internal/repo"
)

// cancelPoll is how soon a running step notices a cancellation.
const cancelPoll = 200 * time.Millisecond

// session is one process's turn at a run, for as long as it holds the lease.
type session struct {
	*place
	engine   *Engine
	lease    Lease
	types    stepTypes
	settings Settings
	roster   func() (*agent.Roster, error)
	// stored is the run as readers see it.
	stored *Run
	// tip is where a person left the branch.
	tip string
	// worked is set once a step has run, as opposed to being replayed.
	worked atomic.Bool

	mu   sync.Mutex
	open map[int]*repo.Workspace
}

// Resume carries a run on to its next stop or its end, and returns it. A step that
// cannot do its job leaves it [Failed]; after that or an error, Resume tries again.
func (e *Engine) Resume(ctx context.Context, id string) (*Run, error) {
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
	s := e.newSession(lease, run)
	err = s.drive(ctx)
	return s.stored, err
}

func (e *Engine) newSession(lease Lease, run *Run) *session {
	return &session{engine: e, lease: lease, stored: run, types: knownSteps(), open: map[int]*repo.Workspace{}}
}

func (s *session) prepare(ctx context.Context) (err error) {
	run := s.stored
	if s.place, err = s.engine.locate(ctx, run); err != nil {
		return err
	}
	for _, node := range run.Graph.Nodes {
		if _, known := s.types[node.Type]; !known {
			return fmt.Errorf("run %s has a step of the type %q, which this program lacks; resume it with the one that started it", run.ID, node.Type)
		}
	}
	run.Sandbox = run.Sandbox.With(s.engine.Sandbox)
	flag := cmp.Or(s.engine.Agent, run.Agent)
	s.roster = sync.OnceValues(func() (*agent.Roster, error) { return s.engine.Choose(flag) })
	if s.engine.Agent != "" {
		roster, err := s.roster()
		if err != nil {
			return err
		}
		run.Agent = roster.Flag()
	}
	s.settings, err = loadSettings(s.policy)
	return err
}

// drive executes legs until the run needs a person, fails or ends.
func (s *session) drive(ctx context.Context) error {
	steps, stop := s.watchForCancel(ctx)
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
		if err != nil || (s.stored.State == Waiting && decision == nil) || (s.stored.State == Failed && s.worked.Load()) {
			return err
		}
		if err := s.executeLeg(ctx, steps, decision); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) pendingDecision(ctx context.Context) (*Decision, error) {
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
func (s *session) executeLeg(ctx, steps context.Context, decision *Decision) error {
	if s.stored.State != Running {
		next := *s.stored
		next.Leg, next.State, next.Error = next.Leg+1, Running, ""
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
			return s.interpret(steps, flow, input)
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
func (s *session) save(ctx context.Context, progress Progress, entries ...journal.Entry) error {
	ctx = context.WithoutCancel(ctx)
	next := *s.stored
	next.Progress = progress
	if s.engine.Shared() { // each person's machine mirrors the branch and the workspace
		return s.store(ctx, &next, entries...)
	}
	if err := s.branch.Move(ctx, next.Head(), s.stored.Head(), s.tip); err != nil {
		return err
	}
	if next.State == Waiting {
		workspace, err := s.workspace(ctx, 0, next.Tree)
		if err != nil {
			return err
		}
		if err := s.branch.Lend(workspace); err != nil {
			return err
		}
	}
	if next.State.Finished() {
		if err := errors.Join(s.writeReport(ctx, &next), repo.RemoveAll(s.workspaces)); err != nil {
			return err
		}
	}
	return s.store(ctx, &next, entries...)
}

func (s *session) store(ctx context.Context, run *Run, entries ...journal.Entry) error {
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
func (s *session) cancel(ctx context.Context, decision Decision) error {
	next := *s.stored
	next.State, next.Stop, next.Active, next.Error = Cancelled, nil, nil, ""
	var found Decision
	if s.place != nil && s.readEdits(ctx, s.stored, &found) == nil && len(found.Edits) == 0 {
		if err := errors.Join(s.branch.Reclaim(), repo.RemoveAll(s.workspaces)); err != nil {
			return err
		}
	}
	if err := s.writeReport(ctx, &next); err != nil {
		return err
	}
	err := s.store(ctx, &next, newEntry("cancel", "decision", decision.By.String(), decision.summary(""), decision))
	if _, broken := errors.AsType[*journal.BrokenError](err); broken {
		return s.store(ctx, &next)
	}
	return err
}

func (s *session) writeReport(ctx context.Context, run *Run) error {
	view, err := s.engine.viewOf(ctx, run)
	if err != nil {
		return err
	}
	return persist.WriteFile(s.engine.reportFile(run.ID), []byte(view.Markdown()))
}

// workspace returns the workspace of a slot, holding a tree and nothing else.
func (s *session) workspace(ctx context.Context, slot int, tree string) (*repo.Workspace, error) {
	s.mu.Lock()
	workspace := s.open[slot]
	s.mu.Unlock()
	if workspace == nil {
		var err error
		if workspace, err = s.git.Workspace(s.workspaceDir(slot), s.workspaceDir(slot)+".index"); err != nil {
			return nil, err
		}
		s.mu.Lock()
		s.open[slot] = workspace
		s.mu.Unlock()
	}
	return workspace, workspace.Reset(ctx, tree)
}
