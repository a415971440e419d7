package durable

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/dbos-inc/dbos-transact-golang/dbos"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// dequeueTimeout ends the wait for a dequeue whose answer was lost with its connection. DBOS would never start it.
const dequeueTimeout = 30 * time.Second

// Postgres is an [Engine] on a database that many processes share. DBOS does not notice
// that an executor has died, so the caller holds a lease on the queue, and Run takes
// an execution over from whoever had it before.
type Postgres struct {
	// Connect returns a new pool that writes as a holder.
	Connect func(holder string) (*pgxpool.Pool, error)
	Schema  string
	// Queue takes the executions that one lease covers. Holder is unique to that lease.
	Queue, Holder string
}

// Migrate creates DBOS's tables.
func (p Postgres) Migrate() error {
	_, shut, err := p.open(true)
	if err == nil {
		shut()
	}
	return err
}

// Run implements [Engine].
func (p Postgres) Run(ctx context.Context, id string, input json.RawMessage, fn Func) (json.RawMessage, error) {
	ctx, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	engine, shut, err := p.open(false)
	if err != nil {
		return nil, err
	}
	defer shut()
	defer context.AfterFunc(ctx, shut)() // DBOS would wait out any outage

	unstarted := time.AfterFunc(dequeueTimeout, func() { abandon(errors.New("the queue did not start the work")) })
	defer unstarted.Stop()
	returned := make(chan struct{})
	ended := sync.OnceFunc(func() { close(returned) })
	register(engine, abandon, func(flow *Flow, input json.RawMessage) (json.RawMessage, error) {
		unstarted.Stop()
		defer ended()
		return fn(flow, input)
	})
	handle, err := p.enqueue(engine, id, input)
	if err != nil {
		return nil, err
	}
	status, err := handle.GetStatus()
	if err != nil {
		return nil, err
	}
	if status.Status == dbos.WorkflowStatusEnqueued {
		if err := dbos.Launch(engine); err != nil {
			return nil, err
		}
		select { // a handle polls, and a step may take an hour
		case <-returned:
		case <-ctx.Done():
		}
	}
	return await(ctx, handle)
}

// enqueue puts an execution on the queue, whether it is new or was cut off. One that has a result keeps it.
func (p Postgres) enqueue(engine dbos.Context, id string, input json.RawMessage) (dbos.WorkflowHandle[json.RawMessage], error) {
	if _, err := dbos.RegisterQueue(engine, p.Queue); err != nil {
		return nil, err
	}
	dbos.ListenQueues(engine, p.Queue)
	_, err := dbos.Enqueue[json.RawMessage](engine, p.Queue, workflowName, input, dbos.WithEnqueueWorkflowID(id), dbos.WithEnqueueApplicationVersion(applicationVersion))
	if err != nil {
		return nil, err
	}
	return dbos.ResumeWorkflow[json.RawMessage](engine, id, dbos.WithResumeQueue(p.Queue))
}

func (p Postgres) open(migrate bool) (engine dbos.Context, shut func(), err error) {
	pool, err := p.Connect(p.Holder)
	if err != nil {
		return nil, nil, err
	}
	return start(dbos.Config{
		SystemDBPool: pool, DatabaseSchema: p.Schema, SkipMigrations: !migrate, ExecutorID: p.Holder, Logger: slog.New(slog.DiscardHandler),
	}, pool.Close)
}

// Forget adds to a batch the removal of the queue and all its checkpoints. DBOS's own call
// could not be part of the caller's transaction.
func (p Postgres) Forget(batch *pgx.Batch) {
	table := func(name string) string { return pgx.Identifier{p.Schema, name}.Sanitize() }
	for _, name := range []string{"operation_outputs", "workflow_input", "workflow_output", "workflow_status"} {
		batch.Queue(`delete from `+table(name)+` where workflow_uuid in (select workflow_uuid from `+table("workflow_status")+` where queue_name = $1)`, p.Queue)
	}
	batch.Queue(`delete from `+table("queues")+` where name = $1`, p.Queue)
}
