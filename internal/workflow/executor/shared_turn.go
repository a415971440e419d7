package executor

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/database"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/steps"
)

// turn is how this process executes shared runs: in one clone, and with nothing but what its user offers.
type turn struct {
	engine *Engine
	clone  clone
	offer  database.Offer
	// fallback is the agent of a run that names none.
	fallback string
	// handsOver leaves an interrupted run to the next worker, instead of failing it.
	handsOver bool
}

// take carries a run on to its next stop, unless it is held or no longer due.
func (t turn) take(ctx context.Context, id string) error {
	lease, err := t.engine.asShared().hold(ctx, id)
	if err != nil {
		return err
	}
	return t.use(ctx, lease, id)
}

// use is take with the lease in hand.
func (t turn) use(ctx context.Context, lease *sharedLease, id string) error {
	defer lease.Release()
	lease.resumed = true
	stepCtx, stop := context.WithCancel(lease.Alive())
	defer stop()
	if t.handsOver {
		stop = lease.Release // first, so that no checkpoint says that the step was interrupted
	}
	defer context.AfterFunc(ctx, stop)()

	err := t.execute(stepCtx, lease, id)
	if err != nil && (lease.Alive().Err() != nil || errors.Is(lease.Renew(lease.Alive()), database.ErrLost)) {
		return database.ErrLost
	} else if err != nil {
		lease.Fail(redact.Text(err.Error()))
	}
	return err
}

func (t turn) execute(ctx context.Context, lease *sharedLease, id string) error {
	standing, err := lease.store.db.Standing(ctx, id)
	if err != nil || !standing.Due {
		return err
	}
	run, err := t.engine.Load(ctx, id)
	if err != nil {
		return err
	}
	run.Repository, run.Agent, run.Sandbox = cmp.Or(t.clone.root, standing.Project), "", t.offer.Sandbox
	if !standing.Cancelled {
		if err := lease.claim(ctx, t.clone, run); err != nil {
			return err
		}
	}
	// A folder of its own keeps a paused process out of its successor's workspaces.
	private := Engine{
		Store: t.engine.Store, Dir: filepath.Join(t.engine.turnsDir(), lease.Holder), Published: t.engine.Published, Activity: t.engine.Activity,
		Choose: func(string) (*agent.Roster, error) {
			if !t.offer.Covers(standing.Needs) {
				return nil, unofferedError(id, standing.Needs)
			}
			return t.engine.Choose(cmp.Or(standing.Needs.Agent, t.fallback))
		},
	}
	defer t.engine.removeOldTurns(context.WithoutCancel(ctx), lease.Holder)
	return (&session{engine: &private, lease: lease, stored: run}).drive(ctx)
}

func (e *Engine) turnsDir() string {
	return filepath.Join(e.Dir, "turns", workflow.Digest([]byte(e.asShared().db.String())))
}

// removeOldTurns removes the folder of a turn that has ended, and those that dead processes left.
// What stays only takes room, until the next sweep.
func (e *Engine) removeOldTurns(ctx context.Context, ended string) {
	folders, _ := os.ReadDir(e.turnsDir()) // first, so that none is newer than the list of holders
	holders, err := e.asShared().db.Holders(ctx)
	for _, folder := range folders {
		if folder.Name() == ended || (err == nil && !slices.Contains(holders, folder.Name())) {
			_ = repo.RemoveAll(filepath.Join(e.turnsDir(), folder.Name()))
		}
	}
}

// configuredAgents returns what the user's configuration offers. "" is its choice for each role.
func (e *Engine) configuredAgents() []string {
	roster, err := e.Choose("")
	if err != nil {
		return nil
	}
	agents := []string{""}
	for _, step := range steps.Known() {
		agents = append(agents, roster.Name(step.Role))
	}
	return lists.Union(agents)
}
