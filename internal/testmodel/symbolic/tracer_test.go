package symbolic_test

import (
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

func TestAMethodNamedAfterItsDecoratorIsTracedToTheEnd(t *testing.T) {
	trace := traceOf("tests/test_a.py", map[string]string{"schema.py": "def post_load(f): return f\n", "tests/test_a.py": `from schema import post_load
def test_hook():
    class A:
        @post_load
        def post_load(self): pass
    assert A().post_load() is None
`})
	if trace.Partial || len(trace.Checks) != 1 {
		t.Errorf("partial: %v, with %d checks", trace.Partial, len(trace.Checks))
	}
}

// spell prints a term as a prefix expression.
func spell(t *symbolic.Term) string {
	if len(t.Parts) == 0 {
		return t.Text
	}
	return t.Text + "(" + strings.Join(lists.Map(t.Parts, spell), " ") + ")"
}

func TestOneCheckHasOneFormInEveryStyle(t *testing.T) {
	const python = "import pytest, unittest\nfrom tax import vat\n"
	const script = "const {vat} = require('./tax')\n"
	for _, c := range []struct{ path, source string }{
		{"test_a.py", python + "def test_a():\n    assert vat(1238) == 248\n"},
		{"test_a.py", python + "class A(unittest.TestCase):\n    def test_a(self):\n        self.assertEqual(248, vat(1_238))\n"},
		{"test_a.py", python + "@pytest.mark.parametrize('a,b', [(1238, 248)])\ndef test_a(a, b):\n    assert vat(a) == b\n"},
		{"test_a.py", python + "@pytest.fixture\ndef due(): return vat(1238)\ndef costs(a, b):\n    assert a == b\ndef test_a(due):\n    costs(due, 248)\n"},
		{"a.test.js", script + "test.each([[1238, 248]])('a', (a, b) => { expect(vat(a)).toBe(b) })\n"},
		{"a.test.js", script + "it('a', () => { if (vat(1238) !== 248) throw new Error('no') })\n"},
		{"a_test.go", "package tax\nimport \"testing\"\nfunc TestA(t *testing.T) { if got := vat(1238); got != 248 { t.Fatal(got) } }\n"},
	} {
		trace := traceOf(c.path, map[string]string{
			c.path: c.source, "tax.py": "def vat(n): return n\n", "tax.js": "exports.vat = function vat(n) { return n }\n",
			"tax.go": "package tax\nfunc vat(n int) int { return n }\n",
		})
		if len(trace.Checks) != 1 || spell(trace.Checks[0].Holds) != "==((vat 1238) 248)" || trace.Flaw != symbolic.Sound || trace.Unknown {
			t.Errorf("got %+v for:\n%s", trace, c.source)
		}
	}
}

func TestTermsThatDoubleInALoopAreTracedToTheEnd(t *testing.T) {
	for _, step := range []string{"a, b = a and a, b or b", "a, b = a + a, b + b"} {
		source := "from tax import vat\ndef test_a():\n    a = b = vat(1)\n    for i in range(32):\n        for j in range(2):\n            " + step + "\n    assert a == b\n"
		trace := traceOf("test_a.py", map[string]string{"test_a.py": source, "tax.py": "def vat(n): return n\n"})
		if trace.Partial || len(trace.Checks) != 1 {
			t.Errorf("%s: partial: %v, with %d checks", step, trace.Partial, len(trace.Checks))
		}
	}
}

func traceOf(path string, files map[string]string) symbolic.Trace {
	p := project.New(repo.Memory(files))
	return symbolic.NewTracer(resolve.Of(p)).Trace(testmodel.TestsIn(p, path)[0])
}
