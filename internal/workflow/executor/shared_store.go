package executor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"sync"
	"time"

	"github.com/lingflow/lingflow/internal/database"
	"github.com/lingflow/lingflow/internal/journal"
	"github.com/lingflow/lingflow/internal/persist"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/workflow"
)

// sharedStore is a [Store] in a team's database. Others write there too, so a run's
// repository, agent and sandbox are never read from it: they are this machine's own.
type sharedStore struct {
	db     *database.DB
	remote string
	// local has a folder for each run that this machine has had to do with.
	local FileStore
	// clones holds a [clone] for each folder that was found to be in one.
	clones sync.Map
}

// openStore returns the database that the user has configured, or else the files in dir.
func openStore(dir string) (Store, error) {
	settings, err := database.LoadSettings()
	if err != nil || settings.URL == "" {
		return FileStore(filepath.Join(dir, "runs")), err
	}
	db, err := database.Open(settings)
	return &sharedStore{db: db, remote: settings.Remote, local: FileStore(filepath.Join(dir, "shared"))}, err
}

// asShared returns the store if it is a team's database, or else nil.
func (e *Engine) asShared() *sharedStore {
	store, _ := e.Store.(*sharedStore)
	return store
}

// Close ends the connections to a team's database. A process that opens engines again and again must call it.
func (e *Engine) Close() {
	if store := e.asShared(); store != nil {
		store.db.Close()
	}
}

// Load implements [Store]. Without a clone here, the run's Repository is the address of its remote.
func (s *sharedStore) Load(ctx context.Context, id string) (*workflow.Run, error) {
	if !workflow.IsID(id) {
		return nil, ErrNoRun
	}
	stored, err := s.db.Load(ctx, id)
	if errors.Is(err, database.ErrNotFound) {
		return nil, ErrNoRun
	} else if err != nil {
		return nil, err
	}
	return s.decode(ctx, stored)
}

func (s *sharedStore) decode(ctx context.Context, stored database.Stored) (*workflow.Run, error) {
	id := stored.ID
	run, err := workflow.DecodeRun(stored.Document)
	if err != nil {
		return nil, fmt.Errorf("run %s: %w", id, err)
	}
	own, err := s.localOf(id)
	run.ID, run.Repository, run.Agent, run.Sandbox = id, stored.Project, own.Agent, own.Sandbox
	for _, dir := range []string{".", own.Checkout} {
		if found, err := s.cloneAt(ctx, dir); err == nil && found.project == stored.Project {
			run.Repository = found.root
		}
	}
	return run, err
}

// List implements [Store].
func (s *sharedStore) List(ctx context.Context) ([]string, error) { return s.db.List(ctx) }

// listShared is [Engine.List] for all clones of a checkout's remote, in one query.
func (e *Engine) listShared(ctx context.Context, checkout string) ([]workflow.Status, error) {
	store, statuses := e.asShared(), []workflow.Status{}
	at, err := store.cloneAt(ctx, checkout)
	if err != nil && checkout != "" {
		return nil, err
	}
	all, err := store.db.LoadAll(ctx, at.project)
	for _, stored := range all {
		if run, err := store.decode(ctx, stored); err != nil {
			statuses = append(statuses, unreadable(stored.ID, err))
		} else {
			statuses = append(statuses, e.StatusOf(ctx, run))
		}
	}
	return statuses, err
}

// Journal implements [Store].
func (s *sharedStore) Journal(ctx context.Context, id string) ([]journal.Entry, error) {
	return s.db.Journal(ctx, id)
}

// Artifact implements [Store].
func (s *sharedStore) Artifact(ctx context.Context, id, artifact string) ([]byte, error) {
	return s.db.Artifact(ctx, id, artifact)
}

// Decide implements [Store].
func (s *sharedStore) Decide(ctx context.Context, id string, decision workflow.Decision) error {
	raw, err := json.Marshal(decision)
	if err != nil {
		return err
	}
	stands, err := s.db.Decide(ctx, id, decision.Stop, raw)
	if err == nil && !stands {
		return ErrDecided
	}
	return err
}

