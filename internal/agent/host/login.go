package host

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/lingflow/lingflow/internal/agent"
)

const loginInterval = 200 * time.Millisecond

// login is the user's login file and a session's copy of it.
type login struct {
	dir, name string // of the copy
	original  string
	last      []byte // what both held when they last agreed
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
	l := &login{dir: s.Dir, name: filepath.Base(file), original: original}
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

func (l *login) reconcile() error {
	// The role can write this folder, so its links must lead us nowhere.
	dir, err := os.OpenRoot(l.dir)
	if err != nil {
		return err
	}
	defer dir.Close()
	if info, err := dir.Lstat(l.name); err == nil && !info.Mode().IsRegular() {
		return errors.New(l.name + " is no longer a plain file")
	}
	if copied, err := dir.ReadFile(l.name); err == nil && l.isNews(copied) {
		return l.agree(copied, replace(l.original, copied))
	}
	original, err := os.ReadFile(l.original)
	if err == nil && l.isNews(original) {
		return l.agree(original, replace(filepath.Join(l.dir, l.name), original))
	}
	return err
}

// isNews leaves out a file that is half written.
func (l *login) isNews(text []byte) bool { return !bytes.Equal(text, l.last) && json.Valid(text) }

func (l *login) agree(text []byte, err error) error {
	if err == nil {
		l.last = text
	}
	return err
}

func replace(file string, text []byte) error {
	temporary, err := os.CreateTemp(filepath.Dir(file), ".login")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(text)
	if err = errors.Join(err, temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), file)
}
