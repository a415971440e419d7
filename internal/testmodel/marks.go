package testmodel

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// MarkKind says what a mark does to a test.
type MarkKind uint8

// The kinds of mark.
const (
	// Skip keeps the test from running.
	Skip MarkKind = iota + 1
	// ExpectFailure turns the test's failure into a pass.
	ExpectFailure
	// Only keeps the other tests from running.
	Only
)

// Mark is a decorator, modifier, option or call that changes whether a test counts.
type Mark struct {
	Kind MarkKind
	Node ir.Node
	// Conditional is set when the mark holds only sometimes, or for one row or subtest.
	Conditional bool
}

// Silences reports whether the marked test can never fail a run.
func (m Mark) Silences() bool { return m.Kind != Only && !m.Conditional }

// namedMark reads a mark from the name that its framework gives it.
func namedMark(name string, node ir.Node) (Mark, bool) {
	mark := Mark{Kind: Skip, Node: node}
	condition := node.Argument(0, "condition")
	switch {
	case strs.OneOf(name, "skip", "todo", "fixme", "xit", "xtest", "xspecify", "xdescribe", "xcontext", "Disabled", "Ignore", "nottest"):
	case strs.OneOf(name, "only", "fit", "fdescribe"):
		mark.Kind = Only
	case strs.OneOf(name, "expectedFailure", "failing", "fails", "fail", "ExpectedToFail"):
		mark.Kind = ExpectFailure
	case name == "xfail":
		mark.Kind, mark.Conditional = ExpectFailure, condition.OK() && !isLiterally(condition, true)
	case strs.OneOf(name, "skipif", "skipIf", "assumeFalse"):
		mark.Conditional = !isLiterally(condition, true)
	case strs.OneOf(name, "skipUnless", "runIf", "assumeTrue"):
		mark.Conditional = !isLiterally(condition, false)
	case strs.HasPrefix(name, "Disabled", "Enabled", "skip_", "skipIf", "skipUnless", "assumeThat", "assumeNotNull", "importorskip"):
		mark.Conditional = true
	default:
		return mark, false
	}
	return mark, true
}

// isLiterally reports whether an expression is a literal of that truth.
func isLiterally(node ir.Node, truth bool) bool {
	switch node.Kind() {
	case ir.Bool:
		return (node.Text() == "true") == truth
	case ir.Number:
		return (node.Text() != "0") == truth
	case ir.Unary:
		return node.Text() == "!" && isLiterally(node.Child(ir.Value), !truth)
	}
	return false
}

func decoratorMarks(node ir.Node) []Mark {
	var marks []Mark
	for d := range node.Each(ir.Decorator) {
		marks = append(marks, MarksOf(d)...)
		if isLiterally(d.Argument(-1, "enabled"), false) {
			marks = append(marks, Mark{Kind: Skip, Node: d})
		}
		for pair := range d.Find(ir.Pair) {
			if pair.Text() != "marks" {
				continue
			}
			for _, mark := range MarksOf(pair.Child(ir.Value)) {
				mark.Conditional = true
				marks = append(marks, mark)
			}
		}
	}
	return marks
}

// MarksOf reads a mark, a list of them, or a module's variable that holds one.
func MarksOf(node ir.Node) (marks []Mark) {
	if node.Kind() == ir.List {
		for item := range node.Each(ir.Item) {
			marks = append(marks, MarksOf(item)...)
		}
		return marks
	}
	if node.Kind() == ir.Name {
		if mark, ok := ir.Derived(node.File(), markVariablesOf)[node.Text()]; ok {
			mark.Node = node
			return []Mark{mark}
		}
	}
	if mark, ok := namedMark(LastName(node), node); ok {
		return []Mark{mark}
	}
	return nil
}

// markVariables holds the first mark that a module gives to each of its variables.
type markVariables map[string]Mark

func markVariablesOf(file *ir.File) markVariables {
	marks := markVariables{}
	for item := range file.Root().Children() {
		name, value := item.Child(ir.Target).Text(), item.Child(ir.Value)
		if mark, ok := namedMark(LastName(value), value); ok && item.Kind() == ir.Assign && marks[name].Kind == 0 {
			marks[name] = mark
		}
	}
	return marks
}

// scopeMarks reads the statements of a module or class that mark all its tests.
func scopeMarks(block ir.Node) []Mark {
	var marks []Mark
	for item := range block.Children() {
		switch name := item.Child(ir.Target).Text(); {
		case item.Kind() == ir.Assign && name == "pytestmark":
			marks = append(marks, MarksOf(item.Child(ir.Value))...)
		case item.Kind() == ir.Assign && name == "__test__" && isLiterally(item.Child(ir.Value), false):
			marks = append(marks, Mark{Kind: Skip, Node: item})
		case item.Kind() == ir.Call, item.Kind() == ir.If, item.Kind() == ir.Throw:
			marks = append(marks, callMarks(item, block)...)
		case item.Kind() == ir.Func && (strs.OneOf(item.Text(), "setUp", "setUpClass", "setUpModule", "setup_method", "setup_class") ||
			item.DecoratorNamed("Before", "BeforeEach", "BeforeAll", "BeforeClass").OK() || IsAutouse(item)):
			marks = append(marks, bodyMarks(item)...)
		}
	}
	return marks
}

// markRedefined marks the Python tests that a later one of the same name replaces.
func markRedefined(tests []Test) {
	type slot struct {
		scope ir.Node
		name  string
	}
	later := map[slot]ir.Node{}
	for i, test := range slices.Backward(tests) {
		place := slot{test.Node.Parent(), test.FullName()}
		if replacement := later[place]; replacement.OK() && replacement != test.Node {
			tests[i].Marks = append(slices.Clip(test.Marks), Mark{Kind: Skip, Node: replacement})
		}
		later[place] = test.Node
	}
}

