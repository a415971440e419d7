package database

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/lingflow/lingflow/internal/durable"
)

// Format is the version of the schema. It also covers DBOS's tables.
const Format = 1

// ErrNewer is a database that a later release has set up.
var ErrNewer = errors.New("it was set up by a newer lingflow")

//go:embed schema.sql
var schema string

const undefinedTable = "42P01"

func (db *DB) prepare(ctx context.Context) error {
	if db.prepared.Load() {
		return nil
	}
	db.preparing.Lock()
	defer db.preparing.Unlock()
	exists, err := db.checkFormat(ctx)
	if err == nil && !exists {
		err = db.create(ctx)
	}
	db.prepared.Store(err == nil)
	return err
}

func (db *DB) checkFormat(ctx context.Context) (exists bool, err error) {
	var format int
	err = db.pool.QueryRow(ctx, `select version from lingflow.format`).Scan(&format)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == undefinedTable {
		return false, nil
	}
	if format > Format {
		return true, fmt.Errorf("%w (format %d); upgrade to use it", ErrNewer, format)
	}
	return true, err
}

// create sets up an empty database, or waits while another process does.
func (db *DB) create(ctx context.Context) error {
	conn, err := pgx.ConnectConfig(ctx, db.config.ConnConfig)
	if err != nil {
		return err
	}
	defer conn.Close(ctx) // which frees the lock
	// To wait inside Postgres would hold up the indexes that DBOS builds concurrently.
	for locked := false; ; time.Sleep(retryPause) {
		if err := conn.QueryRow(ctx, `select pg_try_advisory_lock(hashtext('lingflow'))`).Scan(&locked); err != nil {
			return err
		} else if locked {
			break
		}
	}
	if exists, err := db.checkFormat(ctx); exists || err != nil {
		return err
	}
	if err := db.checkpoints("", "").Migrate(); err != nil {
		return err
	}
	_, err = conn.Exec(ctx, schema) // as one transaction
	return err
}

func (db *DB) checkpoints(run, holder string) durable.Postgres {
	return durable.Postgres{Connect: db.connect, Schema: "lingflow_steps", Queue: run, Holder: holder}
}
