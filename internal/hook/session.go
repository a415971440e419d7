package hook

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/lingflow/lingflow/internal/persist"
	"github.com/lingflow/lingflow/internal/userconfig"
)

const (
	sessionFormat = 1
	// sessionLifetime counts from a record's last use.
	sessionLifetime = 30 * 24 * time.Hour
)

// session is what is remembered of a conversation. Each record is a file of its
// own, because hooks for several tools and teammates run at once.
type session string

type record[T any] struct {
	Format int `json:"format"`
	Value  T   `json:"value"`
}

func (e *event) openSession() (session, error) {
	state, err := userconfig.StateDir()
	return session(filepath.Join(state, "sessions", nameFor(cmp.Or(e.session, e.cwd)))), err
}

func nameFor(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:12])
}

// load returns a record, or the zero value if there is none.
func load[T any](s session, name string) (T, error) {
	var stored record[T]
	err := persist.Read(s.file(name), sessionFormat, &stored)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return stored.Value, err
}

func (s session) save(name string, value any) error {
	return persist.Write(s.file(name), record[any]{sessionFormat, value})
}

func (s session) file(name string) string { return filepath.Join(string(s), name+".json") }

// first reports whether this is the first time that a key is met. It says no when
// it cannot remember, so that nothing is said for ever.
func (s session) first(key string) bool {
	if os.MkdirAll(string(s), 0o700) != nil {
		return false
	}
	marker, err := os.OpenFile(s.marker(key), os.O_CREATE|os.O_EXCL, 0o600)
	return err == nil && marker.Close() == nil
}

func (s session) forget(key string) { _ = os.Remove(s.marker(key)) } // it is seldom there

func (s session) marker(key string) string { return filepath.Join(string(s), "seen-"+nameFor(key)) }

// sweepOthers deletes the sessions that have expired.
func (s session) sweepOthers() {
	all := filepath.Dir(string(s))
	entries, _ := os.ReadDir(all) // there may be none yet
	for _, entry := range entries {
		folder := filepath.Join(all, entry.Name())
		if info, err := entry.Info(); err == nil && folder != string(s) && time.Since(info.ModTime()) > sessionLifetime {
			_ = os.RemoveAll(folder) // the next session tries again
		}
	}
}
