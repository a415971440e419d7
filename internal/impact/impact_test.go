package impact

import (
	"maps"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/testmodel"
)

type files = map[string]string

// edit is a replacement in one file.
type edit struct{ file, from, to string }

func analyse(t *testing.T, base files, e edit) (*Analysis, *project.Project) {
	t.Helper()
	if !strings.Contains(base[e.file], e.from) {
		t.Fatalf("%s has no %q", e.file, e.from)
	}
	edited := maps.Clone(base)
	edited[e.file] = strings.Replace(base[e.file], e.from, e.to, 1)
	after := project.New(repo.Memory(edited))
	return New(project.New(repo.Memory(base)), after, repo.Change{{Old: e.file, New: e.file}}), after
}

// wantConcerned compares, for each edit, the names of the tests in a file that concern it.
func wantConcerned(t *testing.T, base files, testFile string, want map[edit]string) {
	t.Helper()
	for e, names := range want {
		analysis, after := analyse(t, base, e)
		var got, reasons []string
		for _, test := range testmodel.TestsIn(after, testFile) {
			if reason := analysis.Concerns(test); reason != "" {
				got, reasons = append(got, test.Name), append(reasons, reason)
			}
		}
		if strings.Join(got, " ") != names {
			t.Errorf("%v concerns %q (%q), want %q", e, got, reasons, names)
		}
	}
}

const pricePy = "RATE = 2\n\ndef tax(total):\n    return total * RATE\n\ndef label(name):\n    return name\n"

func TestFlaskRequests(t *testing.T) {
	wantConcerned(t, files{"price.py": pricePy, "app.py": `import flask, price
app = flask.Flask(__name__)
@app.get("/orders/<int:id>/tax")
def order_tax(id): return str(price.tax(id))
@app.get("/orders")
def orders(): return price.label("all")
@app.get("/")
def home(): return "hello"
`, "test_app.py": `import flask, requests
SERVER = "http://localhost:8000"
def test_literal(client): client.get("/orders/7/tax?round=1")
def test_computed(client, order): client.get(f"/orders/{order.id}/tax")
def test_remote(): requests.get(SERVER + "/orders")
def test_named(client): client.get(flask.url_for("order_tax", id=1))
def test_home(client): client.get("/")
def test_file(): open("data/orders")
def test_elsewhere(): requests.get("https://example.com/orders")
`}, "test_app.py", map[edit]string{
		{"price.py", "= 2", "= 3"}:                        "test_literal test_computed test_named",
		{"price.py", "return name", "return name or '-'"}: "test_remote",
		{"price.py", "return name", "return name  # why"}: "",
		{"app.py", "hello", "hi"}:                         "test_home",
		{"app.py", `"/orders")`, `"/sales")`}:             "test_remote",
	})
}

func TestARouteWhosePrefixIsNotKnown(t *testing.T) {
	wantConcerned(t, files{
		"tags.py":      "import flask\napi = flask.Blueprint('tags', __name__)\n@api.get('/<id>')\ndef tag(id): return 'tag'\n",
		"auth.py":      "import flask\napi = flask.Blueprint('auth', __name__)\n@api.get('/login')\ndef login(): return 'form'\n",
		"test_site.py": "def test_tag(client): client.get('/api/tags/1')\ndef test_login(client): client.get('/login')\n",
	}, "test_site.py", map[edit]string{{"tags.py", "'tag'", "'label'"}: "test_tag"})
}

func TestDjangoRequests(t *testing.T) {
	wantConcerned(t, files{
		"views.py": "def total(request):\n    return 1\ndef about(request):\n    return 2\n",
		"urls.py":  "from django.urls import path\nimport views\nurlpatterns = [path('total/', views.total, name='sum'), path('about/', views.about)]\n",
		"tests.py": `from django.test import TestCase
from django.urls import reverse
class Pages(TestCase):
    def test_named(self): self.client.get(reverse("shop:sum"))
    def test_prefixed(self): self.client.get("/shop/about/")
`}, "tests.py", map[edit]string{{"views.py", "1", "3"}: "test_named", {"views.py", "2", "3"}: "test_prefixed"})
}

func TestExpressRequests(t *testing.T) {
	wantConcerned(t, files{"app.js": `const app = require('express')();
function signedIn(req, res, next) { next(); }
function list(req, res) { res.json([]); }
app.get('/notes', list);
app.get('/notes/:id', signedIn, (req, res) => res.send('one'));
`, "app.test.js": "const { test } = require('node:test');\n" +
		"test('all', () => fetch(`${process.env.URL}/notes`));\ntest('one', () => fetch(process.env.URL + '/notes/' + Date.now()));\n",
	}, "app.test.js", map[edit]string{
		{"app.js", "[]", "[1]"}: "all", {"app.js", "'one'", "'two'"}: "one", {"app.js", "next();", "res.end();"}: "one",
		{"app.js", "'/notes',", "'/memos',"}: "all",
	})
}

