package trace

import "testing"

// These changes alter what tests do without touching a line that they ran, or a name that they spell.

func TestWhatPythonCallsByItselfLapses(t *testing.T) {
	const code, tests = "shop/pay.py", "tests/test_pay.py"
	checkLapses(t, map[string]string{
		code: `+class Cart:
+    def total(self):
+        return load("data/rates.json")
+class Other:
+    pass`,
		tests:              "from shop.pay import Cart\n\ndef test_a():\n    assert Cart().total() == 1\n",
		"data/rates.json":  "1",
		"data/colors.json": "1",
		"conftest.py":      "import pytest\n",
	}, code, tests, []change{
		{code, "class Cart:\n", "class Cart:\n    def __init__(self, owner):\n        self.owner = owner\n", true},
		{code, "    pass", "    def __init__(self):\n        pass", false},
		{"conftest.py", "pytest\n", "pytest\n\n@pytest.fixture(autouse=True)\ndef broke():\n    1 / 0\n", true},
		{"conftest.py", "pytest\n", "pytest\n\ndef pytest_runtest_setup(item):\n    1 / 0\n", true},
		{"conftest.py", "pytest\n", "pytest\n\n@pytest.fixture\ndef unused():\n    1 / 0\n", false},
		{"tests/conftest.py", "", "import pytest\n\n@pytest.fixture(autouse=True)\ndef broke():\n    1 / 0\n", true},
		{"tests/test_new.py", "", "from shop.pay import Cart\n\ndef setup_module():\n    Cart()\n", false},
		{tests, "def test_a", "pytestmark = pytest.mark.skip\n\ndef test_a", true},
		{"data/rates.json", "1", "2", true},
		{"data/colors.json", "1", "2", false},
		{"local/rates.json", "", "2", true},
	})
}

func TestWhatGoCallsOrCountsByItselfLapses(t *testing.T) {
	const code, tests = "pay.go", "pay_test.go"
	checkLapses(t, map[string]string{
		code: ` package pay
 import "fmt"
+func Name() string {
+	return fmt.Sprint(Gold, page)
 }`,
		"levels.go": "package pay\n\ntype Level int\n\nconst (\n\tNone Level = iota\n\tGold\n)\n\n//go:embed page.html\nvar page string\n",
		"page.html": "old",
		tests:       "package pay\n\nimport \"testing\"\n\nfunc TestA(t *testing.T) {\n\tif Name() != \"1\" {\n\t\tt.Fail()\n\t}\n}\n",
	}, code, tests, []change{
		{"levels.go", "\tGold", "\tSilver\n\tGold", true},
		{"levels.go", "= iota", "= iota + 1", true},
		{tests, "func TestA", "func (s *Suite) SetupTest() { page = \"\" }\n\nfunc TestA", true},
		{"page.html", "old", "new", true},
		{"new.go", "", "package pay\n\nfunc init() { page = \"\" }\n", true},
		{"new.go", "", "package pay\n\nfunc (Level) String() string { return \"\" }\n", true},
		{"new.go", "", "package pay\n\nimport \"fmt\"\n\nfunc Other() string { return fmt.Sprint(1) }\n", false},
		{"new_test.go", "", "package pay\n\nimport \"testing\"\n\nfunc setupCart() {}\n\nfunc TestB(t *testing.T) { t.Fail() }\n", false},
	})
}

func TestATestThatStartsAProcessLapsesWithAnyCode(t *testing.T) {
	const code, tests = "version.py", "tests/test_cli.py"
	checkLapses(t, map[string]string{
		code:     "+VERSION = 1",
		"cli.py": "print(1)\n",
		tests:    "from subprocess import check_output\nfrom version import VERSION\n\ndef test_a():\n    assert int(check_output(['python', '-m', 'cli'])) == VERSION\n",
	}, code, tests, []change{{"cli.py", "1", "2", true}})
}

func TestAScriptThatTheCodeStartsLapses(t *testing.T) {
	const code, tests = "jobs.py", "tests/test_jobs.py"
	checkLapses(t, map[string]string{
		code:        "+import subprocess\n+def start():\n+    return subprocess.call(['python', 'worker.py'])",
		"worker.py": "print(1)\n",
		"other.py":  "print(1)\n",
		tests:       "from jobs import start\n\ndef test_a():\n    assert start() == 0\n",
	}, code, tests, []change{{"worker.py", "1", "2", true}, {"other.py", "1", "2", false}})
}

func TestAFunctionThatCoverageExcludesLapses(t *testing.T) {
	const code, tests = "shop/pay.py", "tests/test_pay.py"
	checkLapses(t, map[string]string{
		code: `+import typing
 if typing.TYPE_CHECKING:
     import old
+def refund(n: typing.Any):
+    return capped(n)
 def capped(n):  # pragma: no cover
     return min(n, limit())
 def limit():  # pragma: no cover
     return 100
 def unused():  # pragma: no cover
     return 7`,
		tests: "from shop.pay import refund\n\ndef test_a():\n    assert refund(500) == 100\n",
	}, code, tests, []change{{code, "min(", "max(", true}, {code, "100", "10", true}, {code, "7", "8", false}, {code, "old", "new", false}})
}

func TestAnImportedFileThatCoverageOmitsLapses(t *testing.T) {
	const code, tests = "src/pay.js", "pay.test.js"
	const fees = "export function fee() {\n  return 2;\n}\nexport function spare() {\n  return 9;\n}\n"
	checkLapses(t, map[string]string{
		code:                "+import { fee } from './fees';\n+const { tax } = require('../tax.js');\n+export function total() {\n+  return fee() + tax();\n }",
		"src/fees/index.js": fees,
		"examples/fees.js":  fees,
		"tax.js":            "exports.tax = () => 1;\n",
		tests:               "import { total } from './src/pay';\ntest('a', () => { expect(total()).toBe(3); });\n",
	}, code, tests, []change{
		{"src/fees/index.js", "2", "3", true}, {"tax.js", "1", "2", true}, {"src/fees/index.js", "9", "8", false}, {"examples/fees.js", "2", "3", false},
	})
}
