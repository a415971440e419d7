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
