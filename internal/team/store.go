package team

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/lingflow/lingflow/internal/userconfig"
	"github.com/lingflow/lingflow/internal/workflow"
)

// store is the folder of the user's teams, with a folder for each.
type store string

const (
	teamFile   = "team.json"
	cancelFile = "cancel"
	// lockPatience lets a reader's probe, or a process that was just killed, let go.
	lockPatience = 500 * time.Millisecond
)

func storeOf(engine *workflow.Engine) store { return store(filepath.Join(engine.Dir, "teams")) }

// IsHere reports whether a team was started on this machine. Its runs may be shared.
func IsHere(engine *workflow.Engine, id string) bool {
	_, err := os.Stat(storeOf(engine).path(id, teamFile))
	return err == nil
}

func (s store) path(id, name string) string { return filepath.Join(string(s), filepath.Base(id), name) }

func (s store) load(id string) (*Team, error) {
	file := s.path(id, teamFile)
	raw, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no team %q; list them with: lingflow status", id)
	} else if err != nil {
		return nil, err
	}
	var team Team
	if err = json.Unmarshal(raw, &team); team.Format > Format {
		return nil, fmt.Errorf("%s was written by a newer lingflow (format %d); upgrade to use it", file, team.Format)
	}
	if err != nil || team.Format == 0 {
		return nil, errors.Join(fmt.Errorf("%s is damaged", file), err)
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
	raw, err := json.Marshal(team)
	if err != nil {
		return err
	}
	return userconfig.WritePrivate(s.path(team.ID, teamFile), raw)
}

func (s store) cancelAsked(id string) bool {
	_, err := os.Stat(s.path(id, cancelFile))
	return err == nil
}

// hold takes the sole right to write a team, until the file is closed or the process ends.
func (s store) hold(ctx context.Context, id string, patience time.Duration) (*os.File, error) {
	file := s.path(id, "lock")
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return nil, err
	}
	lock, err := os.OpenFile(file, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if err == nil {
			return lock, nil
		}
		if busy := errors.Is(err, syscall.EWOULDBLOCK); !busy || !time.Now().Before(deadline) || ctx.Err() != nil {
			if busy {
				err = workflow.ErrHeld
			}
			return nil, errors.Join(fmt.Errorf("%s: %w", id, err), lock.Close())
		}
	}
}

func (s store) held(ctx context.Context, id string) bool {
	lock, err := s.hold(ctx, id, 0)
	if err == nil {
		lock.Close()
	}
	return errors.Is(err, workflow.ErrHeld)
}
