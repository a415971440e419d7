package database

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/lingflow/lingflow/internal/sandbox"
)

// Offer is what the user of a process has chosen that it may do.
type Offer struct {
	// Agents are backends as --agent names them. "" stands for those that serve a run which names none.
	Agents  []string        `json:"agents"`
	Sandbox sandbox.Options `json:"sandbox,omitzero"`
}

// Covers reports whether a run needs nothing beyond the offer.
func (o Offer) Covers(needs Needs) bool {
	return slices.Contains(o.Agents, needs.Agent) &&
		(o.Sandbox.Disabled || (!needs.Sandbox.Disabled && (o.Sandbox.AllowNetwork || !needs.Sandbox.AllowNetwork)))
}

// Announce lists this process as a worker for a project until leave is called. The context
// that it returns ends with ctx, or with [ErrNewer] as its cause once the schema is upgraded.
func (db *DB) Announce(ctx context.Context, project string, offer Offer) (serving context.Context, leave func(), err error) {
	id := rand.Text()
	renew := func(ctx context.Context) error {
		_, err := db.exec(ctx, `with gone as (delete from lingflow.workers where id <> $1 and renewed + 10 * term < now())
			insert into lingflow.workers values ($1, $2, $3, now(), $4) on conflict (id) do update set renewed = now()`, id, project, offer, db.term)
		return err
	}
	if err := renew(ctx); err != nil {
		return nil, nil, err
	}
	serving, stop := context.WithCancelCause(ctx)
	go db.heartbeat(serving, func() {
		if _, err := db.checkFormat(serving); errors.Is(err, ErrNewer) {
			stop(err)
		}
		_ = renew(serving) // the next beat makes up for it
	})
	return serving, func() {
		stop(nil)
		ctx, cancel := context.WithTimeout(context.Background(), releaseTimeout)
		defer cancel()
		_, _ = db.exec(ctx, `delete from lingflow.workers where id = $1`, id) // or else it runs out
	}, nil
}

// Served reports whether a live worker would take a run of the project with these needs.
func (db *DB) Served(ctx context.Context, project string, needs Needs) (bool, error) {
	offers, err := queryAll(ctx, db, pgx.RowTo[Offer], `select offer from lingflow.workers where project = $1 and lingflow.live(renewed, term)`, project)
	return slices.ContainsFunc(offers, func(offer Offer) bool { return offer.Covers(needs) }), err
}