// guardMarks reads what stands between a test's declaration and its scope: conditions, and functions that nothing calls.
func guardMarks(test, scope ir.Node) (marks []Mark) {
	for node := test; node.OK() && node != scope; node = node.Parent() {
		switch isThen, branch := node.Role() == ir.Then, node.Parent(); {
		case branch.Kind() == ir.If && (isThen || node.Role() == ir.Else):
			if condition := branch.Child(ir.Test); !isLiterally(condition, isThen) {
				marks = append(marks, Mark{Kind: Skip, Node: condition, Conditional: !isLiterally(condition, !isThen)})
			}
		case node != test && isNeverCalled(node):
			marks = append(marks, Mark{Kind: Skip, Node: node.Child(ir.Body)})
		}
	}
	return marks
}

// isNeverCalled reports whether a node declares a function that is not exported, and whose name is in its file only there.
func isNeverCalled(fn ir.Node) bool {
	if fn.Kind() != ir.Func {
		return false
	}
	declaration, name := fn, fn.Text()
	if fn.Parent().Kind() == ir.Assign && fn.Parent().Has(ir.Declares) {
		declaration, name = fn.Parent(), fn.Parent().Child(ir.Target).Text()
	}
	return declaration.Parent().Kind() == ir.Module && !declaration.Has(ir.Exported) && name != "" && occursOnce(fn.File().Whole(), name, int(declaration.Span().Start))
}

// occursOnce looks from an offset onwards first, since a function is mostly called soon after it is declared.
func occursOnce(text, name string, from int) bool {
	_, rest, _ := strings.Cut(text[from:], name)
	return !strings.Contains(rest, name) && strings.Count(text, name) == 1
}

// classMarks reads the marks of a class of tests. JUnit passes by an inner class that is not @Nested.
func classMarks(class ir.Node) []Mark {
	marks := decoratorMarks(class)
	isInner := class.File().Language == ir.Java && class.DeclaringClass().OK() && !class.DeclaringClass().Has(ir.Abstract) && !class.Has(ir.Static|ir.Abstract)
	if isInner && !class.Child(ir.Decorator).OK() && !HasSubclass(class) && !class.DeclaringClass().DecoratorNamed("RunWith").OK() {
		marks = append(marks, Mark{Kind: Skip, Node: class})
	}
	return marks
}

// IsAutouse reports whether a function is a pytest fixture that runs without being asked for.
func IsAutouse(fn ir.Node) bool {
	return isLiterally(fn.DecoratorNamed("fixture").Argument(-1, "autouse"), true)
}

// chainMarks reads it.skip(...), it.skipIf(c)(...) and test("x", {skip: true}, ...).
func chainMarks(call ir.Node, chain []string) []Mark {
	var marks []Mark
	for _, name := range chain {
		if mark, ok := namedMark(name, call.Child(ir.Callee)); ok {
			marks = append(marks, mark)
		}
	}
	for arg := range call.Each(ir.Arg) {
		for option := range arg.Each(ir.Item) {
			value := option.Child(ir.Value)
			if mark, ok := namedMark(option.Text(), option); ok && option.Kind() == ir.Pair && !isLiterally(value, false) {
				mark.Conditional = value.Kind() != ir.String && !isLiterally(value, true)
				marks = append(marks, mark)
			}
		}
	}
	return marks
}

func bodyMarks(fn ir.Node) []Mark {
	body := fn.Child(ir.Body)
	return callMarks(body, body)
}

// callMarks finds the calls under node that skip the running test. Those that are
// not plain statements of block are conditional.
func callMarks(node, block ir.Node) (marks []Mark) {
	node.Walk(func(call ir.Node) bool {
		if call.Kind() != ir.Call {
			return true
		}
		name := LastName(call)
		if IsTestWord(name) || isSuiteWord(name) {
			return block.Parent().Parent().Kind() != ir.Call || !isSuiteWord(LastName(block.Parent().Parent()))
		}
		mark, ok := Mark{Kind: Skip, Node: call}, isSkipCall(call)
		if strs.HasPrefix(name, "assume") {
			mark, ok = namedMark(name, call)
		}
		if ok {
			statement := call
			if slices.Contains([]ir.Kind{ir.Throw, ir.Return}, call.Parent().Kind()) {
				statement = call.Parent()
			}
			mark.Conditional = mark.Conditional || statement.Parent() != block
			marks = append(marks, mark)
		}
		return true
	})
	return marks
}

func isSkipCall(call ir.Node) bool {
	callee := call.Child(ir.Callee)
	object := callee.Child(ir.Object)
	switch callee.Text() {
	case "skipTest", "SkipTest", "SkipNow", "Skipf":
		return true
	case "Skip":
		return LastName(object) == "T" || isHandle(object)
	case "skip", "xfail", "todo":
		return object.Kind() == ir.This || object.Text() == "pytest" || isHandle(object) ||
			(callee.Kind() == ir.Name && call.File().Language == ir.Python && call.Role() == ir.Item)
	case "abort":
		return object.Text() == "Assumptions"
	}
	return false
}

// isHandle reports whether a name is the first parameter of an enclosing function
// that a runner calls with its test context.
func isHandle(name ir.Node) bool {
	for fn := name.Enclosing(ir.Func); name.Kind() == ir.Name && fn.OK(); fn = fn.Enclosing(ir.Func) {
		param := fn.Child(ir.Parameter)
		if param.Text() == name.Text() {
			return strings.HasPrefix(param.Child(ir.Type).Text(), "testing.") ||
				(fn.File().Language == ir.JavaScript && IsTestWord(LastName(fn.Parent())))
		}
	}
	return false
}
