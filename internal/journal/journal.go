// Package journal is an append-only record in which each entry holds the hash of
// the one before, so that an edit, a removal or a change of order shows.
//
// [Extend] and [Verify] work on entries, wherever they are stored. A [File] keeps them on disk.
package journal

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// Format is the version of the entries that this release writes.
const Format = 1

// Entry is one event.
type Entry struct {
	Format   int `json:"format"`
	Sequence int `json:"sequence"`
	// Key makes appending idempotent: a journal takes each key once.
	Key     string    `json:"key"`
	Time    time.Time `json:"time"`
	Kind    string    `json:"kind"`
	Actor   string    `json:"actor"`
	Summary string    `json:"summary"`
	// Data is the event in full.
	Data     json.RawMessage `json:"data,omitempty"`
	Previous string          `json:"previous"`
	Hash     string          `json:"hash"`
}

// Head names the last entry. Kept apart from the journal, it shows a cut-off end.
type Head struct {
	Sequence int    `json:"sequence"`
	Hash     string `json:"hash"`
}

// HeadOf returns the head of a journal.
func HeadOf(entries []Entry) Head {
	if len(entries) == 0 {
		return Head{}
	}
	last := entries[len(entries)-1]
	return Head{last.Sequence, last.Hash}
}

// Extend returns entries followed by those of more whose keys are new, chained.
func Extend(entries []Entry, more ...Entry) []Entry {
	known := make(map[string]bool, len(entries))
	for _, entry := range entries {
		known[entry.Key] = true
	}
	for _, entry := range more {
		entry.mendText()
		if known[entry.Key] {
			continue
		}
		known[entry.Key] = true
		head := HeadOf(entries)
		entry.Format, entry.Sequence, entry.Previous, entry.Time = Format, head.Sequence+1, head.Hash, entry.Time.UTC()
		entry.Hash = entry.digest()
		entries = append(entries, entry)
	}
	return entries
}

// mendText replaces bytes that are not UTF-8. JSON cannot keep them, so the entry would be read back with another hash.
func (e *Entry) mendText() {
	for _, text := range []*string{&e.Key, &e.Kind, &e.Actor, &e.Summary} {
		*text = strings.ToValidUTF8(*text, "\uFFFD")
	}
}

func (e Entry) digest() string {
	e.Hash = ""
	encoded, _ := json.Marshal(e) // only Data can fail, and then no hash matches
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:])
}

// BrokenError is the first place at which a journal is not what was written.
type BrokenError struct {
	Sequence int
	Reason   string
}

func (e *BrokenError) Error() string {
	return fmt.Sprintf("the journal is broken at entry %d: %s", e.Sequence, e.Reason)
}

// Verify checks the chain, and that it passes through a head that it once had.
func Verify(entries []Entry, head Head) error {
	previous := ""
	for index, entry := range entries {
		switch sequence := index + 1; {
		case entry.Hash != entry.digest():
			return &BrokenError{sequence, "its content was changed"}
		case entry.Sequence != sequence || entry.Previous != previous:
			return &BrokenError{sequence, "it does not follow the entry before it"}
		case sequence == head.Sequence && entry.Hash != head.Hash:
			return &BrokenError{sequence, "the chain up to here was written anew"}
		}
		previous = entry.Hash
	}
	if len(entries) < head.Sequence {
		return &BrokenError{len(entries) + 1, fmt.Sprintf("it is missing, and there were %d entries", head.Sequence)}
	}
	return nil
}
