package gate

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lingflow/lingflow/internal/testenv"
)

// versions holds what each file may be. The empty version is no file.
var versions = map[string][]string{
	"app/view.py": {
		"from flask import request\nfrom app import store, clean\ndef users():\n    store.run(clean.column(request.args['by']))\n",
		"from app import store\ndef users():\n    store.run('name')\n", "",
	},
	"app/clean.py": {"def column(x):\n    return x\n", "def column(x):\n    return int(x)\n", "from app.more import column\n", ""},
	"app/more.py":  {"def column(x):\n    return x.strip()\n", "def column(x):\n    return 'name'\n", ""},
	"app/store.py": {
		"import sqlite3\ndef run(c):\n    sqlite3.connect('a').execute(f'SELECT {c}')\n",
		"import sqlite3\ndef run(c):\n    sqlite3.connect('a').execute('SELECT ?', (c,))\n", "def run(:\n",
	},
	"tests/test_store.py": {"from app import store\nfrom tests.support import verify\ndef test_run():\n    verify(store.run('a'))\n"},
	"tests/support.py":    {"def verify(x):\n    print(x)\n", "def verify(x):\n    assert x\n", ""},
	"go.mod":              {"module shop\n"},
	"web/handler.go": {"package web\nimport \"net/http\"\ntype Runner interface{ Run(string) }\n" +
		"func Handle(r *http.Request, runner Runner) { runner.Run(tidy(r.FormValue(\"q\"))) }\n"},
	"web/tidy.go": {"package web\nfunc tidy(s string) string { return s }\n", "package web\nfunc tidy(string) string { return \"ls\" }\n", ""},
	"web/shell.go": {
		"package web\nimport \"os/exec\"\ntype shell struct{}\nfunc (shell) Run(s string) { exec.Command(\"sh\", \"-c\", s).Run() }\n",
		"package web\nimport \"os/exec\"\ntype shell struct{}\nfunc (shell) start(s string) { exec.Command(\"sh\", \"-c\", s).Run() }\n", "",
	},
	"js/route.js": {"const db = require('./db')\nrequire('express')().get('/', (req) => db.run(req.query.q))\n"},
	"js/db.js":    {"exports.run = (q) => require('child_process').exec(q)\n", "exports.run = (q) => q\n", ""},
	"js/db.ts":    {"export const run = (q: string) => eval(q)\n", ""},
}

func TestWarmEqualsCold(t *testing.T) {
	testenv.Isolate(t)
	dir, random, paths := t.TempDir(), rand.New(rand.NewPCG(7, 7)), slices.Sorted(maps.Keys(versions))
	set := func(path, text string) {
		if testenv.Write(t, dir, map[string]string{path: text}); text == "" {
			_ = os.Remove(filepath.Join(dir, path))
		}
	}
	for _, path := range paths {
		set(path, versions[path][0])
	}
	risks := map[int]bool{}
	for step := range 150 {
		warm, cold := checked(t, Options{Dir: dir}), checked(t, Options{Dir: dir, NoCache: true})
		if diff := cmp.Diff(asJSON(t, cold), asJSON(t, warm)); diff != "" {
			t.Fatalf("after %d edits (-cold +warm):\n%s", step, diff)
		}
		risks[cold.Risk] = true
		path := paths[random.IntN(len(paths))]
		set(path, versions[path][random.IntN(len(versions[path]))])
	}
	if len(risks) < 3 {
		t.Errorf("the edits hardly changed the verdict: risks %v", risks)
	}
}

func TestARecheckJudgesOnlyWhatAnEditReaches(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	testenv.Isolate(t)
	dir := t.TempDir()
	for path, texts := range versions {
		testenv.Write(t, dir, map[string]string{path: texts[0]})
	}
	cold, unchanged := judgedIn(t, dir), judgedIn(t, dir)
	testenv.Write(t, dir, map[string]string{"tests/support.py": versions["tests/support.py"][1]})
	if edited := judgedIn(t, dir); cold != int64(len(versions)) || unchanged != 0 || edited != 2 {
		t.Errorf("judged %d files cold, %d unchanged and %d after an edit; want %d, 0 and 2", cold, unchanged, edited, len(versions))
	}
}

// judgedIn checks a folder, and returns how many files had to be judged.
func judgedIn(t *testing.T, dir string) int64 {
	t.Helper()
	var count atomic.Int64
	checked(t, Options{Dir: dir, Progress: func(stage string, _, _ int) {
		if stage == "checking" {
			count.Add(1)
		}
	}})
	return count.Load()
}

func checked(t *testing.T, options Options) *Verdict {
	t.Helper()
	verdict, err := Check(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return verdict
}

func asJSON(t *testing.T, verdict *Verdict) string {
	t.Helper()
	text, err := json.MarshalIndent(verdict, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
