// Package store keeps the originals of shrunk output, private to the user and for
// a limited time, and a ledger of the tokens that were really saved.
package store

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/compress"
	"github.com/lingflow/lingflow/internal/tokens"
	"github.com/lingflow/lingflow/internal/userconfig"
)

// lifetime is how long an original can be expanded.
const lifetime = 48 * time.Hour

const (
	idLength   = 10
	idAlphabet = "abcdefghijklmnopqrstuvwxyz234567"
	pageBytes  = 40_000 // keeps an expansion well under a host's cap on a tool's result
)

// Store is a folder that only its owner can read. Processes may share it.
type Store struct{ dir string }

// Open returns the user's store.
func Open() (*Store, error) {
	state, err := userconfig.StateDir()
	return &Store{filepath.Join(state, "context")}, err
}

// Shrink is [compress.ShrinkOutput], with the original kept and a last line that
// says how to get it. Output that is not shrunk, or cannot be kept, comes back as it is.
func (s *Store) Shrink(command, output string) (text string, shrunk bool, err error) {
	text, shrunk = compress.ShrinkOutput(command, output)
	if !shrunk {
		return output, false, nil
	}
	id := strings.ToLower(rand.Text()[:idLength])
	if err := os.MkdirAll(s.originals(), 0o700); err != nil {
		return output, false, err
	}
	s.sweep()
	if err := os.WriteFile(filepath.Join(s.originals(), id), []byte(output), 0o600); err != nil {
		return output, false, err
	}
	text += fmt.Sprintf("[Shrunk by lingflow. For the rest, call expand_output with id %s, or run: lingflow context expand %s]\n", id, id)
	if err := s.record(shrinking, tokens.Count(output), tokens.Count(text)); err != nil {
		return output, false, err
	}
	return text, true, nil
}

// Selection chooses lines of an original. The zero value is all of it.
type Selection struct {
	From, To int    // line numbers from 1, both included; 0 is open
	Match    string // only lines that hold this text, in any case, with their numbers
}

// Expand returns lines of an original, a page at most, and counts them against the savings.
func (s *Store) Expand(id string, selection Selection) (string, error) {
	if len(id) != idLength || strings.Trim(id, idAlphabet) != "" {
		return "", fmt.Errorf("%q is not an id of shrunk output: one has %d letters and digits", id, idLength)
	}
	s.sweep()
	original, err := os.ReadFile(filepath.Join(s.originals(), id))
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("no output has the id %s: originals expire after %.0f hours, so run the command again", id, lifetime.Hours())
	} else if err != nil {
		return "", err
	}
	text := selection.from(string(original))
	return text, s.record(expansion, 0, tokens.Count(text))
}

func (selection Selection) from(original string) string {
	var page strings.Builder
	number, match := 0, strings.ToLower(selection.Match)
	for line := range strings.Lines(original) {
		number++
		if number < selection.From || selection.To > 0 && number > selection.To || !strings.Contains(strings.ToLower(line), match) {
			continue
		}
		if page.Len() > 0 && page.Len()+len(line) > pageBytes {
			return page.String() + fmt.Sprintf("[There is more: expand again from line %d.]\n", number)
		}
		if match != "" {
			fmt.Fprintf(&page, "%d:", number)
		}
		page.WriteString(line)
	}
	if page.Len() == 0 {
		return fmt.Sprintf("[None of the %d lines is selected.]\n", number)
	}
	return page.String()
}

func (s *Store) originals() string { return filepath.Join(s.dir, "originals") }

// sweep deletes what has expired. Another process may be doing the same.
func (s *Store) sweep() {
	entries, _ := os.ReadDir(s.originals())
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > lifetime {
			_ = os.Remove(filepath.Join(s.originals(), entry.Name()))
		}
	}
}
