package executor

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/lingflow/lingflow/internal/database"
	"github.com/lingflow/lingflow/internal/redact"
)

// workerPoll is how soon an idle worker sees a run that is due.
const workerPoll = 250 * time.Millisecond

// ErrNoDatabase is a request for workers where runs are kept on one machine.
var ErrNoDatabase = errors.New("workers need a Postgres database; set " + database.URLVariable + ", or database.url in your configuration")

// Worker describes a process that executes the shared runs of the repository that it is in.
type Worker struct {
	// Agents are the backends that a run may name, and the first also serves those that
	// name none. Without any, the user's configuration counts.
	Agents []string
	// Runs is how many it executes at once.
	Runs int
	// Log hears what happens, from any goroutine. The run may be "".
	Log func(run, text string)
}

// Shared reports whether runs are kept in a database, where workers find them.
func (e *Engine) Shared() bool { return e.asShared() != nil }

// Work executes runs until ctx ends, and then leaves those that it has to other workers.
// The engine's Sandbox applies to all of them.
func (e *Engine) Work(ctx context.Context, worker Worker) error {
	if !e.Shared() {
		return ErrNoDatabase
	}
	db := e.asShared().db
	t, err := e.workerTurn(ctx, worker)
	if err != nil {
		return err
	}
	db.Await(ctx, func(err error) { worker.Log("", "waiting for the database: "+err.Error()) })
	serving, leave, err := db.Announce(ctx, t.clone.project, t.offer)
	if err != nil {
		return err
	}
	var turns sync.WaitGroup
	defer turns.Wait()
	defer leave()
	worker.Log("", fmt.Sprintf("serving %s from the database at %s", t.clone.project, db))
	for slots := make(chan struct{}, worker.Runs); serving.Err() == nil; {
		select {
		case slots <- struct{}{}:
			if lease, id := t.awaitRun(serving, worker); lease != nil {
				turns.Go(func() {
					t.serve(serving, lease, id, worker)
					<-slots
				})
			}
		case <-serving.Done():
		}
	}
	if ctx.Err() != nil {
		return nil
	}
	return fmt.Errorf("the database at %s: %w", db, context.Cause(serving))
}

// workerTurn settles all that can be wrong before a worker takes a run.
func (e *Engine) workerTurn(ctx context.Context, worker Worker) (t turn, err error) {
	t = turn{engine: e, offer: database.Offer{Agents: []string{""}, Sandbox: e.Sandbox}, handsOver: true}
	if t.clone, err = e.asShared().cloneAt(ctx, "."); err != nil {
		return t, err
	}
	for _, flag := range worker.Agents {
		roster, err := e.Choose(flag)
		if err != nil {
			return t, err
		}
		t.offer.Agents = append(t.offer.Agents, roster.Flag())
	}
	if len(worker.Agents) > 0 {
		t.fallback = t.offer.Agents[1]
	} else if _, err := e.Choose(""); err != nil {
		return t, err
	} else {
		t.offer.Agents = e.configuredAgents()
	}
	_, err = t.clone.remote.Refs(ctx, "HEAD")
	return t, err
}

// awaitRun returns the lease on the oldest run that this worker can take, or nil once ctx ends.
func (t turn) awaitRun(ctx context.Context, worker Worker) (*sharedLease, string) {
	store := t.engine.asShared()
	for reported := ""; ctx.Err() == nil; time.Sleep(workerPoll) {
		ready, err := store.db.Ready(ctx, t.clone.project)
		for _, standing := range ready {
			if !standing.Cancelled && !t.offer.Covers(standing.Needs) {
				continue
			}
			lease, refusal := store.hold(ctx, standing.ID)
			if refusal == nil {
				return lease, standing.ID
			} else if !errors.Is(refusal, ErrHeld) {
				err = refusal
			}
		}
		if err != nil && ctx.Err() == nil && err.Error() != reported {
			reported = err.Error()
			worker.Log("", reported)
		}
	}
	return nil, ""
}

func (t turn) serve(ctx context.Context, lease *sharedLease, id string, worker Worker) {
	worker.Log(id, "taken")
	err := t.use(ctx, lease, id)
	switch {
	case err != nil && ctx.Err() != nil:
		worker.Log(id, "left to another worker")
	case err != nil:
		worker.Log(id, redact.Text(err.Error()))
	default:
		if run, err := t.engine.Load(ctx, id); err == nil { // this is only for the log
			worker.Log(id, string(run.State))
		}
	}
}
