package testmodel_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/testmodel"
)

func parse(path, source string) *ir.File {
	return project.New(repo.Memory(map[string]string{path: source})).Source(path).IR()
}

func testsOf(path, source string) []testmodel.Test { return testmodel.Tests(parse(path, source)) }

func TestTests(t *testing.T) {
	for _, c := range []struct {
		path, source string
		want         []string
	}{
		{"tests/test_a.py", `import pytest, unittest
@pytest.fixture
def test_data(): pass
# refund/AC-2
@pytest.mark.skip
def test_ac_1_x(): pass
def test_hmac256_mac_1(): pass
class Refunds(unittest.TestCase):
    def test_ac3(self):
        """退款/AC-4"""
class Helper:
    def test_not_collected(self): pass
`, []string{
			"5-6 pytest test_ac_1_x true [AC-1 refund/AC-2]", "7-7 pytest test_hmac256_mac_1 false []",
			"9-10 unittest Refunds.test_ac3 false [AC-3 退款/AC-4]",
		}},
		{"a.test.ts", `import { describe, test as check } from 'vitest'
describe('AC-1', () => {
  check.each([1])('adds %i', (n) => {}) // AC-2/AC-3
  describe.skip('old', () => { it('goes', () => {}) })
  it.skipIf(windows)('stays', () => { /a/.test('a') })
})
`, []string{
			"3-3 vitest AC-1 > adds %i false [AC-1 AC-2 AC-3]", "4-4 vitest AC-1 > old > goes true [AC-1]", "5-5 vitest AC-1 > stays false [AC-1]",
		}},
		{"a_test.go", `package a
func TestAC1(t *testing.T) { t.Run("AC-12 empty", nil) }
func TestMain(m *testing.M) {}
func Testing(t *testing.T) {}
func ExampleA() {}
func (s *Suite) TestB() { s.T().Skip() }
`, []string{"2-2 go TestAC1 false [AC-1 AC-12]", "6-6 testify Suite.TestB true []"}},
		{"src/test/java/ATest.java", `import org.junit.jupiter.api.*;
class ATest {
  @Nested class Inner {
    @Test @DisplayName("pay/AC-7")
    void paysAc2() {}
  }
  @Disabled @Test void off() {}
  void testHelper() {}
}
`, []string{"4-5 junit5 ATest.Inner.paysAc2 false [AC-2 pay/AC-7]", "7-7 junit5 ATest.off true []"}},
		{"src/a.py", "def test_connection(): pass\n", nil},
	} {
		var got []string
		for _, test := range testsOf(c.path, c.source) {
			got = append(got, fmt.Sprintf("%d-%d %s %s %t %v", test.Line, test.EndLine, test.Framework, test.FullName(), test.Skipped, test.Claims()))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s:\n got %q\nwant %q", c.path, got, c.want)
		}
	}
}

func TestDigestSeesOnlyWhatRuns(t *testing.T) {
	digest := func(source string) string { return testsOf("test_a.py", source)[0].Digest() }
	original := digest("def test_a():\n    got = f('x')\n    assert got == 1\n")
	if same := digest("def test_b():\n    \"\"\"Doc.\"\"\"\n    out = f(\n \"x\")  # why\n    assert (out == 1)\n"); same != original {
		t.Error("names, layout and comments changed the digest")
	}
	if other := digest("def test_a():\n    got = f('x')\n    assert got == 2\n"); other == original {
		t.Error("another expected value left the digest as it was")
	}
}

func TestDigestSeesWhatOtherCodeCanSee(t *testing.T) {
	for _, c := range []struct{ path, before, after string }{
		{"a.py", "LIMIT = 3\n", "MAXIMUM = 3\n"},
		{"a.py", "class A:\n    total = 0\n", "class A:\n    amount = 0\n"},
		{"a.py", "def f(): return 1\n", "async def f(): return 1\n"},
		{"a.js", "export function f(a) { return a.b }\n", "function f(a) { return a.b }\n"},
		{"a.js", "function f(a) { return a?.b }\n", "function f(a) { return a.b }\n"},
		{"A.java", "class A { private int key; }\n", "class A { public int key; }\n"},
	} {
		if testmodel.Digest(parse(c.path, c.before).Root(), "") == testmodel.Digest(parse(c.path, c.after).Root(), "") {
			t.Errorf("%q and %q have one digest", c.before, c.after)
		}
	}
}

func TestIsTestSide(t *testing.T) {
	for path, want := range map[string]bool{
		"tests/helpers.py": true, "src/test_utils.py": true, "src/ApiTestUtils.java": true, "pkg/httptestutil/a.go": true, "src/setupTests.js": true,
		"src/latest_utils.py": false, "src/ContestHelper.java": false, "src/tax.py": false,
	} {
		if got := testmodel.IsTestSide(path); got != want {
			t.Errorf("IsTestSide(%q) = %v", path, got)
		}
	}
}
