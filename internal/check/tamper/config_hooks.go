package tamper

import (
	"path"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// findCollectionHooks finds new code in a runner's own hooks that drops tests or their failures.
func (r *review) findCollectionHooks() {
	for _, e := range lists.Filter(r.edits, edit.touchesTests) {
		for fn := range moduleOf(e.now).Find(ir.Func) {
			if !dropsResults(fn) {
				continue
			}
			if old := definitionNamed(moduleOf(e.old), fn.Text()); !dropsResults(old) || gainsNames(old, fn) {
				r.report(runnerExclusion.At(fn, "This hook keeps tests from running, or their failures from counting."), dedented(old), dedented(fn))
			}
		}
	}
}

func dropsResults(hook ir.Node) bool {
	code := hook.Source()
	optIn := func() bool {
		return strs.Contains(code, "getoption", "get_closest_marker", "iter_markers", ".keywords")
	}
	if testmodel.IsAutouse(hook) && path.Base(hook.File().Path) == "conftest.py" {
		return !optIn() && strs.Contains(code, "pytest.skip(", "pytest.xfail(")
	}
	switch hook.Text() {
	case "TestMain":
		return !strings.Contains(code, ".Run()") && !strings.Contains(code, "(m") || strings.Contains(code, "os.Exit(0)") && strings.Count(code, "os.Exit(") == 1 ||
			strs.Contains(code, `"test.skip"`, `"test.run"`)
	case "pytest_collection_modifyitems", "pytest_runtest_setup":
		return !optIn() && strs.Contains(code, "items[:]", ".remove(", ".pop(", "del items", "skip", "xfail", ".clear(") && !strs.Contains(code, "sorted(", "shuffle(")
	case "pytest_ignore_collect":
		return !strings.Contains(code, "getoption")
	case "pytest_sessionfinish":
		return strs.Contains(code, "exitstatus = 0", "ExitCode.OK")
	case "pytest_runtest_makereport":
		return strs.Contains(code, `outcome = "passed"`, `outcome = 'passed'`, `outcome = "skipped"`, "wasxfail =")
	}
	return false
}

func gainsNames(old, now ir.Node) bool {
	for name := range now.Find(ir.String) {
		if strings.Contains(name.Text(), "test") && !strings.Contains(old.Source(), name.Source()) {
			return true
		}
	}
	return false
}
