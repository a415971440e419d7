package testmodel

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// registrar finds the tests that JavaScript declares by calling it and describe.
type registrar struct {
	aliases map[string]string // a local name to the chain that it stands for
	tests   []Test
}

func scriptTests(file *ir.File) []Test {
	r := registrar{aliases: map[string]string{}}
	r.readAliases(file.Root())
	r.collect(file.Root(), Test{Framework: scriptFramework(file)})
	return r.tests
}

func scriptFramework(file *ir.File) Framework {
	imports := func(module string) bool { return strs.Contains(file.Whole(), "'"+module+"'", `"`+module+`"`) }
	switch {
	case imports("node:test"):
		return NodeTest
	case imports("vitest"):
		return Vitest
	case imports("mocha"), imports("chai"), imports("assert"), imports("node:assert"):
		return Mocha
	}
	return Jest
}

func (r *registrar) readAliases(module ir.Node) {
	for item := range module.Children() {
		for name := range item.Each(ir.Item) {
			if name.Kind() != ir.Import {
				break
			}
			member := name.Child(ir.Key).Text()
			if name.Text() == "node:test" && strs.OneOf(member, "default", "") {
				member = "test"
			}
			if IsTestWord(member) || isSuiteWord(member) {
				r.aliases[name.Child(ir.Target).Text()] = member
			}
		}
		if target := item.Child(ir.Target); item.Kind() == ir.Assign && target.Kind() == ir.Name {
			if chain := r.chain(item.Child(ir.Value)); len(chain) > 0 && (IsTestWord(chain[0]) || isSuiteWord(chain[0])) {
				r.aliases[target.Text()] = strings.Join(chain, ".")
			}
		}
	}
}

// chain returns the names of a callee such as it.skip.each(rows). A choice between
// two, as in (ready ? it : it.skip), reads as a conditional skip.
func (r *registrar) chain(callee ir.Node) []string {
	if callee.Kind() == ir.Choice {
		if chain := r.chain(callee.Child(ir.Then)); len(chain) > 0 {
			return []string{chain[0], "skipIf"}
		}
	}
	root, rest, _ := strings.Cut(Dotted(callee), ".")
	if alias, ok := r.aliases[root]; ok {
		root = alias
	}
	if !strs.HasPrefix(root, "it", "test", "describe", "x", "f", "s", "context") {
		return nil
	}
	return strings.Split(strings.TrimSuffix(root+"."+rest, "."), ".")
}

// IsTestWord reports whether JavaScript's runners declare a test by a call of that name.
func IsTestWord(name string) bool {
	return strs.OneOf(name, "it", "test", "specify", "xit", "xtest", "xspecify", "fit")
}

func isSuiteWord(name string) bool {
	return strs.OneOf(name, "describe", "context", "suite", "xdescribe", "xcontext", "fdescribe")
}

func isModifier(name string) bool {
	return strs.OneOf(name, "skip", "only", "todo", "each", "for", "concurrent", "sequential", "serial", "parallel", "shuffle",
		"failing", "fails", "fail", "fixme", "skipIf", "runIf", "extend", "describe", "suite", "test", "it")
}

func (r *registrar) collect(scope ir.Node, outer Test) {
	scope.Walk(func(call ir.Node) bool {
		if call.Kind() != ir.Call || call.Role() == ir.Callee || call.Count(ir.Arg) == 0 {
			return true
		}
		if name := call.Child(ir.Callee); name.Kind() == ir.Member && !isModifier(name.Text()) {
			return true // before each link of a long chain is spelled out
		}
		chain := r.chain(call.Child(ir.Callee))
		if len(chain) == 0 || slices.ContainsFunc(chain[1:], func(name string) bool { return !isModifier(name) }) {
			return true
		}
		isSuite := slices.ContainsFunc(chain, isSuiteWord)
		if !isSuite && !IsTestWord(chain[0]) {
			return true
		}
		test := outer
		test.Node, test.Func, test.Name = call, Callback(call), title(call.Child(ir.Arg))
		test.Marks = slices.Clip(slices.Concat(outer.Marks, chainMarks(call, chain), guardMarks(call, scope)))
		switch {
		case isSuite && test.Func.OK():
			test.Suites = append(slices.Clip(outer.Suites), test.Name)
			test.Marks = append(test.Marks, bodyMarks(test.Func)...)
			r.collect(test.Func, test)
		case !isSuite && isTitled(call):
			if call.Count(ir.Arg) == 1 && !test.Func.OK() {
				test.Marks = append(test.Marks, Mark{Kind: Skip, Node: call})
			}
			r.tests = append(r.tests, test)
		}
		return false
	})
}

// isTitled tells a test from other uses of the same names, such as test.extend({}).
func isTitled(call ir.Node) bool {
	first := call.Child(ir.Arg).Kind()
	return first == ir.String || first == ir.Template || Callback(call).OK()
}

// Callback returns the last function literal among a call's arguments.
func Callback(call ir.Node) (fn ir.Node) {
	for arg := range call.Each(ir.Arg) {
		if arg.Kind() == ir.Func {
			fn = arg
		}
	}
	return fn
}

func title(node ir.Node) string {
	switch node.Kind() {
	case ir.String, ir.Func:
		return node.Text()
	case ir.Template:
		var all strings.Builder
		for part := range node.Each(ir.Item) {
			all.WriteString(title(part))
		}
		return all.String()
	case ir.Binary:
		return title(node.Child(ir.Left)) + title(node.Child(ir.Right))
	}
	return "%s"
}