// Decision implements [Store].
func (s *sharedStore) Decision(ctx context.Context, id string, stop int) (*workflow.Decision, error) {
	raw, err := s.db.Decision(ctx, id, stop)
	if errors.Is(err, database.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var decision workflow.Decision
	return &decision, json.Unmarshal(raw, &decision)
}

// Hold implements [Store].
func (s *sharedStore) Hold(ctx context.Context, id string) (Lease, error) { return s.hold(ctx, id) }

func (s *sharedStore) hold(ctx context.Context, id string) (*sharedLease, error) {
	lease, err := s.db.Hold(ctx, id)
	if errors.Is(err, database.ErrHeld) {
		return nil, ErrHeld
	}
	return &sharedLease{Lease: lease, store: s}, err
}

// Held implements [Store]. A run that a live worker will come to counts as held.
func (s *sharedStore) Held(ctx context.Context, id string) bool {
	standing, err := s.db.Standing(ctx, id)
	if err != nil || standing.Held || standing.GivenUp() {
		return standing.Held
	}
	served, _ := s.db.Served(ctx, standing.Project, standing.Needs) // resuming reports a database that fails
	return served
}

// clone is a checkout on this machine. All clones of one remote are one project.
type clone struct {
	root, project string
	remote        repo.Remote
}

func (s *sharedStore) cloneAt(ctx context.Context, dir string) (clone, error) {
	if known, found := s.clones.Load(dir); found {
		return known.(clone), nil
	}
	checkout, err := repo.Open(dir)
	if err != nil || checkout.Git == nil || (dir != "." && !filepath.IsAbs(dir)) {
		return clone{}, fmt.Errorf("this needs a clone of the repository; run it in one (%s)", dir)
	}
	// ssh, credential helpers and a local remote's hooks inherit git's environment.
	git := repo.NewGit(checkout.Git.Dir, checkout.Root, database.URLVariable+"=")
	found := clone{root: checkout.Root, remote: repo.Remote{Git: git, Name: s.remote}}
	if found.project, err = found.remote.Address(ctx); err != nil {
		return clone{}, fmt.Errorf("%w, and with a database code is exchanged through one; add it, or name another as database.remote", err)
	}
	s.clones.Store(dir, found)
	return found, nil
}

// cloneOf returns the clone that [sharedStore.Load] found for a run.
func (s *sharedStore) cloneOf(ctx context.Context, run *workflow.Run) (clone, error) {
	standing, err := s.db.Standing(ctx, run.ID)
	if err != nil {
		return clone{}, err
	}
	if run.Repository == standing.Project {
		return clone{}, &noCloneError{run.ID, standing.Project}
	}
	return s.cloneAt(ctx, run.Repository)
}

type noCloneError struct{ run, project string }

func (e *noCloneError) Error() string {
	return fmt.Sprintf("run %s belongs to %s, and this is no clone of that", e.run, e.project)
}

// localRun is what one machine keeps of a shared run.
type localRun struct {
	Format   int    `json:"format"`
	Checkout string `json:"checkout"`
	// Needs are the flags that were given here.
	database.Needs
	// Stop, Head and Tree are where the run was when its branch and workspace here were last brought up to date.
	Stop int    `json:"stop,omitempty"`
	Head string `json:"head,omitempty"`
	Tree string `json:"tree,omitempty"`
}

const localFile = "local.json"

func (s *sharedStore) localOf(id string) (own localRun, err error) {
	if err := persist.Read(s.local.path(id, localFile), workflow.Format, &own); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return localRun{}, err
	}
	return own, nil
}

// updateLocal changes what this machine keeps of a run, while no other process here does.
func (s *sharedStore) updateLocal(ctx context.Context, id string, change func(*localRun) error) error {
	lock, err := persist.Lock(ctx, s.local.path(id, lockFile), time.Hour)
	if err != nil {
		return err
	}
	defer lock.Close()
	own, err := s.localOf(id)
	if err == nil {
		err = change(&own)
	}
	if err != nil {
		return err
	}
	own.Format = workflow.Format
	return persist.Write(s.local.path(id, localFile), own)
}
