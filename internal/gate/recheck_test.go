package gate

import (
	"flag"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/lingflow/lingflow/internal/check/checktest"
	"github.com/lingflow/lingflow/internal/testenv"
)

var editCount = flag.Int("edits", 30, "how many random edits each fixture gets")

// rewrite changes a folder from one set of files to another, and touches no other file.
func rewrite(t *testing.T, dir string, before, after map[string]string) {
	t.Helper()
	for path := range before {
		if _, kept := after[path]; !kept {
			if err := os.Remove(filepath.Join(dir, path)); err != nil {
				t.Fatal(err)
			}
		}
	}
	for path, text := range after {
		if old, existed := before[path]; !existed || old != text {
			testenv.Write(t, dir, map[string]string{path: text})
		}
	}
}

func wantWarmToEqualCold(t *testing.T, options Options, context func() string) {
	t.Helper()
	warm := asJSON(t, checked(t, options))
	options.NoCache = true
	if cold := asJSON(t, checked(t, options)); cold != warm {
		t.Fatalf("-cold +warm:\n%s\nafter:\n%s", cmp.Diff(cold, warm), context())
	}
}

func TestRandomEditsGiveWhatAColdRunDoes(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // or one file's reads would hide what another's lack
	for _, fixture := range []string{"testdata/recheck.txtar", "testdata/shipped.txtar", "../check/security/testdata/flows/frameworks.txtar"} {
		t.Run(filepath.Base(fixture), func(t *testing.T) {
			testenv.Isolate(t)
			dir, random, first := t.TempDir(), rand.New(rand.NewPCG(3, 4)), checktest.Load(t, fixture)
			var files map[string]string
			for step := range *editCount {
				edited := first
				if step%6 != 0 {
					edited = checktest.Edit(random, files)
				}
				rewrite(t, dir, files, edited)
				wantWarmToEqualCold(t, Options{Dir: dir}, func() string { return cmp.Diff(files, edited) })
				files = edited
			}
		})
	}
}

const (
	safeView  = "import os\nfrom flask import request\ndef view():\n    os.system(f'kill {int(request.args[0])}')\n"
	settledIn = 120 * time.Millisecond
)

func TestAnEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	testenv.Isolate(t)
	dir, past := t.TempDir(), time.Now().Add(-time.Hour)
	for _, step := range []struct {
		text string
		want Decision
	}{{safeView, Approve}, {strings.Replace(safeView, "int(", "str(", 1), Reject}, {safeView, Approve}} {
		testenv.Write(t, dir, map[string]string{"view.py": step.text})
		if err := os.Chtimes(filepath.Join(dir, "view.py"), past, past); err != nil {
			t.Fatal(err)
		}
		time.Sleep(settledIn)
		if got := checked(t, Options{Dir: dir}).Decision; got != step.want {
			t.Fatalf("got %s, want %s", got, step.want)
		}
	}
}

func TestADamagedCacheCostsOnlyTime(t *testing.T) {
	testenv.Isolate(t)
	dir, caches, random := t.TempDir(), t.TempDir(), rand.New(rand.NewPCG(5, 6))
	t.Setenv("XDG_CACHE_HOME", caches)
	files := checktest.Load(t, "testdata/recheck.txtar")
	testenv.Write(t, dir, files)
	checked(t, Options{Dir: dir})
	for step := range 12 {
		err := filepath.WalkDir(caches, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || random.IntN(3) == 0 {
				return err
			}
			raw, _ := os.ReadFile(path) // an empty one is damage too
			if raw = append(raw, 0); step%2 == 0 {
				raw[random.IntN(len(raw))] ^= 0x10
				return os.WriteFile(path, raw[:len(raw)-1], 0o600)
			}
			return os.WriteFile(path, raw[:random.IntN(len(raw))], 0o600)
		})
		if err != nil {
			t.Fatal(err)
		}
		wantWarmToEqualCold(t, Options{Dir: dir}, func() string { return "damage" })
	}
}

func TestAnEditIsJudgedOnlyWhereItMatters(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	testenv.Isolate(t)
	dir, files := t.TempDir(), checktest.Load(t, "testdata/recheck.txtar")
	testenv.Write(t, dir, files)
	judgedIn(t, dir)
	for _, edit := range []struct {
		path, old, new string
		want           int64
	}{
		{"app/clean.py", "return 1", "return 2", 2}, // with the file whose finding has a line here,
		{"app/clean.py", "def idle()", "import re\ndef added():\n    pass\ndef idle(n)", 2},
		{"app/clean.py", "return x.strip()", "return x.lower()", 3},
		{"text/text.go", "func Idle()", "func added() {}\nfunc Idle(n int)", 2},
		{"text/text.go", "TrimSpace", "ToLower", 3},
		{"js/text.ts", "export function idle()", "function added() {}\nexport function idle(n)", 2},
		{"js/text.ts", "trim", "toLowerCase", 3},
		{"src/util/Text.java", "void idle()", "void added() {}\n void idle(int n)", 2},
		{"src/util/Text.java", "trim", "toLowerCase", 3},
	} {
		files[edit.path] = strings.Replace(files[edit.path], edit.old, edit.new, 1)
		testenv.Write(t, dir, map[string]string{edit.path: files[edit.path]})
		if got := judgedIn(t, dir); got != edit.want {
			t.Errorf("%s, %q: judged %d files, want %d", edit.path, edit.new, got, edit.want)
		}
	}
}
