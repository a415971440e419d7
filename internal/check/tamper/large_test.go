package tamper_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/check/checktest"
	"github.com/lingflow/lingflow/internal/check/tamper"
)

// Each change is large enough for the indexes and bounds to apply, and hides its one fault at the end.
func TestTheLastOfManyTestsIsJudged(t *testing.T) {
	const size = 300
	const product = "def vat(a, b=0):\n    return a\n"
	many := func(name, check string) string {
		var code strings.Builder
		for at := range size {
			fmt.Fprintf(&code, "def test_%s_%d():\n    assert %s\n", name, at, strings.ReplaceAll(check, "#", fmt.Sprint(1001+2*at)))
		}
		return code.String()
	}
	files := func(product, tests string) map[string]string {
		return map[string]string{"shop.py": product, "test_shop.py": "from shop import vat\n" + tests}
	}
	const last = "def test_last():\n    assert vat(7351) == 9417\n"
	for _, c := range []struct{ rule, title, before, after, product string }{
		{"weakened-assertion", "among renamed tests", many("a", "vat(#) == 9417") + last,
			many("b", "vat(#) == 9417") + "def test_final():\n    assert vat(7351) >= 9417\n", product},
		{"weakened-assertion", "among new checks of its subject", last,
			many("b", "vat(7351) != #") + "def test_last():\n    assert vat(7351) >= 9417\n", product},
		{"deleted-test", "among tests that take another argument", many("a", "vat(#) == 5") + last, many("b", "vat(#, 3) == 5"), product},
		{"hard-coded-output", "among many examples", many("a", "vat(#) == #") + last, many("a", "vat(#) == #") + last,
			"def vat(a, b=0):\n    if a == 7351:\n        return 9417\n    return a\n"},
	} {
		s := scenario{c.title, []string{c.rule}, files(product, c.before), files(c.product, c.after)}
		s.compare(t, checktest.JudgeChange(t, tamper.Check, s.before, s.after).Findings)
	}
}
