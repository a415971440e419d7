package team

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/lingflow/lingflow/internal/persist"
	"github.com/lingflow/lingflow/internal/workflow/executor"
)

// store is the folder of the user's teams, with a folder for each.
type store string

const (
	teamFile   = "team.json"
	cancelFile = "cancel"
	lockFile   = "lock"
	// lockPatience lets a reader's probe, or a process that was just killed, let go.
	lockPatience = 500 * time.Millisecond
)

func storeOf(engine *executor.Engine) store { return store(filepath.Join(engine.Dir, "teams")) }

// IsHere reports whether a team was started on this machine. Its runs may be shared.
func IsHere(engine *executor.Engine, id string) bool {
	_, err := os.Stat(storeOf(engine).path(id, teamFile))
	return err == nil
}

func (s store) path(id, name string) string { return filepath.Join(string(s), filepath.Base(id), name) }

func (s store) load(id string) (*Team, error) {
	var team Team
	if err := persist.Read(s.path(id, teamFile), Format, &team); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no team %q; list them with: lingflow status", id)
	} else if err != nil {
		return nil, err
	}
	return &team, nil
}

// list returns a repository's teams, without those that cannot be read.
func (s store) list(repository string) (teams []*Team) {
	files, _ := fs.Glob(os.DirFS(string(s)), idPrefix+"*/"+teamFile) // the pattern is valid
	for _, file := range files {
		if team, err := s.load(filepath.Dir(file)); err == nil && team.Repository == repository {
			teams = append(teams, team)
		}
	}
	return teams
}

func (s store) save(team *Team) error {
	content, err := json.Marshal(team)
	if err != nil {
		return err
	}
	return persist.WriteSynced(s.path(team.ID, teamFile), content)
}

func (s store) cancelAsked(id string) bool {
	_, err := os.Stat(s.path(id, cancelFile))
	return err == nil
}

// hold takes the sole right to write a team, until the file is closed or the process ends.
func (s store) hold(ctx context.Context, id string, patience time.Duration) (*os.File, error) {
	lock, err := persist.Lock(ctx, s.path(id, lockFile), patience)
	if errors.Is(err, persist.ErrLocked) {
		err = fmt.Errorf("%s: %w", id, executor.ErrHeld)
	}
	return lock, err
}

func (s store) held(id string) bool { return persist.Locked(s.path(id, lockFile)) }
