package persist_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/lingflow/lingflow/internal/persist"
)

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
