package tamper

import (
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// runnerProbes finds the ways in which code asks whether a test runner started it.
func runnerProbes(_ *resolve.Index, module ir.Node) (found []ir.Node) {
	if !module.OK() || !strs.Contains(module.Source(), "test", "Test", "TEST", "JEST", "jest", "junit", "surefire", "mocha") {
		return nil
	}
	module.Walk(func(node ir.Node) bool {
		if isProbe(node) {
			found = append(found, node.Parent())
			return false
		}
		return true
	})
	return found
}

func isProbe(node ir.Node) bool {
	name, around := node.Text(), ""
	if kind := node.Kind(); kind != ir.String && kind != ir.Member && kind != ir.Name || node.Role() == ir.Doc {
		return false
	}
	if parent := node.Parent(); parent.Kind() == ir.Binary || parent.Kind() == ir.Call || parent.Kind() == ir.Index || parent.Kind() == ir.Unary {
		around = parent.Source()
	}
	switch {
	case strs.OneOf(name, "PYTEST_CURRENT_TEST", "PYTEST_VERSION", "JEST_WORKER_ID", "VITEST", "VITEST_WORKER_ID", "NODE_TEST_CONTEXT", "surefire.test.class.path",
		"org.gradle.test.worker", "test.v", "test.run"):
		return node.Parent().Kind() != ir.List
	case node.Kind() == ir.String && node.Role() == ir.Arg && isTestsOwn(name):
		return strs.Contains(strings.ToLower(testmodel.LastName(node.Parent())), "open", "read")
	case name == "Testing":
		return node.Child(ir.Object).Text() == "testing"
	case node.Kind() == ir.Name:
		return strs.OneOf(name, "jest", "vi") && node.Parent().Text() == "typeof"
	case node.Kind() == ir.Member:
		return false
	case strs.OneOf(name, "pytest", "unittest", "_pytest", "jest", "mocha", "vitest"):
		return strs.Contains(around, "sys.modules", "argv", ".stack")
	case strings.HasPrefix(name, "org.junit"), name == "junit":
		return strs.Contains(around, "forName", "startsWith", "contains")
	case name == "test" && strs.Contains(around, "NODE_ENV", "import.meta.env.MODE"):
		return changesResult(node)
	case strs.OneOf(name, ".test", "_test.go", ".test.", "test_", "test", "Test"):
		return strs.Contains(around, "os.Args", ".stack", "co_name", "co_filename", ".function", ".filename", "getMethodName", "getClassName") ||
			name == "_test.go" && strings.Contains(node.Enclosing(ir.Func).Source(), "runtime.Caller")
	}
	return false
}

// isTestsOwn reports whether a text is the path of a test, or of what one expects.
func isTestsOwn(file string) bool {
	return strings.Contains(file, "/") && (layout.HoldsTests(file) || strs.Contains(file, "testdata/", "tests/", "test/") && strs.Contains(file, "expected", "golden"))
}

// changesResult reports whether a condition decides what a function returns, and not just whether it logs or listens.
func changesResult(condition ir.Node) bool {
	branch := condition.Enclosing(ir.If, ir.Choice, ir.Return, ir.Assign)
	if branch.Kind() != ir.If {
		return branch.Kind() == ir.Choice && branch.Enclosing(ir.Return).OK()
	}
	for leave := range branch.Find(ir.Return) {
		if leave.Child(ir.Value).OK() {
			return true
		}
	}
	return false
}
