// Package database keeps runs in a Postgres database that many machines share. It
// knows who may write a run and which runs are due, and nothing of what a run holds.
//
// Start with schema.sql. Anyone reads runs and stores decisions through a [DB] (runs.go); only the holder
// of a [Lease] writes the rest (lease.go). Workers announce what they can take (workers.go).
package database

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	// maxOutage is how long a process that once reached the database waits for it to come back.
	maxOutage      = 2 * time.Minute
	attemptTimeout = 30 * time.Second
	retryPause     = 250 * time.Millisecond
)

// DB is a database. It is safe for concurrent use.
type DB struct {
	config *pgxpool.Config
	pool   *pgxpool.Pool
	term   time.Duration

	preparing sync.Mutex
	prepared  atomic.Bool
}

// Open checks the settings. The first use connects, and sets up an empty database.
func Open(settings Settings) (*DB, error) {
	config, err := settings.parse()
	if err != nil {
		return nil, err
	}
	db := &DB{config: config, term: settings.Lease}
	db.pool, err = db.connect("")
	return db, err
}

// Close ends all connections.
func (db *DB) Close() { db.pool.Close() }

// String names the database, without user or password.
func (db *DB) String() string {
	at := db.config.ConnConfig
	return net.JoinHostPort(at.Host, strconv.Itoa(int(at.Port))) + "/" + at.Database
}

// connect returns a pool. With a holder, the fence in schema.sql applies to all that it writes.
func (db *DB) connect(holder string) (*pgxpool.Pool, error) {
	config := db.config.Copy()
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		// A process that is paused in a transaction must not keep its locks for longer than its lease.
		_, err := conn.Exec(ctx, `select set_config('lingflow.holder', $1, false), set_config('idle_in_transaction_session_timeout', $2, false)`,
			holder, strconv.FormatInt(db.term.Milliseconds(), 10))
		return err
	}
	return pgxpool.NewWithConfig(context.Background(), config)
}

// Await gives a database that cannot be reached time to come up, and reports once why it waits.
// The first use returns whatever is still wrong.
func (db *DB) Await(ctx context.Context, report func(error)) {
	var once sync.Once
	for deadline := time.Now().Add(maxOutage); time.Now().Before(deadline); time.Sleep(retryPause) {
		err := db.prepare(ctx)
		if err == nil || ctx.Err() != nil || !isTransient(err) {
			return
		}
		once.Do(func() { report(err) })
	}
}

// do runs work, and again after a lost connection, so work must bear being done twice.
func (db *DB) do(ctx context.Context, work func(context.Context) error) error {
	if err := db.prepare(ctx); err != nil {
		return fmt.Errorf("the database at %s: %w", db, err)
	}
	for deadline := time.Now().Add(maxOutage); ; time.Sleep(retryPause) {
		attempt, cancel := context.WithTimeout(ctx, attemptTimeout)
		err := work(attempt)
		cancel()
		switch {
		case err == nil || errors.Is(err, ErrNotFound) || errors.Is(err, ErrLost):
			return err
		case ctx.Err() != nil:
			return ctx.Err()
		case !isTransient(err) || time.Now().After(deadline):
			return fmt.Errorf("the database at %s: %w", db, err)
		}
	}
}

// isTransient reports whether an error comes of an outage or a restart.
func isTransient(err error) bool {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		// In order: connection, rollback, shutdown or start-up, too many clients, idle in a transaction.
		return slices.ContainsFunc([]string{"08", "40", "57P", "53300", "25P03"}, func(class string) bool { return strings.HasPrefix(refusal.Code, class) })
	}
	_, network := errors.AsType[net.Error](err)
	return network || pgconn.SafeToRetry(err) || errors.Is(err, pgconn.ErrConnClosed) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// exec runs a statement, and reports whether it touched a row.
func (db *DB) exec(ctx context.Context, statement string, args ...any) (touched bool, err error) {
	err = db.do(ctx, func(ctx context.Context) error {
		tag, err := db.pool.Exec(ctx, statement, args...)
		touched = tag.RowsAffected() > 0
		return err
	})
	return touched, err
}

// queryAll returns the rows of a query.
func queryAll[T any](ctx context.Context, db *DB, scan pgx.RowToFunc[T], query string, args ...any) (found []T, err error) {
	err = db.do(ctx, func(ctx context.Context) (err error) {
		rows, _ := db.pool.Query(ctx, query, args...) // collecting them returns its error
		found, err = pgx.CollectRows(rows, scan)
		return err
	})
	return found, err
}

// queryOne returns the first row of a query, or [ErrNotFound].
func queryOne[T any](ctx context.Context, db *DB, scan pgx.RowToFunc[T], query string, args ...any) (first T, err error) {
	found, err := queryAll(ctx, db, scan, query, args...)
	if err != nil {
		return first, err
	}
	if len(found) == 0 {
		return first, ErrNotFound
	}
	return found[0], nil
}
