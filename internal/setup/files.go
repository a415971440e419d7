package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/lingflow/lingflow/internal/persist"
	"github.com/lingflow/lingflow/internal/repo"
)

// newChange reads a part's file. A repository's links are followed only within it.
func newChange(checkout *repo.Checkout, p part) (Change, error) {
	path, inside := checkout.Rel(p.file)
	change := Change{Path: path, Action: actionCreate, Commit: !p.local && checkout.Git != nil, file: filepath.Join(checkout.Root, path), mode: 0o644}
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
	change.Action, change.Before, change.mode = actionEdit, string(raw), info.Mode().Perm()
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
	if c.Action == actionDelete {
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

// editText makes a change, and hides a byte-order mark and CRLF line ends from it.
func editText(text string, change func(string) (string, error)) (string, error) {
	body := strings.TrimPrefix(text, "\ufeff")
	mark := text[:len(text)-len(body)]
	lines := strings.Count(body, "\n")
	crlf := lines > 0 && strings.Count(body, "\r\n") == lines
	if crlf {
		body = strings.ReplaceAll(body, "\r\n", "\n")
	}
	body, err := change(body)
	if err != nil || body == "" {
		return "", err
	}
	if crlf {
		body = strings.ReplaceAll(body, "\n", "\r\n")
	}
	return mark + body, nil
}
