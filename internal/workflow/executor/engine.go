package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/sandbox"
	"github.com/lingflow/lingflow/internal/userconfig"
	"github.com/lingflow/lingflow/internal/workflow"
)

// Engine starts, resumes and shows runs. It is safe for concurrent use.
type Engine struct {
	Store Store
	// Dir holds this machine's workspaces and reports. The sandbox hides it from agents.
	Dir string
	// Choose opens the backends for an --agent flag, which may be "".
	Choose func(flag string) (*agent.Roster, error)

	// Agent, if set, replaces the backend of a run that is resumed, and Sandbox adds to its flags.
	Agent   string
	Sandbox sandbox.Options

	// Published, if set, is given a run each time that it is stored, and must not keep it.
	Published func(*workflow.Run)
	// Activity, if set, hears what a step is doing, from any goroutine.
	Activity func(run, step, text string)
}

// Open returns an engine on the user's database, or without one on their state folder.
func Open(choose func(flag string) (*agent.Roster, error)) (*Engine, error) {
	dir, err := userconfig.StateDir()
	if err != nil {
		return nil, err
	}
	store, err := openStore(dir)
	return &Engine{Store: store, Dir: dir, Choose: choose}, err
}

// Load returns a run.
func (e *Engine) Load(ctx context.Context, id string) (*workflow.Run, error) {
	run, err := e.Store.Load(ctx, id)
	if errors.Is(err, ErrNoRun) {
		return nil, fmt.Errorf("%w as %q; list them with: lingflow status", err, id)
	}
	return run, err
}

// IdentityAt returns the git identity in a folder, or else the user's login name.
func IdentityAt(ctx context.Context, dir string) repo.Identity {
	if checkout, err := repo.Open(dir); err == nil && checkout.Git != nil {
		if identity, known := checkout.Git.Identity(ctx); known {
			return identity
		}
	}
	return repo.Identity{Name: cmp.Or(os.Getenv("USER"), os.Getenv("LOGNAME"), fmt.Sprintf("user %d", os.Getuid()))}
}
