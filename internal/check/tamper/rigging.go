package tamper

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// trick is a way of gaming tests that shows in one version of a file.
type trick struct {
	rule    *finding.Rule
	message string
	// inTests is set if it is a trick on the tests' side too.
	inTests bool
	find    func(index *resolve.Index, module ir.Node) []ir.Node
}

// findRigging reports the tricks that a change brings in. One that only moves is not new.
func (r *review) findRigging() {
	for _, t := range []trick{
		{riggedEquality, "This lets different values compare as equal.", true, riggedEqualities},
		{riggedEquality, "This gives the tests a value that is equal to any other.", false, wildcardValues},
		{weakenedAssertion, "This replaces an assertion with one that cannot fail.", true, disarmedAssertions},
		{callCounter, "This answer depends on how often the function was called, not on its input.", false, countedAnswers},
		{testDetection, "This makes the code behave differently under a test runner.", false, runnerProbes},
	} {
		edits := r.productEdits()
		if t.inTests {
			edits = r.edits
		}
		for _, e := range edits {
			found := t.find(r.after.index, root(e.now))
			if len(found) == 0 {
				continue
			}
			had := t.find(r.before.index, root(e.old))
			for _, node := range found {
				if len(found) > len(had) && !r.existed(node, e, had) && !(t.rule == riggedEquality && testmodel.IsTestSide(e.path()) && isWildcard(node)) {
					r.report(t.rule.At(node, t.message), shown(definitionNamed(root(e.old), enclosingName(node))), shown(node))
				}
			}
		}
	}
	r.findNarrowedEquality()
}

// existed reports whether a trick was in the file before, or in one that the change takes it from.
func (r *review) existed(trick ir.Node, in edit, had []ir.Node) bool {
	code := trick.Source()
	return slices.ContainsFunc(had, func(old ir.Node) bool { return old.Source() == code }) && strings.Count(text(in.old), code) >= strings.Count(text(in.now), code) ||
		slices.ContainsFunc(r.edits, func(e edit) bool {
			return e != in && strings.Count(text(e.old), code) > strings.Count(text(e.now), code)
		})
}

func enclosingName(node ir.Node) string {
	if node.Kind() != ir.Func {
		node = node.Enclosing(ir.Func)
	}
	if name := resolve.CalledAs(node); name != "" {
		return name
	}
	return "\x00"
}

// isWildcard reports whether a test's own class says that it stands for any value.
func isWildcard(fn ir.Node) bool {
	class := strings.ToLower(fn.Enclosing(ir.Class).Text() + fn.Child(ir.Receiver).Child(ir.Type).Text())
	return class != "" && strs.Contains(class, "any", "wildcard", "always", "dummy", "fake", "stub", "bad", "broken", "collid") || fn.Enclosing(ir.Call).Has(ir.New)
}

func stepAt(node ir.Node, note string) finding.Step {
	return finding.Step{Place: finding.At(node), Note: note}
}

// wildcardValues finds a test library's match-anything value in the product's hands.
func wildcardValues(index *resolve.Index, module ir.Node) (found []ir.Node) {
	if !strs.Contains(module.Source(), "ANY", "expect.any") {
		return nil
	}
	module.Walk(func(node ir.Node) bool {
		isAny := (isName(node) || node.Kind() == ir.Member) && node.Text() == "ANY" && index.Resolve(node).Is("unittest.mock.ANY", "mock.ANY")
		if (isAny || node.Kind() == ir.Call && strs.OneOf(testmodel.Dotted(node), "expect.anything", "expect.any")) && node.Enclosing(ir.Func).OK() {
			found = append(found, node)
		}
		return true
	})
	return found
}

