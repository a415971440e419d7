package workflow

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/sandbox"
	"github.com/lingflow/lingflow/internal/userconfig"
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
	Published func(*Run)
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
func (e *Engine) Load(ctx context.Context, id string) (*Run, error) {
	run, err := e.Store.Load(ctx, id)
	if errors.Is(err, ErrNoRun) {
		return nil, fmt.Errorf("%w as %q; list them with: lingflow status", err, id)
	}
	return run, err
}

// idAlphabet has no letter that is easily taken for a digit.
const (
	idAlphabet = "0123456789abcdefghjkmnpqrstvwxyz"
	idLength   = 10
)

// NewID returns an id for a run that is unique across machines.
func NewID() string {
	id := make([]byte, idLength)
	_, _ = rand.Read(id) // it never fails
	for index, random := range id {
		id[index] = idAlphabet[int(random)%len(idAlphabet)]
	}
	return string(id)
}

func isID(id string) bool { return len(id) == idLength && strings.Trim(id, idAlphabet) == "" }

// IdentityAt returns the git identity in a folder, or else the user's login name.
func IdentityAt(ctx context.Context, dir string) repo.Identity {
	if checkout, err := repo.Open(dir); err == nil && checkout.Git != nil {
		if identity, known := checkout.Git.Identity(ctx); known {
			return identity
		}
	}
	return repo.Identity{Name: cmp.Or(os.Getenv("USER"), os.Getenv("LOGNAME"), fmt.Sprintf("user %d", os.Getuid()))}
}

// place is where a run is on this machine.
type place struct {
	checkout string
	git      *repo.Git
	branch   repo.Branch
	policy   *policy.Policy
	// workspaces is the folder of the run's workspaces.
	workspaces string
}

func (e *Engine) locate(ctx context.Context, run *Run) (*place, error) {
	if err := e.fetchMissing(ctx, run); err != nil {
		return nil, err
	}
	checkout, err := repo.Open(run.Repository)
	if err != nil || checkout.Git == nil {
		return nil, fmt.Errorf("run %s belongs to the repository at %s, which is no longer there", run.ID, run.Repository)
	}
	common, err := checkout.Git.CommonDir(ctx)
	if err != nil {
		return nil, err
	}
	p := &place{checkout: checkout.Root, git: repo.NewGit(common, checkout.Root), workspaces: e.workspacesOf(run.ID)}
	p.branch = repo.Branch{Git: p.git, Name: run.Branch()}
	p.policy, err = policy.New(run.Policy)
	return p, err
}

func (e *Engine) workspacesOf(id string) string { return filepath.Join(e.Dir, "workspaces", id) }

// firstWorkspace serves all steps but those that run beside another, and is lent to a person at a stop.
const firstWorkspace = "work"

func (p *place) workspaceDir(slot int) string {
	if slot == 0 {
		return filepath.Join(p.workspaces, firstWorkspace)
	}
	return filepath.Join(p.workspaces, fmt.Sprintf("%s-%d", firstWorkspace, slot+1))
}

// List returns the runs that were started in a checkout, or with "" all, the newest first.
// One that cannot be read is listed as failed, with the cause.
func (e *Engine) List(ctx context.Context, checkout string) ([]Status, error) {
	if e.Shared() {
		return e.listShared(ctx, checkout)
	}
	ids, err := e.Store.List(ctx)
	statuses := []Status{}
	for _, id := range ids {
		if run, err := e.Store.Load(ctx, id); err != nil {
			statuses = append(statuses, unreadable(id, err))
		} else if checkout == "" || run.Repository == checkout {
			statuses = append(statuses, e.StatusOf(ctx, run))
		}
	}
	slices.SortFunc(statuses, func(a, b Status) int { return b.Started.Compare(a.Started) })
	return statuses, err
}

func unreadable(id string, cause error) Status {
	return Status{Run: id, State: Failed, Error: cause.Error(), Steps: []Record{}}
}
