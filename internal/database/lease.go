package database

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/lingflow/lingflow/internal/durable"
	"github.com/lingflow/lingflow/internal/journal"
)

// Errors of a [Lease].
var (
	ErrHeld = errors.New("another process holds the lease")
	ErrLost = errors.New("the lease has passed to another process")
)

const (
	beatsPerTerm = 5
	// releaseTimeout is short, because a lease that is not released runs out.
	releaseTimeout = 5 * time.Second
)

// Lease is the sole right to write one run. It renews itself, and another process can take it
// once that has not happened for a term. From then on Postgres refuses each of its writes.
type Lease struct {
	db  *DB
	run string
	// Holder is the lease's token, which no other ever has.
	Holder string

	alive context.Context
	end   context.CancelFunc
}

// Hold takes the lease on a run, new or not, or returns [ErrHeld].
func (db *DB) Hold(ctx context.Context, run string) (*Lease, error) {
	lease := &Lease{db: db, run: run, Holder: rand.Text()}
	taken, err := db.exec(ctx, `insert into lingflow.runs as r (id, holder, renewed, term) values ($1, $2, now(), $3)
		on conflict (id) do update set holder = $2, renewed = now(), term = $3
		where r.holder is null or r.holder = $2 or not lingflow.live(r.renewed, r.term)`, run, lease.Holder, db.term)
	if err != nil {
		return nil, err
	} else if !taken {
		return nil, ErrHeld
	}
	lease.alive, lease.end = context.WithCancel(context.Background())
	go db.heartbeat(lease.alive, func() { _ = lease.Renew(lease.alive) }) // a loss ends the lease, and the next beat makes up for any other error
	return lease, nil
}

// heartbeat calls renew several times in each term, until ctx ends.
func (db *DB) heartbeat(ctx context.Context, renew func()) {
	for ticker := time.NewTicker(db.term / beatsPerTerm); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			renew()
		}
	}
}

// Alive ends when the lease is released, or found to be lost.
func (l *Lease) Alive() context.Context { return l.alive }

// Renew starts a new term, or returns [ErrLost].
func (l *Lease) Renew(ctx context.Context) error {
	return l.write(ctx, func(context.Context, pgx.Tx) error { return nil })
}

// write runs work in a transaction that commits only while the lease is this one's.
func (l *Lease) write(ctx context.Context, work func(context.Context, pgx.Tx) error) error {
	err := l.db.do(ctx, func(ctx context.Context) error {
		return pgx.BeginFunc(ctx, l.db.pool, func(tx pgx.Tx) error {
			tag, err := tx.Exec(ctx, `update lingflow.runs set renewed = now() where id = $1 and holder = $2`, l.run, l.Holder)
			if err != nil {
				return err
			} else if tag.RowsAffected() == 0 {
				return ErrLost
			}
			return work(ctx, tx)
		})
	})
	if errors.Is(err, ErrLost) {
		l.end()
	}
	return err
}

// Run implements [durable.Engine].
func (l *Lease) Run(ctx context.Context, id string, input json.RawMessage, fn durable.Func) (json.RawMessage, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(l.alive, func() { cancel(ErrLost) })()
	output, err := l.db.checkpoints(l.run, l.Holder).Run(ctx, id, input, fn)
	if err != nil && errors.Is(l.Renew(context.WithoutCancel(ctx)), ErrLost) {
		return nil, ErrLost
	}
	return output, err
}

// Save is one change to a run.
type Save struct {
	// Project and Needs count only in the first save.
	Project string
	Needs   Needs
	Phase   Phase
	Stop    int
	// Entries extend a journal that must pass through Head.
	Head    journal.Head
	Entries []journal.Entry
	// Document encodes the run, given the journal's new head.
	Document func(journal.Head) ([]byte, error)
}

// Save stores a run and its new entries, both or neither. The checkpoints of one that has ended are dropped.
func (l *Lease) Save(ctx context.Context, save Save) error {
	return l.write(ctx, func(ctx context.Context, tx pgx.Tx) error {
		head, err := l.extendJournal(ctx, tx, save.Head, save.Entries)
		if err != nil {
			return err
		}
		document, err := save.Document(head)
		if err != nil {
			return err
		}
		var batch pgx.Batch
		batch.Queue(`update lingflow.runs set project = $2, needs = $3 where id = $1 and document is null`, l.run, save.Project, save.Needs)
		batch.Queue(`update lingflow.runs set document = $2, phase = $3, stop = $4, version = version + 1, requested = false where id = $1`,
			l.run, document, save.Phase, save.Stop)
		if save.Phase == Ended {
			l.db.checkpoints(l.run, "").Forget(&batch)
		}
		return tx.SendBatch(ctx, &batch).Close()
	})
}

func (l *Lease) extendJournal(ctx context.Context, tx pgx.Tx, head journal.Head, more []journal.Entry) (journal.Head, error) {
	if len(more) == 0 {
		return head, nil
	}
	rows, _ := tx.Query(ctx, selectJournal, l.run) // collecting them returns its error
	lines, err := pgx.CollectRows(rows, pgx.RowTo[[]byte])
	if err != nil {
		return head, err
	}
	entries, err := journal.Decode("the journal of run "+l.run, lines)
	if err == nil {
		err = journal.Verify(entries, head)
	}
	if err != nil {
		return head, err
	}
	extended := journal.Extend(entries, more...)
	var batch pgx.Batch
	for _, entry := range extended[len(entries):] {
		line, err := json.Marshal(entry)
		if err != nil {
			return head, err
		}
		batch.Queue(`insert into lingflow.journal values ($1, $2, $3)`, l.run, entry.Sequence, line)
	}
	return journal.HeadOf(extended), tx.SendBatch(ctx, &batch).Close()
}

// Attach stores an artifact under an id that stands for its content.
func (l *Lease) Attach(ctx context.Context, artifact string, content []byte) error {
	return l.write(ctx, func(ctx context.Context, tx pgx.Tx) error {
		_, err := tx.Exec(ctx, `insert into lingflow.artifacts values ($1, $2, $3) on conflict do nothing`, l.run, artifact, content)
		return err
	})
}

// Release gives the lease up. It may be called twice.
func (l *Lease) Release() { l.release(`failures = 0`) }

// Fail gives the lease up after an error. Workers leave the run for a time that doubles with each failure in a row.
func (l *Lease) Fail(cause string) {
	l.release(`failures = failures + 1, failure = $3, retry_at = now() + interval '1 second' * 2 ^ least(failures, 8)`,
		strings.ToValidUTF8(strings.ReplaceAll(cause, "\x00", ""), ""))
}

func (l *Lease) release(changes string, args ...any) {
	defer l.end()
	ctx, cancel := context.WithTimeout(context.Background(), releaseTimeout)
	defer cancel()
	_, _ = l.db.exec(ctx, `update lingflow.runs set holder = null, `+changes+` where id = $1 and holder = $2`, append([]any{l.run, l.Holder}, args...)...)
}

// Holders returns the tokens of all leases that were neither released nor taken over.
func (db *DB) Holders(ctx context.Context) ([]string, error) {
	return queryAll(ctx, db, pgx.RowTo[string], `select holder from lingflow.runs where holder is not null`)
}