func TestPythonPrograms(t *testing.T) {
	wantConcerned(t, files{
		"shop/__init__.py": "", "shop/price.py": pricePy, "shop/mail.py": "SENDER = 'a'\n",
		"shop/__main__.py": "from shop import price\nprint(price.tax(1))\n", "tools/send.py": "import shop.mail\n",
		"tests/conftest.py": "import pytest, subprocess\n@pytest.fixture\ndef send(): return lambda: subprocess.run('python tools/send.py', shell=True)\n",
		"tests/test_cli.py": `import subprocess, sys
def test_module(): subprocess.check_output([sys.executable, "-m", "shop"])
def test_fixture(send): send()
def test_installed(): subprocess.run(["shop", "total"])
def test_git(): subprocess.run(["git", "fetch"], stdout=subprocess.PIPE)
`}, "tests/test_cli.py", map[edit]string{
		{"shop/price.py", "= 2", "= 3"}:        "test_module test_installed",
		{"shop/price.py", "= 2", "= 2  # why"}: "",
		{"shop/__main__.py", "(1)", "(2)"}:     "test_module test_installed",
		{"shop/mail.py", "'a'", "'b'"}:         "test_fixture test_installed",
	})
}

func TestNodePrograms(t *testing.T) {
	wantConcerned(t, files{
		"bin/cli.js": "require('../src/fee');", "bin/built.js": "require('../lib/all');", "src/fee.js": "exports.fee = 1;", "src/mail.js": "exports.to = 1;",
		"cli.test.js": `const { describe, it, before } = require('node:test');
const { execFile, spawn } = require('node:child_process');
const run = require('node:util').promisify(execFile);
it('source', () => run('node', [require('node:path').join(__dirname, 'bin', 'cli.js')]));
it('built', () => run('node', ['bin/built.js']));
it('plain', () => {});
describe('server', () => { before(() => spawn('npm', ['start'])); it('served', () => {}); });
`}, "cli.test.js", map[edit]string{{"src/fee.js", "1", "2"}: "source built served", {"src/mail.js", "1", "2"}: "built served"})
}

func TestCompiledPrograms(t *testing.T) {
	wantConcerned(t, files{
		"go.mod": "module shop\n", "main.go": "package main\nfunc main() { println(1) }\n",
		"main_test.go": `package main
import ("os/exec"; "testing")
func TestRun(t *testing.T) { exec.Command("go", "run", ".").Run() }
func TestGit(t *testing.T) { exec.Command("git", "fetch").Run() }
`}, "main_test.go", map[edit]string{{"main.go", "1", "2"}: "TestRun"})
	wantConcerned(t, files{
		"src/main/java/App.java": "class App { static int rate() { return 1; } }",
		"src/test/java/AppTest.java": `import org.junit.jupiter.api.Test;
class AppTest {
  @Test void builder() throws Exception { new ProcessBuilder("java", "App").start(); }
  @Test void runtime() throws Exception { Runtime.getRuntime().exec("java App"); }
  @Test void plain() {}
}`}, "src/test/java/AppTest.java", map[edit]string{{"src/main/java/App.java", "1", "2"}: "builder runtime"})
}

func TestARunCountsWithWhatItStoppedShortOf(t *testing.T) {
	base := files{"price.py": pricePy, "app.py": `import price
def total():
    amount = int(open("local.txt").read())
    return price.tax(amount)
def name():
    return price.label("a")
def create(app):
    app.add("total", total)
    app.add("name", name)
`}
	covered := map[string][]int{"app.py": {1, 2, 3, 5, 7, 8, 9}, "price.py": {1, 3, 6}}
	for e, want := range map[edit]string{
		{"app.py", "local.txt", "other.txt"}:          "runs total (app.py:2)",
		{"price.py", "total *", "abs(total) *"}:       "runs total (app.py:2), which uses tax (price.py:3)",
		{"price.py", "= 2", "= 3"}:                    "runs total (app.py:2), which uses RATE (price.py:1)",
		{"price.py", "return name", "return name[0]"}: "",
	} {
		if analysis, _ := analyse(t, base, e); analysis.ConcernsRun(covered) != want {
			t.Errorf("%v: got %q, want %q", e, analysis.ConcernsRun(covered), want)
		}
	}
}

func TestIsPure(t *testing.T) {
	analysis, after := analyse(t, files{"price.py": pricePy + "def stored(): return open('a').read()\n", "test_price.py": `import math, os, price
def test_pure(): assert price.tax(math.floor(1.5)) == len("ab")
def test_fixture(total): assert price.tax(total) == 2
def test_variable(): assert price.label(os.getenv("A")) == "a"
def test_file(): assert price.stored() == "a"
`}, edit{"price.py", "= 2", "= 3"})
	for _, test := range testmodel.TestsIn(after, "test_price.py") {
		if got := analysis.IsPure(test); got != (test.Name == "test_pure") {
			t.Errorf("%s: got %t", test.Name, got)
		}
	}
}