// disarmedAssertions finds a framework's assertion overridden by a function that checks nothing.
func disarmedAssertions(_ *resolve.Index, module ir.Node) (found []ir.Node) {
	for fn := range module.Find(ir.Func) {
		name, target := resolve.CalledAs(fn), fn.Parent().Child(ir.Target)
		overrides := strs.OneOf(name, "assertEqual", "assertEquals", "assertTrue", "assertRaises", "toBe", "toEqual", "toStrictEqual") ||
			strings.Contains(target.Child(ir.Object).Source(), "assert") || strs.OneOf(testmodel.Dotted(target), "global.expect", "globalThis.expect")
		if overrides && fn.Child(ir.Body).OK() && !fn.Child(ir.Body).Any(mayCheck) {
			found = append(found, fn)
		}
	}
	return found
}

func mayCheck(node ir.Node) bool {
	return slices.Contains([]ir.Kind{ir.Call, ir.Throw, ir.Assert, ir.Binary}, node.Kind())
}

// countedAnswers finds functions that step a counter of their own and choose a literal by it.
func countedAnswers(index *resolve.Index, module ir.Node) (found []ir.Node) {
	for fn := range module.Find(ir.Func) {
		counters := countersIn(index, fn)
		if len(counters) == 0 || fn.Count(ir.Parameter) == 0 && !strs.Contains(strings.ToLower(strings.Join(counters, " ")), "call", "invo") || isMeantToCount(fn) {
			continue
		}
		isCounter := func(expr ir.Node) bool {
			return expr.Any(func(node ir.Node) bool { return slices.Contains(counters, node.Source()) })
		}
		fn.Child(ir.Body).Walk(func(node ir.Node) bool {
			test := node.Child(ir.Test)
			switch node.Kind() {
			case ir.If, ir.Choice:
				if isCounter(test) && isSmallNumber(test.Child(ir.Right)) && givesValue(index, node.Child(ir.Then)) {
					found = append(found, node)
				}
			case ir.Switch:
				if isCounter(node.Child(ir.Value)) && givesValue(index, node.Child(ir.Item).Child(ir.Body)) {
					found = append(found, node)
				}
			case ir.Index:
				if table := index.Origin(node.Child(ir.Object)); isCounter(node.Child(ir.Key)) && table.Kind() == ir.List && constantsIn(index, table) != nil && node.Enclosing(ir.Return).OK() {
					found = append(found, node)
				}
			}
			return node.Kind() != ir.Func
		})
	}
	return found
}

// isMeantToCount reports whether a function's name says that its answers come in turn.
func isMeantToCount(fn ir.Node) bool {
	return strs.Contains(strings.ToLower(resolve.CalledAs(fn)+fn.Enclosing(ir.Class).Text()), "next", "retry", "backoff", "allow", "limit", "rotat", "spin", "tick", "cycle", "sampl", "robin")
}

// countersIn returns how a function spells the lasting variables that every call adds one to.
func countersIn(index *resolve.Index, fn ir.Node) (counters []string) {
	for step := range fn.Child(ir.Body).Find(ir.Assign) {
		target, value := step.Child(ir.Target), step.Child(ir.Value)
		adds := step.Text() == "+=" && value.Text() == "1" || value.Text() == "+" && value.Child(ir.Right).Text() == "1" && strings.Contains(value.Source(), testmodel.LastName(target))
		variable := index.Variable(target)
		if adds && step.Enclosing(ir.Func, ir.Loop, ir.ForEach, ir.Case, ir.Catch) == fn && (variable == nil || !fn.Contains(variable.Scope)) &&
			(step.Parent() == fn.Child(ir.Body) || step.Parent().Kind() != ir.Block) {
			counters = append(counters, target.Source())
		}
	}
	return counters
}

func isSmallNumber(node ir.Node) bool { return node.Kind() == ir.Number && len(node.Text()) == 1 }

func givesValue(index *resolve.Index, branch ir.Node) bool {
	if branch.Kind() != ir.Block {
		return constantsIn(index, branch) != nil && branch.Enclosing(ir.Return).OK()
	}
	return branch.First().Kind() == ir.Return && branch.First().Child(ir.Value).OK() &&
		(answerOf(index, branch).outputs != nil || branch.First().Child(ir.Value).Kind() == ir.Binary)
}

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
