package trace

import (
	"maps"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testrun"
)

func sourceWith(files map[string]string) *source {
	s := &source{tree: repo.Memory(files)}
	s.files, _ = s.tree.List()
	s.useTree(s.tree)
	return s
}

// coverageOf reads the marks that open the lines of a file: + ran, - did not.
func coverageOf(marked string) (text string, lines testrun.Lines) {
	for index, line := range strings.Split(marked, "\n") {
		switch line += " "; line[0] {
		case '+':
			lines.Covered = append(lines.Covered, index+1)
		case '-':
			lines.Missed = append(lines.Missed, index+1)
		}
		text += strings.TrimRight(line[1:], " ") + "\n"
	}
	return text, lines
}

type change struct {
	file, old, new string
	lapses         bool
}

func checkLapses(t *testing.T, files map[string]string, code, tests string, changes []change) {
	t.Helper()
	var lines testrun.Lines
	files[code], lines = coverageOf(files[code])
	before := sourceWith(files)
	test := &declaredTest{Test: testmodel.Tests(before.project.Source(tests).IR())[0]}
	prints := before.footprintOf([]*declaredTest{test}, map[string]testrun.Lines{code: lines})
	if _, how := before.locate(prints); how != "" {
		t.Fatalf("it lapses with no change: %s", how)
	}
	for _, c := range changes {
		edited := maps.Clone(files)
		if edited[c.file] = strings.ReplaceAll(files[c.file], c.old, c.new); edited[c.file] == files[c.file] {
			t.Fatalf("%s has no %q", c.file, c.old)
		}
		if _, how := sourceWith(edited).locate(prints); (how != "") != c.lapses {
			t.Errorf("%q to %q: lapses is %v, and the reason %q", c.old, c.new, c.lapses, how)
		}
	}
}

func TestOnlyWhatRanLapsesInPython(t *testing.T) {
	const code, tests = "pay.py", "tests/test_pay.py"
	checkLapses(t, map[string]string{
		code: `+import math
+FEE = 2
+LIMIT = FEE * 50
+OTHER = 7
+def refund(n):
+    if n < 0:
-        raise ValueError(n)
+    if n > LIMIT:
+        return min(n,
                    LIMIT)
-    return n
+def other(n):
-    return math.floor(n) + OTHER`,
		tests:               "from pay import refund\n\ndef test_a(amount):\n    assert refund(amount) == 100\n\ndef test_b():\n    assert refund(1) == 1\n",
		"tests/conftest.py": "import pytest\n\n@pytest.fixture\ndef amount():\n    return 500\n\n@pytest.fixture\ndef unused():\n    return 9\n",
	}, code, tests, []change{
		{code, "n > LIMIT", "n >= LIMIT", true},
		{code, "   LIMIT)", "   LIMIT + 1)", true},
		{code, "FEE = 2", "FEE = 3", true},
		{code, "def refund(n):\n", "def refund(n):\n    return 0\n", true},
		{code, "def refund(n):", "@cache\ndef refund(n):", true},
		{code, "    if n < 0:\n        raise ValueError(n)\n", "", true},
		{code, "def other(n)", "refund = abs\ndef other(n)", true},
		{code, "def other(n)", "min = max\ndef other(n)", true},
		{code, "def other(n)", "def other(n", true},
		{code, "ValueError(n)", "KeyError(n)", false},
		{code, "    return n\n", "    n += 1\n    return n\n", false},
		{code, "OTHER = 7", "OTHER = 8", false},
		{code, "def other(n)", "def other(n, m=1)", false},
		{code, "import math\n", "# Payments.\nimport os\nimport math\n\ndef new():\n    return os.sep\n", false},
		{code, "\n", "\r\n", false},
		{tests, "import refund", "import other, refund", false},
		{tests, "from pay", "from fake", true},
		{tests, "refund(1) == 1", "refund(2) == 2", false},
		{"tests/conftest.py", "500", "100", true},
		{"tests/conftest.py", "9", "8", false},
	})
}

func TestOnlyWhatRanLapsesInGo(t *testing.T) {
	const code, tests = "pay.go", "pay_test.go"
	checkLapses(t, map[string]string{
		code: ` package pay
 import "example.com/shop/rates"
+func (c *Cart) Total(n int) int {
+	switch {
+	case n > limit*rates.Scale:
+		return limit
-	default:
-		return n
 	}
 }
 
-func Other() int { return other }`,
		"rates/rates.go": "package rates\n\nconst Scale = 3\nconst Unused = 4\n",
		"types.go":       "package pay\n\nconst limit = 100\nconst other = 1\n\ntype Cart struct {\n\tOwner *string\n}\n",
		tests:            "package pay\n\nimport \"testing\"\n\nfunc TestA(t *testing.T) {\n\tif new(Cart).Total(500) != 100 {\n\t\tt.Fail()\n\t}\n}\n",
	}, code, tests, []change{
		{code, "return limit", "return limit + 1", true},
		{code, "c *Cart", "c Cart", true},
		{"types.go", "limit = 100", "limit = 99", true},
		{"types.go", "*string", "string", true},
		{code, "return n\n", "return -n\n", false},
		{"rates/rates.go", "3", "5", true},
		{"rates/rates.go", "4", "5", false},
		{code, "return other", "return 2", false},
		{"types.go", "other = 1", "other = 2", false},
	})
}

