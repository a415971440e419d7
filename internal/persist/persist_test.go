package persist_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/lingflow/lingflow/internal/persist"
)

func TestRead(t *testing.T) {
	file := filepath.Join(t.TempDir(), "new", "stored.json")
	if err := persist.Read(file, 2, new(any)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
	for content, want := range map[string]error{
		`{"format": 1, "name": "a"}`: nil,
		`{"name": "a", "format": 2}`: nil,
		`{"name": [], "format": 3}`:  persist.ErrNewer,
		`{"format": 1, "name": []}`:  persist.ErrDamaged,
		`{"format": 1, "na`:          persist.ErrDamaged,
		`{"name": "a"}`:              persist.ErrDamaged,
		``:                           persist.ErrDamaged,
	} {
		if err := persist.WriteFile(file, []byte(content)); err != nil {
			t.Fatal(err)
		}
		var out struct{ Name string }
		if err := persist.Read(file, 2, &out); !errors.Is(err, want) || (err == nil && out.Name != "a") {
			t.Errorf("%s: got %+v, %v; want %v", content, out, err, want)
		}
	}
}

func TestLockWaitsForItsHolder(t *testing.T) {
	file := filepath.Join(t.TempDir(), "new", "lock")
	first, err := persist.Lock(t.Context(), file, 0)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := persist.Lock(t.Context(), file, 0); !errors.Is(err, persist.ErrLocked) {
		t.Errorf("a held lock gives %v", err)
	}
	time.AfterFunc(20*time.Millisecond, func() { first.Close() })
	second, err := persist.Lock(t.Context(), file, time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	second.Close()
}

func TestTheFirstToCreateAFileStands(t *testing.T) {
	file := filepath.Join(t.TempDir(), "new", "decision")
	first, second := persist.CreateSynced(file, []byte("yes")), persist.CreateSynced(file, []byte("no"))
	if content, _ := os.ReadFile(file); first != nil || !errors.Is(second, fs.ErrExist) || string(content) != "yes" {
		t.Errorf("got %v, %v and %q", first, second, content)
	}
}

func TestLockedSeesOnlyALiveHolder(t *testing.T) {
	file := filepath.Join(t.TempDir(), "lock")
	before := persist.Locked(file)
	lock, err := persist.Lock(t.Context(), file, 0)
	if err != nil {
		t.Fatal(err)
	}
	during := persist.Locked(file)
	lock.Close()
	if after := persist.Locked(file); before || !during || after {
		t.Errorf("got %v, %v, %v", before, during, after)
	}
}
