package journal_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/journal"
)

func entries(keys ...string) []journal.Entry {
	var all []journal.Entry
	for _, key := range keys {
		all = append(all, journal.Entry{Key: key, Kind: "step", Actor: "lingflow", Summary: "<" + key + "> 批准", Data: json.RawMessage(`{"a": "<b>"}`)})
	}
	return all
}

func TestAppendIsIdempotentAndSurvivesATornLine(t *testing.T) {
	file := journal.File(filepath.Join(t.TempDir(), "journal.jsonl"))
	head, err := file.Append(journal.Head{}, entries("a", "b")...)
	if err != nil {
		t.Fatal(err)
	}
	whole, _ := os.ReadFile(string(file))
	if err := os.WriteFile(string(file), append(whole, `{"format":1,"seq`...), 0o600); err != nil {
		t.Fatal(err)
	}
	if head, err = file.Append(head, entries("b", "c", "c")...); err != nil {
		t.Fatal(err)
	}
	got, err := file.Read()
	if err = errors.Join(err, journal.Verify(got, head)); err != nil || len(got) != 3 || got[2].Key != "c" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestTextThatIsNotUTF8LeavesTheChainWhole(t *testing.T) {
	file := journal.File(filepath.Join(t.TempDir(), "journal.jsonl"))
	const gbk = "\xc5\xfa\xd7\xbc"
	entry := journal.Entry{Key: gbk, Actor: gbk, Summary: gbk}
	head, err := file.Append(journal.Head{}, entry)
	if err == nil {
		head, err = file.Append(head, entry, journal.Entry{Key: "next"})
	}
	if err != nil || head.Sequence != 2 {
		t.Errorf("got %v, %v", head, err)
	}
}

func TestVerifyFindsEachKindOfChange(t *testing.T) {
	written := journal.Extend(nil, entries("a", "b", "c")...)
	edited := slices.Clone(written)
	edited[1].Actor = "someone"
	for name, test := range map[string]struct {
		entries []journal.Entry
		at      int
	}{
		"edited":    {edited, 2},
		"removed":   {[]journal.Entry{written[0], written[2]}, 2},
		"reordered": {[]journal.Entry{written[1], written[0], written[2]}, 1},
		"cut off":   {written[:2], 3},
		"rewritten": {journal.Extend(nil, entries("a", "x", "c")...), 3},
	} {
		if broken, ok := errors.AsType[*journal.BrokenError](journal.Verify(test.entries, journal.HeadOf(written))); !ok || broken.Sequence != test.at {
			t.Errorf("%s: got %v, want a break at %d", name, broken, test.at)
		}
	}
}

func TestStoredFormats(t *testing.T) {
	got, err := journal.File("testdata/format-1.jsonl").Read()
	if err = errors.Join(err, journal.Verify(got, journal.Head{Sequence: len(got), Hash: journal.HeadOf(got).Hash})); err != nil || len(got) < 2 {
		t.Errorf("got %d entries, %v", len(got), err)
	}
	const newer = `{"format":2}` + "\n"
	file := filepath.Join(t.TempDir(), "journal.jsonl")
	if err := os.WriteFile(file, []byte(newer), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err = journal.File(file).Append(journal.Head{}, entries("a")...)
	if after, _ := os.ReadFile(file); err == nil || !strings.Contains(err.Error(), "newer lingflow") || string(after) != newer {
		t.Errorf("got %v, and the file is %q", err, after)
	}
}
