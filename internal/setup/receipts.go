package setup

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/lingflow/lingflow/internal/persist"
	"github.com/lingflow/lingflow/internal/userconfig"
)

// receipts let uninstall restore a file byte for byte, if it is still as init left it.
type receipts struct {
	Format int                `json:"format"`
	Files  map[string]receipt `json:"files"`

	file string
}

type receipt struct {
	Before  string `json:"before"`
	After   string `json:"after"`
	Created bool   `json:"created,omitempty"`
}

const receiptsFormat = 1

func loadReceipts(root string) (receipts, error) {
	state, err := userconfig.StateDir()
	sum := sha256.Sum256([]byte(root))
	r := receipts{receiptsFormat, map[string]receipt{}, filepath.Join(state, "setup", fmt.Sprintf("%x.json", sum[:12]))}
	if err != nil {
		return r, err
	}
	if err := persist.Read(r.file, receiptsFormat, &r); errors.Is(err, persist.ErrNewer) {
		return r, err
	}
	return r, nil // without receipts, lingflow's entries are found by their text
}

// note records a change of init. After an earlier init, what came before that one is kept.
func (r receipts) note(change Change) {
	old, untouched := r.take(change)
	if !untouched {
		old = receipt{Before: change.Before, Created: change.Action == actionCreate}
	}
	if untouched || !strings.Contains(change.Before, onPath) { // or else what came before holds an earlier init
		old.After = change.After
		r.Files[change.Path] = old
	}
}

// take removes a file's receipt, and says whether the file is still as init left it.
func (r receipts) take(change Change) (old receipt, untouched bool) {
	old, known := r.Files[change.Path]
	delete(r.Files, change.Path)
	return old, known && old.After == change.Before
}

func (r receipts) save() error {
	if len(r.Files) == 0 {
		return os.RemoveAll(r.file)
	}
	return persist.Write(r.file, r)
}
