package host

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/persist"
	"github.com/lingflow/lingflow/internal/repo"
)

const (
	loginInterval = 200 * time.Millisecond
	maxLogin      = 1 << 20
)

// login is the user's login file and a session's copy of it.
type login struct {
	original string
	// dir holds the copy. It is opened before the role starts, which could put a link in its place.
	dir  *os.Root
	name string
	last []byte // what both held when they last agreed
}

// ShareLogin copies the host's login file into Dir, and keeps the two in step.
// Renewing a login voids the old one, so a renewal on either side must reach the
// other at once. A mount would not do, as Codex saves by renaming.
func (s *Session) ShareLogin(file string) error {
	original, err := filepath.EvalSymlinks(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	dir, err := os.OpenRoot(s.Dir)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, func() { dir.Close() })
	l := &login{original: original, dir: dir, name: filepath.Base(file)}
	if err := l.reconcile(); err != nil {
		return err
	}
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-stop:
				return
			case <-time.After(loginInterval):
				_ = l.reconcile() // tried again, and reported at the end
			}
		}
	}()
	s.closers = append(s.closers, func() {
		close(stop)
		<-stopped
		if err := l.reconcile(); err != nil {
			s.Request.Report(agent.Notice, "a renewed login may be lost: "+err.Error())
		}
	})
	return nil
}

// reconcile copies whichever side has changed to the other.
func (l *login) reconcile() error {
	copied, err := repo.ReadInside(l.dir, l.name, maxLogin)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if l.isNew(copied) {
		return l.save(copied, func(text []byte) error { return persist.WriteFile(l.original, text) })
	}
	original, err := os.ReadFile(l.original)
	if err == nil && l.isNew(original) {
		return l.save(original, l.replaceCopy)
	}
	return err
}

// isNew is false for a file that is half written.
func (l *login) isNew(text []byte) bool { return !bytes.Equal(text, l.last) && json.Valid(text) }

func (l *login) save(text []byte, write func([]byte) error) error {
	err := write(text)
	if err == nil {
		l.last = text
	}
	return err
}

func (l *login) replaceCopy(text []byte) error {
	draft := rand.Text()
	if err := l.dir.WriteFile(draft, text, 0o600); err != nil {
		return err
	}
	return l.dir.Rename(draft, l.name)
}
