package setup

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/lingflow/lingflow/internal/persist"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/userconfig"
)

// read starts a change. A repository's links are followed only within it.
func read(checkout *repo.Checkout, p part) (Change, error) {
	path, inside := checkout.Rel(p.file)
	change := Change{Path: path, Action: create, Commit: !p.local && checkout.Git != nil, file: filepath.Join(checkout.Root, path), mode: 0o644}
	switch {
	case !inside && !p.local:
		return change, fmt.Errorf("%s is a link that leads out of the project, so lingflow will not edit it", p.file)
	case !inside:
		change.Path = change.file
	}
	if p.executable {
		change.mode = 0o755
	}
	info, err := os.Lstat(change.file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return change, nil
	case err != nil:
		return change, err
	case !info.Mode().IsRegular() || info.Size() > repo.MaxFileSize:
		return change, fmt.Errorf("%s is a folder, a pipe, a broken link or far too large", change.Path)
	}
	raw, err := os.ReadFile(change.file)
	if err == nil && !utf8.Valid(raw) {
		err = fmt.Errorf("%s is not UTF-8 text; save it as that", change.Path)
	}
	change.Action, change.Before, change.mode = edit, string(raw), info.Mode().Perm()
	return change, err
}

// Apply writes the plan, unless a file has changed since it was made.
func (p *Plan) Apply() error {
	for _, change := range p.Changes {
		if now, _ := os.ReadFile(change.file); string(now) != change.Before { // a missing file is ""
			return fmt.Errorf("%s has changed since the preview, so nothing was written; run this again", change.Path)
		}
	}
	if err := p.receipts.save(); err != nil {
		return err
	}
	for _, change := range p.Changes {
		if err := change.apply(p.Root); err != nil {
			return err
		}
	}
	return nil
}

func (c Change) apply(root string) error {
	if c.Action == remove {
		defer removeEmpty(root, filepath.Dir(c.file))
		return os.Remove(c.file)
	}
	if err := os.MkdirAll(filepath.Dir(c.file), 0o755); err != nil {
		return err
	}
	if err := persist.WriteFile(c.file, []byte(c.After)); err != nil {
		return err
	}
	return os.Chmod(c.file, c.mode)
}

// removeEmpty removes a folder and its parents within the project, for as long as they are empty.
func removeEmpty(root, folder string) {
	for strings.HasPrefix(folder, root+string(filepath.Separator)) && os.Remove(folder) == nil {
		folder = filepath.Dir(folder)
	}
}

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

func (r receipts) note(change Change) {
	old, untouched := r.take(change)
	if !untouched {
		old = receipt{Before: change.Before, Created: change.Action == create}
	}
	if untouched || !strings.Contains(change.Before, onPath) { // or else what came before holds an earlier init
		old.After = change.After
		r.Files[change.Path] = old
	}
}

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
