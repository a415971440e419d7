package executor

import (
	"context"
	"errors"

	"github.com/lingflow/lingflow/internal/durable"
	"github.com/lingflow/lingflow/internal/journal"
	"github.com/lingflow/lingflow/internal/workflow"
)

// Errors of a [Store].
var (
	ErrNoRun   = errors.New("no such run")
	ErrHeld    = errors.New("another process is running it")
	ErrDecided = errors.New("that was already decided")
)

// Store keeps runs. It is all that differs between one machine and a team's
// database. Anyone may read and decide; only the holder of a [Lease] writes the rest.
type Store interface {
	// Load returns a run, or [ErrNoRun].
	Load(ctx context.Context, id string) (*workflow.Run, error)
	// List returns the ids of all runs.
	List(ctx context.Context) ([]string, error)
	Journal(ctx context.Context, id string) ([]journal.Entry, error)
	Artifact(ctx context.Context, id, artifact string) ([]byte, error)

	// Decide stores the first decision for a stop, and returns [ErrDecided] for any other.
	Decide(ctx context.Context, id string, decision workflow.Decision) error
	// Decision returns the decision for a stop, or nil.
	Decision(ctx context.Context, id string, stop int) (*workflow.Decision, error)

	// Hold takes the sole right to execute a run, new or not, or returns [ErrHeld].
	Hold(ctx context.Context, id string) (Lease, error)
	// Held reports whether a live process holds the run.
	Held(ctx context.Context, id string) bool
}

// Lease is the right to execute one run. It ends with its process.
type Lease interface {
	durable.Engine
	// Save appends the entries that the journal lacks, sets run.Journal, and then stores the run.
	Save(ctx context.Context, run *workflow.Run, entries ...journal.Entry) error
	// Attach stores an artifact under an id that stands for its content.
	Attach(ctx context.Context, artifact string, content []byte) error
	Release()
}
