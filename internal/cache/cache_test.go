package cache

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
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
