package testrun

import (
	"testing"

	"github.com/lingflow/lingflow/internal/policy"
)

func configured(t *testing.T, w Workspace, yaml string) Workspace {
	t.Helper()
	p, err := policy.New(map[string]string{ConfigFile: yaml})
	if err == nil {
		w.Config, err = LoadConfig(p)
	}
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// coverage.py is both a real writer of these formats and the measure of lingflow's own lines.
func TestAnyCommandAgreesWithTheBuiltInCoverage(t *testing.T) {
	w := pythonWorkspace(t, files{
		"api/pyproject.toml": "[tool.coverage.report]\nexclude_also = ['raise NotImplementedError']\n",
		"api/price.py": pricePy + `
from typing import TYPE_CHECKING, Protocol
if TYPE_CHECKING:
    import os
class Shape(Protocol):
    """A shape."""
    def area(self) -> int: ...
    @property
    def name(self):  # pragma: no cover
        return "shape"
    def sides(self):
        raise NotImplementedError
def total(prices):
    global discount
    try:
        return sum(
            discount(price)
            for price in prices
        )
    except TypeError:
        pass
    finally:
        prices = None
`,
		"api/test_price.py": "from price import total\nclass TestTotal:\n    def test_small(self): assert total([1]) == 0\n",
	})
	own := run(t, w, Options{Coverage: true}).Coverage["api/price.py"]
	for _, format := range []string{"xml", "lcov"} {
		result := run(t, configured(t, w, `packages:
  - path: api
    command: coverage run -m pytest --junitxml=out/$NAME.xml && coverage `+format+` -o out/coverage
    env: {NAME: junit}
    junit: out/junit.xml
    coverage: out/coverage
`), Options{Coverage: true})
		wantResults(t, result, map[string]string{"api/test_price.py::TestTotal::test_small": "passed"})
		if wantLines(t, result, "api/price.py", own); len(own.Missed) == 0 {
			t.Error("nothing was measured")
		}
	}
}

func TestAStaleReportIsNoPass(t *testing.T) {
	w := workspace(t, files{"junit.xml": `<testsuite><testcase name="old"/></testsuite>`})
	wantResults(t, run(t, configured(t, w, "packages: [{command: 'true', junit: junit.xml}]"), Options{}), map[string]string{".": "crash"})
}

func TestVerify(t *testing.T) {
	w := configured(t, workspace(t, files{"a.txt": ""}), "packages: [{setup: touch built, verify: [test -f built, 'echo bad; false']}]")
	results, err := w.Verify(t.Context())
	if err != nil || len(results) != 2 || !results[0].Passed || results[1].Passed || results[1].Output != "bad" {
		t.Errorf("got %+v, %v", results, err)
	}
}
