package durable

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net/url"
	"os"
	"time"

	"github.com/dbos-inc/dbos-transact-golang/dbos"
	_ "github.com/dbos-inc/dbos-transact-golang/dbos/driver/sqlite" // registers the driver
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

const (
	// applicationVersion is fixed, because DBOS takes up no execution of another version.
	applicationVersion = "1"
	workflowName       = "interpreter"
	shutdownTimeout    = 10 * time.Second
	resultPoll         = 50 * time.Millisecond
)

// SQLite is an [Engine] on the database file at this path. DBOS takes over every
// unfinished execution that it finds, even a live one, so the caller holds a lock
// on the file, and finishes one execution before it starts the next.
type SQLite string

// Run implements [Engine].
func (s SQLite) Run(ctx context.Context, id string, input json.RawMessage, fn Func) (json.RawMessage, error) {
	ctx, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	engine, err := s.open(faultWatch{slog.DiscardHandler, func(err error) { abandon(fmt.Errorf("writing %s: %w", s, err)) }})
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", s, err)
	}
	defer dbos.Shutdown(engine, shutdownTimeout) //nolint:errcheck // what it cuts off is taken up by the next Run

	workflow := register(engine, abandon, fn)
	if err := dbos.Launch(engine); err != nil {
		return nil, fmt.Errorf("opening %s: %w", s, err)
	}
	handle, err := dbos.RunWorkflow(engine, workflow, input, dbos.WithWorkflowID(id))
	if err != nil {
		return nil, fmt.Errorf("writing %s: %w", s, err)
	}
	return await(ctx, handle)
}

// register makes fn the engine's one workflow. An error goes to abandon, and is not stored.
func register(engine dbos.Context, abandon func(error), fn Func) dbos.Workflow[json.RawMessage, json.RawMessage] {
	workflow := func(flowCtx dbos.Context, input json.RawMessage) (json.RawMessage, error) {
		// DBOS stores an error for good, except one that follows its shutdown.
		flow := &Flow{ctx: flowCtx, park: func(err error) { abandon(err); <-flowCtx.Done() }}
		output, err := fn(flow, input)
		if err != nil {
			flow.park(err)
			return nil, flowCtx.Err()
		}
		return output, nil
	}
	dbos.RegisterWorkflow(engine, workflow, dbos.WithWorkflowName(workflowName), dbos.WithMaxRecoveryAttempts(math.MaxInt32-1))
	return workflow
}

// refuseForeignSettings fails on variables with which DBOS would call its maker's service, or disown stored executions.
func refuseForeignSettings() error {
	for _, name := range []string{"DBOS__CLOUD", "DBOS__APPVERSION", "DBOS__VMID"} {
		if os.Getenv(name) != "" {
			return fmt.Errorf("unset %s, which is meant for another program", name)
		}
	}
	return nil
}

func (s SQLite) open(log slog.Handler) (dbos.Context, error) {
	if err := refuseForeignSettings(); err != nil {
		return nil, err
	}
	source := url.URL{Scheme: "file", Path: string(s), RawQuery: url.Values{
		"_txlock": {"immediate"},
		"_pragma": {"busy_timeout(5000)", "foreign_keys(ON)", "journal_mode(WAL)", "synchronous(FULL)"},
	}.Encode()}
	database, err := sql.Open("sqlite", source.String())
	if err != nil {
		return nil, err
	}
	engine, err := dbos.NewContext(context.Background(), dbos.Config{
		AppName: "lingflow", ApplicationVersion: applicationVersion, SQLiteSystemDB: database, Logger: slog.New(log),
	})
	if err != nil {
		database.Close()
	}
	return engine, err
}

// faultWatch hears of the database's failures in DBOS's background work. DBOS only
// logs those and tries again, which on a full disk would be for ever.
type faultWatch struct {
	slog.Handler
	report func(error)
}

func (w faultWatch) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }
func (w faultWatch) WithAttrs([]slog.Attr) slog.Handler               { return w }

func (w faultWatch) Handle(_ context.Context, record slog.Record) error {
	for attribute := range record.Attrs {
		err, _ := attribute.Value.Any().(error)
		if failure, ok := errors.AsType[*sqlite.Error](err); ok {
			if code := failure.Code() & 0xff; code != sqlite3.SQLITE_BUSY && code != sqlite3.SQLITE_LOCKED {
				w.report(failure)
			}
		}
	}
	return nil
}

func await(ctx context.Context, handle dbos.WorkflowHandle[json.RawMessage]) (json.RawMessage, error) {
	done := make(chan dbos.StepOutcome[json.RawMessage], 1)
	go func() {
		output, err := handle.GetResult(dbos.WithHandlePollingInterval(resultPoll))
		done <- dbos.StepOutcome[json.RawMessage]{Result: output, Err: err}
	}()
	select {
	case outcome := <-done:
		return outcome.Result, outcome.Err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
