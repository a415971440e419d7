package flow_test

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/check/checktest"
	"github.com/lingflow/lingflow/internal/flow"
	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
)

func engineOf(t testing.TB, pass *check.Pass) *flow.Engine {
	t.Helper()
	engine, err := flow.New(pass.Project, pass.Policy)
	if err != nil {
		t.Fatal(err)
	}
	return engine
}

func analyse(t testing.TB, file string, files map[string]string) flow.Result {
	t.Helper()
	pass := checktest.NewPass(t, files)
	return engineOf(t, pass).Analyse(pass.Project.Source(file).IR())
}

const imports = "import os, shlex\nfrom flask import request\n"

func TestInventorySaysWhatReachesEachSink(t *testing.T) {
	result := analyse(t, "a.py", map[string]string{"a.py": imports + `def view():
    os.system("ls")
    os.system("ls " + shlex.quote(request.args["a"]))
    os.system(load_setting())
    os.system("ls " + request.args["a"])
`})
	var got []string
	for _, sink := range result.Sinks {
		got = append(got, fmt.Sprint(sink.Line, " ", sink.Name, " ", sink.Class, " ", sink.State))
	}
	want := []string{"4 os.system command constant", "5 os.system command sanitized", "6 os.system command unknown", "7 os.system command tainted"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPathRunsFromSourceToSinkAcrossFiles(t *testing.T) {
	result := analyse(t, "a.py", map[string]string{
		"a.py": imports + "from b import greet\ndef view():\n    name = request.args['s3cret']\n    greet(name)\n",
		"b.py": "import os\ndef greet(who):\n    line = 'echo ' + who\n    os.system(line)\n",
	})
	if len(result.Flows) != 1 {
		t.Fatalf("got %d flows", len(result.Flows))
	}
	var got []string
	for _, step := range result.Flows[0].Steps {
		got = append(got, fmt.Sprint(step.Path, ":", step.Line, " ", step.Note))
	}
	want := []string{"a.py:5 enters as request.args", "a.py:6 is passed to greet", "b.py:2 is held in who", "b.py:3 is held in line", "b.py:4 reaches os.system"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEachWayIntoASinkIsAFlowThatNamesItsQuery(t *testing.T) {
	result := analyse(t, "a.py", map[string]string{"a.py": imports + `def run(sql):
    db.execute(sql)
def find(name):
    run(f"SELECT * FROM goods WHERE name = {name}")
    query = "DELETE FROM goods WHERE name = " + name
    run(query)
def view():
    find(request.args["a"])
`})
	var got []string
	for _, f := range result.Flows {
		if f.Origin == model.Request {
			got = append(got, fmt.Sprint("built on ", f.Query.Line, ", run on ", f.Line))
		}
	}
	if want := []string{"built on 6, run on 4", "built on 7, run on 4"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestResultsDoNotDependOnOrder(t *testing.T) {
	for _, fixture := range []string{"python_engine", "python_web", "python_decorators", "memory", "go", "java", "javascript", "javascript_middleware"} {
		files := checktest.Load(t, "../check/security/testdata/flows/"+fixture+".txtar")
		shared := checktest.NewPass(t, files)
		engine := engineOf(t, shared)
		var group sync.WaitGroup
		for path := range maps.Keys(files) {
			if file := shared.Project.Source(path).IR(); file != nil {
				alone := analyse(t, path, files)
				group.Go(func() {
					if !reflect.DeepEqual(alone, engine.Analyse(file)) {
						t.Errorf("%s: %s differs when other files are analysed too", fixture, path)
					}
				})
			}
		}
		group.Wait()
	}
}

// FuzzAnalyse holds that no text, however broken, makes the engine panic.
func FuzzAnalyse(f *testing.F) {
	for _, fixture := range []string{"python_engine", "python_web", "python_decorators", "python_entries", "python_pages", "go", "java", "javascript", "javascript_middleware"} {
		for path, text := range checktest.Load(f, "../check/security/testdata/flows/"+fixture+".txtar") {
			f.Add(path, text)
		}
	}
	f.Fuzz(func(t *testing.T, path, text string) {
		path = "a" + path[max(0, strings.LastIndexByte(path, '.')):]
		if slices.Contains([]string{"a.py", "a.go", "a.java", "a.js", "a.jsx", "a.ts"}, path) {
			analyse(t, path, map[string]string{path: text})
		}
	})
}

// unlisted is a tree that fails a test if it is listed.
type unlisted struct {
	repo.Tree
	t *testing.T
}

func (u unlisted) List() ([]string, error) {
	u.t.Error("a partial project was listed")
	return u.Tree.List()
}

func TestAPartialProjectIsFollowedWithoutListing(t *testing.T) {
	files := checktest.Load(t, "../check/security/testdata/flows/frameworks.txtar")
	for from, into := range map[string]string{"api.py": "services/reports.py", "main.go": "jobs/jobs.go"} {
		pass := checktest.NewPass(t, files)
		pass.Project = project.New(unlisted{repo.Memory(files), t})
		pass.Project.Partial = true
		flows := engineOf(t, pass).Analyse(pass.Project.Source(from).IR()).Flows
		if !slices.ContainsFunc(flows, func(f flow.Flow) bool { return f.Path == into }) {
			t.Errorf("no flow from %s into %s", from, into)
		}
	}
}
