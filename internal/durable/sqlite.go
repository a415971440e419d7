package durable

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/url"

	"github.com/dbos-inc/dbos-transact-golang/dbos"
	_ "github.com/dbos-inc/dbos-transact-golang/dbos/driver/sqlite" // registers the driver
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// SQLite is an [Engine] on the database file at this path. DBOS takes over every
// unfinished execution that it finds, even a live one, so the caller holds a lock
// on the file, and finishes one execution before it starts the next.
type SQLite string

// Run implements [Engine].
func (s SQLite) Run(ctx context.Context, id string, input json.RawMessage, fn Func) (json.RawMessage, error) {
	ctx, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	engine, shut, err := s.open(faultWatch{slog.DiscardHandler, func(err error) { abandon(fmt.Errorf("writing %s: %w", s, err)) }})
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", s, err)
	}
	defer shut()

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

func (s SQLite) open(log slog.Handler) (engine dbos.Context, shut func(), err error) {
	source := url.URL{Scheme: "file", Path: string(s), RawQuery: url.Values{
		"_txlock": {"immediate"},
		"_pragma": {"busy_timeout(5000)", "foreign_keys(ON)", "journal_mode(WAL)", "synchronous(FULL)"},
	}.Encode()}
	database, err := sql.Open("sqlite", source.String())
	if err != nil {
		return nil, nil, err
	}
	// The first read makes the log's index. SQLite calls a lack of room for that a "disk I/O error".
	if _, err := database.Exec("PRAGMA schema_version"); err != nil {
		database.Close()
		if failure, ok := errors.AsType[*sqlite.Error](err); ok && failure.Code() == sqlite3.SQLITE_IOERR_SHMSIZE {
			err = fmt.Errorf("%w: check whether the disk is full", err)
		}
		return nil, nil, err
	}
	// Closing the last connection moves the write-ahead log into the database, and removes it.
	return start(dbos.Config{SQLiteSystemDB: database, Logger: slog.New(log)}, func() { database.Close() })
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
