package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/lingflow/lingflow/internal/compress"
	"github.com/lingflow/lingflow/internal/persist"
)

// entry is one line of the ledger. It holds counts, and nothing of the text.
type entry struct {
	Version int    `json:"version"`
	Event   string `json:"event"`
	Before  int    `json:"before"`
	After   int    `json:"after"`
}

const (
	ledgerVersion = 1

	shrinking  = "shrink"
	expansion  = "expand"
	compaction = "compact"
)

// Savings are the ledger's totals.
type Savings struct {
	Outputs     Tally `json:"outputs"`
	Compactions Tally `json:"compactions"`
	// Expansions has the tokens that were given back.
	Expansions Tally `json:"expansions"`
	Net        int   `json:"net_tokens"`
}

// Tally is how often something happened, and how many tokens it moved.
type Tally struct {
	Count  int `json:"count"`
	Tokens int `json:"tokens"`
}

// RecordCompaction adds a pruned history to the savings.
func (s *Store) RecordCompaction(result compress.Result) error {
	return s.record(compaction, result.Before, result.After)
}

func (s *Store) ledger() string { return filepath.Join(s.dir, "ledger.jsonl") }

// record appends in one write, which does not interleave with another process's.
func (s *Store) record(event string, before, after int) error {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(s.ledger(), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(entry{ledgerVersion, event, before, after}), file.Close())
}

// Savings adds up the ledger.
func (s *Store) Savings() (Savings, error) {
	s.sweep()
	var savings Savings
	raw, err := os.ReadFile(s.ledger())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return savings, err
	}
	tallies := map[string]*Tally{shrinking: &savings.Outputs, compaction: &savings.Compactions, expansion: &savings.Expansions}
	for line := range bytes.Lines(raw) {
		var e entry
		_ = json.Unmarshal(line, &e) // a line that a crash cut short has no event
		if e.Version > ledgerVersion {
			return Savings{}, persist.Newer(s.ledger(), e.Version)
		}
		if tally := tallies[e.Event]; tally != nil {
			tally.Count++
			tally.Tokens += max(e.Before-e.After, e.After-e.Before)
			savings.Net += e.Before - e.After
		}
	}
	return savings, nil
}
