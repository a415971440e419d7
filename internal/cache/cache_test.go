package cache

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lingflow/lingflow/internal/testenv"
)

func TestTrimKeepsTheNewestThatFit(t *testing.T) {
	dir := t.TempDir()
	for name, age := range map[string]time.Duration{"new": 0, "recent": time.Hour, "surplus": 2 * time.Hour, ".draft-1": maxAge + time.Hour} {
		file, written := filepath.Join(dir, name), time.Now().Add(-age)
		if os.WriteFile(file, make([]byte, 10), 0o600) != nil || os.Chtimes(file, written, written) != nil {
			t.Fatal("cannot write", file)
		}
	}
	for _, step := range []struct {
		size int64
		want []string
	}{{100, []string{"new", "recent", "surplus"}}, {25, []string{"new", "recent"}}, {1, []string{"new"}}} {
		trim(dir, step.size)
		var left []string
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			left = append(left, entry.Name())
		}
		if !slices.Equal(left, step.want) {
			t.Errorf("within %d bytes: got %q, want %q", step.size, left, step.want)
		}
	}
}

func TestAPackOfAnotherBuildIsEmpty(t *testing.T) {
	file := filepath.Join(t.TempDir(), "pack")
	Entry{file, "one"}.Pack().Replace(func(yield func(Key, []byte) bool) {
		yield(Key{2}, []byte("second"))
		yield(Key{1}, []byte("first"))
	})
	for build, want := range map[string]string{"one": "firstsecond", "other": ""} {
		pack := Entry{file, build}.Pack()
		if got := string(slices.Concat(pack.Get(Key{1}), pack.Get(Key{2}), pack.Get(Key{3}))); got != want {
			t.Errorf("build %s: got %q, want %q", build, got, want)
		}
		pack.Close()
	}
}

func TestAnEntryIsReadBackUnlessItIsDamaged(t *testing.T) {
	testenv.Isolate(t)
	entry, long := Open("topic", "a", "b"), strings.Repeat("密", 1<<16)
	entry.Write(func(w *Writer) {
		w.Raw([]byte(long))
		WriteList(w, []int{-1, 1 << 40}, (*Writer).Int)
		w.Bool(true)
	})
	if r := entry.Read(); r == nil || r.String() != long || !slices.Equal(ReadList(r, (*Reader).Int), []int{-1, 1 << 40}) || !r.Bool() || r.More() {
		t.Error("it does not hold what was written")
	}
	if Open("topic", "ab").Read() != nil || (Entry{entry.file, "another build"}).Read() != nil {
		t.Error("another key or build reads it")
	}
	if err := os.Truncate(entry.file, 1000); err != nil || entry.Read() != nil {
		t.Errorf("a part of it is read (%v)", err)
	}
}

func TestAnUpgradeLeavesARunningProgramItsOwnBuild(t *testing.T) {
	testenv.Isolate(t)
	before := Open("topic").build
	program, _ := os.Executable()
	if err := os.Chtimes(program, time.Time{}, time.Now().Add(time.Second)); err != nil {
		t.Fatal(err)
	}
	if after := Open("topic").build; after != before || after == identifyBuild() {
		t.Errorf("it was %s, and is %s", before, after)
	}
}
