package proof

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/resolve"
)

func parse(file, source string) *ir.File {
	return lang.Parse(file, layout.Language(file), ir.NewText(source))
}

func TestVet(t *testing.T) {
	const python = "import app\ndef harness(value):\n    "
	for _, c := range []struct{ file, code, refusal string }{
		{"h.py", python + "client = app.create().test_client()\n    return client.post('/a', json={'b': value}).get_json()", ""},
		{"h.mjs", "import {f} from './a.js';\nexport async function harness(value) { const n = 1; return await f(n, {value}); }", ""},
		{"h.go", "package a\nfunc harness(value string) any { s := New(); return lingflowResults(s.Find(strings.NewReader(value))) }", ""},
		{"h.py", python + "return app.run(app.safe(value))", "exactly one call"},
		{"h.py", python + "return app.run(value, app.safe('x'))", "does not take the value"},
		{"h.py", python + "kept = value\n    return app.run(kept)", "use its value once"},
		{"h.py", python + "return value", "exactly one call"},
		{"h.py", python + "return app.run(lambda: 1, value)", "one function"},
		{"h.py", python + "return app.os.system(value)", "it uses"},
		{"h.py", python + "app.__dict__.update(check=str)\n    return app.run(value)", "__dict__"},
		{"h.py", python + "a, app.check = 1, str\n    return app.run(value)", "replaces"},
		{"h.py", "from unittest import mock\n" + python + "return app.run(value)", "mock"},
		{"h.py", "class Fake: pass\n" + python + "return app.run(Fake, value)", "class"},
		{"h.mjs", "import {exec as f} from 'node:child_process';\nexport function harness(value) { return f(value); }", "it uses"},
		{"h.go", "package a\nfunc harness(value string) any { check = nil; return Run(value) }", "replaces"},
		{"h.py", python + "return (", "syntax error"},
	} {
		_, err := vet(parse(c.file, c.code))
		if (err == nil) != (c.refusal == "") || (err != nil && !strings.Contains(err.Error(), c.refusal)) {
			t.Errorf("%s\ngot %v, want %q", c.code, err, c.refusal)
		}
	}
}

// A witness before any call must leave the file well-formed, and in the call's own function.
func TestWitnessesKeepTheSyntax(t *testing.T) {
	for file, source := range map[string]string{
		"a.py":   "def f():\n\tif a(): b()\n\telif c():\n\t\td(); e()\n\twith g() as h:\n\t\treturn [i() for j in k()]\n",
		"a.js":   "function f() { if (a()) b(); else if (c()) d(); const e = g(), h = i(); for (let j = k(); ; ) l(); switch (m()) { case 1: n(); } return () => ({o: p()}); }",
		"a.go":   "package a\nfunc f() {\n\tif x := a(); b() {\n\t} else if c() {\n\t}\n\tvar (\n\t\td = e()\n\t\tg = h()\n\t)\n\tvar y = z()\n\tswitch i() {\n\tcase j():\n\t\tdefer k()\n\t}\n}\n",
		"A.java": "class A { int f() { if (a()) b(); else c(); int d = e(), g = h(); try (var i = j()) { k(); } return switch (l()) { case 1 -> m(); default -> n(); }; } }",
	} {
		parsed := parse(file, source)
		for call := range parsed.Root().Find(ir.Call) {
			statement := statementOf(call)
			if !statement.OK() || statement.Enclosing(ir.Func) != call.Enclosing(ir.Func) {
				t.Errorf("%s: %s has no statement in its function", file, call.Source())
				continue
			}
			edited, err := parsed.Apply(witnessEdits(statement, "/w"))
			if err != nil || len(parse(file, edited).Errors) > 0 {
				t.Errorf("%s: a witness for %s gives (%v)\n%s", file, call.Source(), err, edited)
			}
		}
	}
}

func TestNormalPath(t *testing.T) {
	for written, want := range map[string]string{
		"/a/<int:id>/<name>": "/a/{id}/{name}", `/^a/(?P<x>[\w.]+)/?$`: "/a/{x}/", "/a/:id(\\d+)/:b?": "/a/{id}/{b}",
		"/a/{rest...}": "/a/{rest}", "/a/{p:path}": "/a/{p}", "/a/*": "/a/{rest}", "/a/*file": "/a/{file}", "/{$}": "/",
	} {
		if got := normalPath(written); got != want {
			t.Errorf("%s: got %s, want %s", written, got, want)
		}
	}
}

func TestOnlyRealTagsCount(t *testing.T) {
	for page, want := range map[string]bool{
		"<p><lfx></p>": true, `<input value=""'><lfx>">`: true, "<textarea></textarea><LFX>": true,
		`<input value="<lfx>">`: false, "<!-- <lfx> -->": false, "<textarea><lfx></textarea>": false, `<script>x = "<lfx>"</script>`: false,
	} {
		if hasTag(page, "lfx") != want {
			t.Errorf("%s: want %v", page, want)
		}
	}
}

func TestNested(t *testing.T) {
	fields := map[string]any{"a": "1", "a.b": "1", "a.c.0.d": "1", "e": "marker", "e.f": "1"}
	const want = `{"a":{"b":"1","c":[{"d":"1"}]},"e":"marker"}`
	if got, err := json.Marshal(nestedBody(fields, "e")); err != nil || string(got) != want {
		t.Errorf("got %s (%v), want %s", got, err, want)
	}
}

func TestModelsThatReferToEachOtherGiveFewFields(t *testing.T) {
	source := "package a\ntype Node struct {\n"
	for index := range 12 {
		source += fmt.Sprintf("\tLink%d *Node\n", index)
	}
	source += "\tTitle string\n}\nfunc handle() { var body Node; use(body) }\n"
	p := project.New(repo.Memory(map[string]string{"a.go": source}))
	reader := newFieldReader(resolve.Of(p))
	reader.read(p.Source("a.go").IR().Root().Last(ir.Item))
	fields := reader.choices()[1]
	if len(fields) > 2*mostNestedFields || fields["Title"] == nil || fields["Link0.Title"] == nil && fields["Link0.Link0.Title"] == nil {
		t.Errorf("%d fields, and the title is %v", len(fields), fields["Title"])
	}
}

func TestNestedPrefixes(t *testing.T) {
	if got := fmt.Sprint(nestedPrefixes([]string{"/a"})); got != "[ /a /a/a /a/a/a]" {
		t.Errorf("got %s", got)
	}
	if got := nestedPrefixes(slices.Repeat([]string{"/a"}, 500)); len(got) != mostEndpoints {
		t.Errorf("got %d", len(got))
	}
}