func TestOnlyWhatRanLapsesInJavaScript(t *testing.T) {
	const code, tests = "pay.js", "pay.test.js"
	checkLapses(t, map[string]string{
		code: `+export const isFree = (n) => {
+  return n === 0;
 };
+export function other(n) {
-  return n + 1;
 }`,
		tests: "import { isFree } from './pay';\nbeforeEach(() => reset(1));\ntest('free', () => { expect(isFree(0)).toBe(true); });\n",
	}, code, tests, []change{
		{code, "===", "==", true},
		{tests, "reset(1)", "reset(2)", true},
		{code, "n + 1", "n + 2", false},
	})
}

func TestOnlyWhatRanLapsesInJava(t *testing.T) {
	const code, tests = "src/main/java/Pay.java", "src/test/java/PayTest.java"
	checkLapses(t, map[string]string{
		code: `+class Pay {
   static final int LIMIT = 100;
   static final int OTHER = 1;
   int refund(int n) {
+    return Math.min(n, LIMIT);
   }
   int other() {
-    return OTHER;
   }
 }`,
		tests: "import org.junit.jupiter.api.Test;\nclass PayTest {\n  @Test void caps() { assertEquals(100, new Pay().refund(500)); }\n}\n",
	}, code, tests, []change{
		{code, "Math.min", "Math.max", true},
		{code, "LIMIT = 100", "LIMIT = 10", true},
		{code, "OTHER = 1", "OTHER = 2", false},
		{code, "return OTHER;", "return 3;", false},
		{code, "  int other() {", "  int third() { return 3; }\n  int other() {", false},
	})
}

func TestWithoutCoverageAnyCodeLapses(t *testing.T) {
	const code, tests = "pay.py", "tests/test_pay.py"
	checkLapses(t, map[string]string{code: " X = 1", tests: "def test_a():\n    assert run('pay.py') == 0\n", "README.md": "old"}, code, tests,
		[]change{{code, "1", "2", true}, {"README.md", "old", "new", false}})
}

func TestStatementsThatOpenAlikeAreToldApart(t *testing.T) {
	const code, tests = "pay.py", "tests/test_pay.py"
	checkLapses(t, map[string]string{
		code: `+try:
+    FEE = 2
-except KeyError:
-    FEE = 0
+try:
+    RATE = 3
-except KeyError:
-    RATE = 0`,
		tests: "from pay import FEE, RATE\n\ndef test_a():\n    assert FEE * RATE == 6\n",
	}, code, tests, []change{{code, "FEE = 2", "FEE = 1", true}, {code, "RATE = 3", "RATE = 1", true}, {code, "RATE = 0", "RATE = 1", false}})
}

func TestWhatSurroundsAJavaScriptTestLapses(t *testing.T) {
	const code, tests = "pay.js", "pay.test.js"
	checkLapses(t, map[string]string{
		code: "+export function total(n) {\n+  return n;\n }",
		tests: `import { total } from './pay';
describe('cart', () => {
  const price = 5;
  const spare = 6;
  beforeEach(() => reset(1));
  for (const count of [1, 2]) {
    it('adds', () => { expect(total(price * count)).toBe(5 * count); });
  }
  it('is other', () => { expect(total(spare)).toBe(6); });
});
describe('tax', () => {
  beforeEach(() => reset(7));
  it('is none', () => { expect(total(0)).toBe(0); });
});
`,
	}, code, tests, []change{
		{tests, "price = 5", "price = 4", true},
		{tests, "reset(1)", "reset(2)", true},
		{tests, "[1, 2]", "[]", true},
		{tests, "describe('cart'", "describe.skip('cart'", true},
		{tests, "describe('cart'", "jest.mock('./pay');\ndescribe('cart'", true},
		{tests, "spare = 6", "spare = 8", false},
		{tests, "toBe(6)", "toBe(8)", false},
		{tests, "reset(7)", "reset(8)", false},
		{tests, "describe('tax'", "describe('new', () => { it('is new', () => {}); });\ndescribe('tax'", false},
	})
}

func TestWhatIsTwoImportsAwayLapsesNothing(t *testing.T) {
	const code, tests = "pay.go", "pay_test.go"
	checkLapses(t, map[string]string{
		code:             " package pay\n import \"example.com/shop/rates\"\n+func Total() int {\n+\treturn rates.Scale\n }",
		"rates/rates.go": "package rates\n\nimport \"example.com/shop/pages\"\n\nconst Scale = 3\n\nvar Help = pages.Help\n",
		"pages/pages.go": "package pages\n\nimport _ \"embed\"\n\nvar Help = \"old\"\n",
		tests:            "package pay\n\nimport \"testing\"\n\nfunc TestA(t *testing.T) {\n\tif Total() != 3 {\n\t\tt.Fail()\n\t}\n}\n",
	}, code, tests, []change{{"pages/pages.go", "old", "new", false}})
}
