package store

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func shrunkLog(t *testing.T) (s *Store, id, log string) {
	t.Helper()
	for line := 1; line <= 900; line++ {
		log += fmt.Sprintf("building target %d\n", line)
	}
	s = &Store{filepath.Join(t.TempDir(), "context")}
	text, shrunk, err := s.Shrink("make", log)
	if err != nil || !shrunk {
		t.Fatal(shrunk, err)
	}
	return s, text[len(text)-idLength-2 : len(text)-2], log
}

func TestExpansionsGiveTheOriginalAndCountAgainstSavings(t *testing.T) {
	s, id, log := shrunkLog(t)
	if savings, _ := s.Savings(); savings.Net <= 0 {
		t.Errorf("%+v", savings)
	}
	for selection, want := range map[Selection]string{
		{}: log, {From: 5, To: 5}: "building target 5\n", {Match: "TARGET 777"}: "777:building target 777\n",
	} {
		if got, err := s.Expand(id, selection); err != nil || got != want {
			t.Errorf("%+v: %.80q, %v", selection, got, err)
		}
	}
	if savings, _ := s.Savings(); savings.Net >= 0 || savings.Expansions.Count != 3 {
		t.Errorf("%+v", savings)
	}
}

func TestOriginalsArePrivateAndExpire(t *testing.T) {
	s, id, _ := shrunkLog(t)
	file := filepath.Join(s.originals(), id)
	for _, path := range []string{s.dir, file, s.ledger()} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is not private: %v", path, err)
		}
	}
	if _, err := s.Expand("../ledger.", Selection{}); err == nil || !strings.Contains(err.Error(), "not an id") {
		t.Errorf("a path passed for an id: %v", err)
	}
	old := time.Now().Add(-lifetime - time.Minute)
	if err := os.Chtimes(file, old, old); err != nil {
		t.Fatal(err)
	}
	_, err := s.Expand(id, Selection{})
	if _, gone := os.Stat(file); err == nil || !strings.Contains(err.Error(), "expire") || gone == nil {
		t.Errorf("an expired original is still there: %v", err)
	}
}

func TestLedgerFormat(t *testing.T) {
	if savings, err := (&Store{"testdata"}).Savings(); err != nil || savings.Net != 5750 {
		t.Errorf("%+v, %v", savings, err)
	}
	s := &Store{t.TempDir()}
	if err := os.WriteFile(s.ledger(), []byte(`{"version":2}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Savings(); err == nil {
		t.Error("a newer format was read")
	}
}
