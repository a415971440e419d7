package database

import (
	"cmp"
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/lingflow/lingflow/internal/journal"
	"github.com/lingflow/lingflow/internal/sandbox"
)

// ErrNotFound is a run, artifact or decision that is not stored.
var ErrNotFound = errors.New("not in the database")

// Phase is what the database must know of a run's state to tell whether it is due.
type Phase string

// The phases.
const (
	Running Phase = "running"
	Waiting Phase = "waiting"
	Failed  Phase = "failed"
	Ended   Phase = "ended"
)

// Needs are the flags that a run was given. They only select among what a process offers by itself.
type Needs struct {
	Agent   string          `json:"agent,omitempty"`
	Sandbox sandbox.Options `json:"sandbox,omitzero"`
}

// With returns the needs after a later command's flags, which replace the agent and only loosen the sandbox.
func (n Needs) With(flags Needs) Needs {
	return Needs{cmp.Or(flags.Agent, n.Agent), n.Sandbox.With(flags.Sandbox)}
}

// String returns the needs as flags.
func (n Needs) String() string {
	flags := "--agent " + cmp.Or(n.Agent, "BACKEND")
	if n.Sandbox.Disabled {
		return flags + " --no-sandbox"
	} else if n.Sandbox.AllowNetwork {
		return flags + " --allow-network"
	}
	return flags
}

// maxFailures is how many turns in a row may end in an error before a run is left for a person.
const maxFailures = 5

// Standing is where a run is, short of its content.
type Standing struct {
	ID      string
	Project string
	Needs   Needs
	// Version rises with each save.
	Version int64
	// Due is set while the run could go on, and Held while a live process has it.
	Due, Held bool
	// Cancelled is set once someone has asked for that.
	Cancelled bool
	// Failures counts the turns in a row that ended in an error, and Failure is the last of those.
	Failures int
	Failure  string
}

// GivenUp reports whether workers leave the run alone until it is requested again.
func (s Standing) GivenUp() bool { return s.Failures >= maxFailures }

const (
	isDue = `(phase <> 'ended' and (phase = 'running' or (phase = 'failed' and requested) or exists (
		select from lingflow.decisions d where d.run = runs.id and d.stop in (0, runs.stop))))`
	isHeld         = `(holder is not null and lingflow.live(renewed, term))`
	selectStanding = `select id, project, needs, version, ` + isDue + `, ` + isHeld + `,
		exists (select from lingflow.decisions d where d.run = runs.id and d.stop = 0), failures, failure from lingflow.runs `
)

// Standing returns where a run is.
func (db *DB) Standing(ctx context.Context, run string) (Standing, error) {
	return queryOne(ctx, db, pgx.RowToStructByPos[Standing], selectStanding+`where id = $1 and document is not null`, run)
}

// Ready returns the runs of a project that a worker may take now, the oldest first.
func (db *DB) Ready(ctx context.Context, project string) ([]Standing, error) {
	return queryAll(ctx, db, pgx.RowToStructByPos[Standing],
		selectStanding+`where project = $1 and `+isDue+` and not `+isHeld+` and failures < $2 and retry_at <= now() order by created`, project, maxFailures)
}

// Request asks that a run go on, even if it has failed or was given up.
func (db *DB) Request(ctx context.Context, run string, needs Needs) error {
	_, err := db.exec(ctx, `update lingflow.runs set needs = $2, requested = phase = 'failed', failures = 0, retry_at = now() where id = $1`, run, needs)
	return err
}

// Stored is a run as it was last saved.
type Stored struct {
	ID, Project string
	Document    []byte
}

const selectStored = `select id, project, document from lingflow.runs where document is not null `

// Load returns a run.
func (db *DB) Load(ctx context.Context, run string) (Stored, error) {
	return queryOne(ctx, db, pgx.RowToStructByPos[Stored], selectStored+`and id = $1`, run)
}

// LoadAll returns the runs of a project, or with "" all, the newest first.
func (db *DB) LoadAll(ctx context.Context, project string) ([]Stored, error) {
	return queryAll(ctx, db, pgx.RowToStructByPos[Stored], selectStored+`and $1 in ('', project) order by created desc`, project)
}

// List returns the ids of all runs.
func (db *DB) List(ctx context.Context) ([]string, error) {
	return queryAll(ctx, db, pgx.RowTo[string], `select id from lingflow.runs where document is not null`)
}

const selectJournal = `select entry from lingflow.journal where run = $1 order by sequence`

// Journal returns a run's entries.
func (db *DB) Journal(ctx context.Context, run string) ([]journal.Entry, error) {
	lines, err := queryAll(ctx, db, pgx.RowTo[[]byte], selectJournal, run)
	if err != nil {
		return nil, err
	}
	return journal.Decode("the journal of run "+run, lines)
}

// Artifact returns the content of one of a run's artifacts.
func (db *DB) Artifact(ctx context.Context, run, artifact string) ([]byte, error) {
	return queryOne(ctx, db, pgx.RowTo[[]byte], `select content from lingflow.artifacts where run = $1 and id = $2`, run, artifact)
}

// Decide stores a decision unless the stop has another, and reports whether it stands.
func (db *DB) Decide(ctx context.Context, run string, stop int, decision []byte) (bool, error) {
	return db.exec(ctx, `insert into lingflow.decisions as d values ($1, $2, $3)
		on conflict (run, stop) do update set decision = d.decision where d.decision = excluded.decision`, run, stop, decision)
}

// Decision returns the decision at a stop.
func (db *DB) Decision(ctx context.Context, run string, stop int) ([]byte, error) {
	return queryOne(ctx, db, pgx.RowTo[[]byte], `select decision from lingflow.decisions where run = $1 and stop = $2`, run, stop)
}
