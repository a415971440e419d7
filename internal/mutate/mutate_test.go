package mutate

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/testenv"
	"github.com/lingflow/lingflow/internal/testrun"
)

type files = map[string]string

var verdictNames = [...]string{"unreached", "survived", "killed", "timed out", "dropped", "untried"}

func TestMain(m *testing.M) { testenv.Main(m) }

func target(dir, file string) Target {
	source, _ := os.ReadFile(filepath.Join(dir, file)) // a missing file has no mutants, which fails the test
	return Target{lang.Parse(file, layout.Language(file), ir.NewText(string(source))), func(int) bool { return true }}
}

// wantVerdicts mutates one file, and compares the verdict on each mutated line.
func wantVerdicts(t *testing.T, w testrun.Workspace, file, want string) {
	t.Helper()
	e, err := try(t.Context(), w, []Target{target(w.Dir, file)}, Options{Budget: 10 * time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	got := "\n"
	for _, mutant := range e.mutants {
		got += fmt.Sprintf("%s: %s\n", verdictNames[mutant.verdict], mutant.survivor().After)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s\nnotes: %s", diff, e.notes)
	}
}

func workspace(t *testing.T, content files) testrun.Workspace {
	t.Helper()
	t.Parallel()
	return testrun.Workspace{Dir: testenv.Folder(t, content), Installed: t.TempDir()}
}

func TestPython(t *testing.T) {
	testenv.Tool(t, "python/bin/pytest")
	w := workspace(t, files{"price.py": `import functools, logging

def discount(total):
    logging.info("total %s", total + 1)
    if total >= 100:
        return True

def count(limit):
    done = 0
    while done != limit:
        done += 1

@functools.cache
def rate():
    return 5

def start():
    return 7
START = start()
`, "test_price.py": `from price import *
def test_large(): assert discount(150)
def test_count(): count(3)
def test_fills_the_cache(): rate()
def test_reads_the_cache(): assert rate() == 5
def test_import(): assert START == 7
def test_old_failure(): assert discount(100) == 2
`})
	wantVerdicts(t, w, "price.py", `
survived: if total > 100:
killed: if total < 100:
killed: return False
survived: while done == limit:
timed out: done -= 1
killed: return 6
killed: return 8
`)
}

func TestPythonThatRunsAtImport(t *testing.T) {
	testenv.Tool(t, "python/bin/pytest")
	w := workspace(t, files{"table.py": `def fill(limit):
    done = 0
    while done != limit:
        done += 1

def size():
    return 2

def spare():
    return 5

def first():
    return 0

fill(3)
ROWS, SPARE, FIRST = ["a"] * size(), spare(), ["a"][first()]
`, "conftest.py": "import table\n", "test_broken.py": "import nothing\n", "test_table.py": `import pytest, table
@pytest.mark.parametrize("row", range(len(table.ROWS)))
def test_row(row): assert row < 2
def test_old_failure(): assert not table.SPARE
`})
	wantVerdicts(t, w, "table.py", `
survived: while done == limit:
timed out: done -= 1
killed: return 3
survived: return 6
killed: return 1
`)
}

func TestOwnCommand(t *testing.T) {
	testenv.Tool(t, "python/bin/pytest")
	w := workspace(t, files{"price.py": "def large(total):\n    return total >= 100\n", "test_price.py": "import price\ndef test_large(): assert price.large(150)\n"})
	w.Config.Packages = []testrun.PackageConfig{{Command: "pytest --junitxml=out/junit.xml", JUnit: policy.Globs{"out/*.xml"}}}
	wantVerdicts(t, w, "price.py", "\nsurvived: return total > 100\nkilled: return total < 100\n")
}

func TestGo(t *testing.T) {
	w := workspace(t, files{"go.mod": "module shop\n\ngo 1.22\n", "price/price.go": `package price

func Discount(total int) (off, _ int, err *error) {
	if total >= 100 {
		off = 10
	}
	return
}

func Count[T any](limit int, names ...T) {
outer:
	for done := 0; done != limit; done++ {
		continue outer
	}
}

func Join(a, b string) string { return a + b }

func Tax(total int) []int { return []int{total - total} }
`, "price/price_test.go": `package price
import (
	"testing"
)
func TestLarge(t *testing.T) { if off, _, _ := Discount(150); off != 10 { t.Fail() } }
func TestCount(t *testing.T) { Count(3, "a") }
`, "cart/cart_test.go": `package cart
import ("testing"; "shop/price")
func TestTax(t *testing.T) { if price.Tax(5)[0] != 0 { t.Fail() } }
`})
	wantVerdicts(t, w, "price/price.go", `
survived: if total > 100 {
killed: if total < 100 {
survived: for done := 0; done == limit; done++ {
timed out: for done := 0; done != limit; done-- {
dropped: func Join(a, b string) string { return a - b }
killed: func Tax(total int) []int { return []int{total + total} }
`)
}

func TestJavaScript(t *testing.T) {
	modules := testenv.Tool(t, "node-runners/node_modules")
	const price = `function discount(total) {
  for (let done = 0; done < 3; ) {
    done += 1
  }
  return total >= 100
}
`
	const required = "const assert = require('node:assert'); const { discount } = require('../price');"
	for script, c := range map[string]struct{ file, imports, exports string }{
		"jest":        {"price.js", required, "exports.discount = discount"},
		"mocha":       {"price.js", required, "exports.discount = discount"},
		"node --test": {"price.js", required + "const { it } = require('node:test');", "exports.discount = discount"},
		"vitest":      {"price.ts", "import { assert, it } from 'vitest'; import { discount } from '../price';", "export { discount }"},
	} {
		t.Run(script, func(t *testing.T) {
			w := workspace(t, files{"package.json": `{"scripts": {"test": "` + script + `"}}`, c.file: price + c.exports,
				"test/price.test.js": c.imports + "it('large', () => assert.ok(discount(150)));"})
			if err := os.Symlink(modules, filepath.Join(w.Installed, "node_modules")); err != nil {
				t.Fatal(err)
			}
			wantVerdicts(t, w, c.file, `
survived: for (let done = 0; done <= 3; ) {
survived: for (let done = 0; done >= 3; ) {
timed out: done -= 1
survived: return total > 100
killed: return total < 100
`)
		})
	}
}

func TestJava(t *testing.T) {
	repository := testenv.Tool(t, "jvm-runners/repository")
	pom, err := os.ReadFile("../testrun/testdata/maven/pom.xml")
	home := filepath.Join(os.Getenv("HOME"), ".m2")
	if err := errors.Join(err, os.MkdirAll(home, 0o755), os.Symlink(repository, filepath.Join(home, "repository"))); err != nil {
		t.Fatal(err)
	}
	w := workspace(t, files{"pom.xml": string(pom), "src/main/java/shop/Price.java": `package shop;
class Price {
    static boolean large(int total) {
        return total >= 100;
    }
    static int same(int total) {
        return total;
    }
}
`, "src/test/java/shop/PriceTest.java": `package shop;
class PriceTest {
    @org.junit.jupiter.api.Test void large() { org.junit.jupiter.api.Assertions.assertTrue(Price.large(150)); }
}
`})
	wantVerdicts(t, w, "src/main/java/shop/Price.java", `
survived: return total > 100;
killed: return total < 100;
unreached: return null;
`)
}

func TestBudget(t *testing.T) {
	w := workspace(t, files{"a.py": "def f(): return 1\n", "test_a.py": "import a\ndef test_f(): assert a.f() == 1\n"})
	report, err := Run(t.Context(), w, []Target{target(w.Dir, "a.py")}, Options{Budget: time.Nanosecond})
	if diff := cmp.Diff(&Report{Untried: 1, Notes: []string{"the budget of 1ns ran out"}}, report); err != nil || diff != "" {
		t.Error(err, diff)
	}
}
