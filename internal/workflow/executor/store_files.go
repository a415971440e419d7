package executor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/durable"
	"github.com/lingflow/lingflow/internal/journal"
	"github.com/lingflow/lingflow/internal/persist"
	"github.com/lingflow/lingflow/internal/workflow"
)

// FileStore is a [Store] in the folder at this path, with a folder for each run.
type FileStore string

const (
	runFile     = "run.json"
	journalFile = "journal.jsonl"
	stepsFile   = "steps.db"
	lockFile    = "lock"

	// lockPatience lets a reader's probe, or a process that was just killed, let go.
	lockPatience = 300 * time.Millisecond
)

func (s FileStore) path(id string, names ...string) string {
	return filepath.Join(append([]string{string(s), id}, names...)...)
}

// Load implements [Store].
func (s FileStore) Load(_ context.Context, id string) (*workflow.Run, error) {
	if !workflow.IsID(id) {
		return nil, ErrNoRun
	}
	file := s.path(id, runFile)
	raw, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNoRun
	} else if err != nil {
		return nil, err
	}
	run, err := workflow.DecodeRun(raw)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return run, nil
}

// List implements [Store].
func (s FileStore) List(context.Context) ([]string, error) {
	files, err := fs.Glob(os.DirFS(string(s)), "*/"+runFile)
	for index, file := range files {
		files[index] = strings.TrimSuffix(file, "/"+runFile)
	}
	return files, err
}

// Journal implements [Store].
func (s FileStore) Journal(_ context.Context, id string) ([]journal.Entry, error) {
	return journal.File(s.path(id, journalFile)).Read()
}

// Artifact implements [Store].
func (s FileStore) Artifact(_ context.Context, id, artifact string) ([]byte, error) {
	return os.ReadFile(s.path(id, "artifact-"+filepath.Base(artifact)))
}

func (s FileStore) decisionFile(id string, stop int) string {
	return s.path(id, fmt.Sprintf("decision-%d.json", stop))
}

// Decide implements [Store].
func (s FileStore) Decide(_ context.Context, id string, decision workflow.Decision) error {
	raw, err := json.Marshal(decision)
	if err == nil {
		err = persist.CreateSynced(s.decisionFile(id, decision.Stop), raw)
	}
	if errors.Is(err, fs.ErrExist) {
		return ErrDecided
	}
	return err
}

// Decision implements [Store].
func (s FileStore) Decision(_ context.Context, id string, stop int) (*workflow.Decision, error) {
	raw, err := os.ReadFile(s.decisionFile(id, stop))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var decision workflow.Decision
	return &decision, json.Unmarshal(raw, &decision)
}

// Hold implements [Store].
func (s FileStore) Hold(ctx context.Context, id string) (Lease, error) {
	lock, err := persist.Lock(ctx, s.path(id, lockFile), lockPatience)
	if errors.Is(err, persist.ErrLocked) {
		return nil, ErrHeld
	} else if err != nil {
		return nil, err
	}
	return &fileLease{durable.SQLite(s.path(id, stepsFile)), s, id, lock}, nil
}

// Held implements [Store].
func (s FileStore) Held(_ context.Context, id string) bool {
	return persist.Locked(s.path(id, lockFile))
}

type fileLease struct {
	durable.SQLite
	store FileStore
	id    string
	lock  *os.File
}

func (l *fileLease) Save(_ context.Context, run *workflow.Run, entries ...journal.Entry) error {
	if len(entries) > 0 {
		head, err := journal.File(l.store.path(l.id, journalFile)).Append(run.Journal, entries...)
		if err != nil {
			return err
		}
		run.Journal = head
	}
	raw, err := json.Marshal(run)
	if err == nil {
		err = persist.WriteSynced(l.store.path(l.id, runFile), raw)
	}
	if err == nil && run.State.Finished() {
		for _, suffix := range []string{"", "-wal", "-shm"} {
			_ = os.Remove(l.store.path(l.id, stepsFile+suffix)) // checkpoints that stay only take room
		}
	}
	return err
}

func (l *fileLease) Attach(_ context.Context, artifact string, content []byte) error {
	return persist.WriteSynced(l.store.path(l.id, "artifact-"+artifact), content)
}

func (l *fileLease) Release() { l.lock.Close() }
