package construct

import (
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// forDevelopment reports whether a node's path or class says that it is not what runs in production.
func forDevelopment(node ir.Node) bool {
	path := strs.PhraseOf(node.File().Path)
	samples := path.Has("examples samples docs") || (len(path) > 0 && strs.OneOf(path[0], "example", "sample")) // not Java's com/example
	return samples || (path.Has("dev development local testing") && path.Has("settings config configuration conf env server")) ||
		inSettingsFor(node, "dev development local test testing")
}

// inSettingsFor reports whether a node is in a class such as DevConfig.
func inSettingsFor(node ir.Node, purposes strs.List) bool {
	return strs.PhraseOf(node.Enclosing(ir.Class).Text()).HasPair(purposes, "config configuration settings")
}

// switchFragments are found in the conditions by which an operator opts in to something unsafe.
const switchFragments strs.List = "secure verif valid debug dev prod env local test tls ssl cert host trust skip allow disable ignore config cfg setting opt flag mode"

// isOptIn reports whether code runs only under a condition that reads like an operator's switch.
func isOptIn(node ir.Node) bool {
	around := node.Enclosing(ir.If, ir.Switch, ir.Choice, ir.Func)
	for ; around.OK() && (around.Kind() != ir.Func || around.Role() == ir.Arg); around = around.Enclosing(ir.If, ir.Switch, ir.Choice, ir.Func) {
		condition := around.Child(ir.Test)
		if around.Kind() == ir.Switch {
			condition = around.Child(ir.Value)
		}
		if !condition.Contains(node) && isSwitch(condition) {
			return true
		}
	}
	return false
}

// isSwitch reports whether a condition reads like a test of a setting. What a request sent is none.
func isSwitch(condition ir.Node) bool {
	if condition.Kind() == ir.Binary && strs.OneOf(condition.Text(), "&&", "||", "and", "or") {
		return isSwitch(condition.Child(ir.Left)) || isSwitch(condition.Child(ir.Right))
	}
	return switchFragments.OccursInFold(condition.Source()) &&
		!strs.Contains(condition.Source(), "request.method", "req.method", "r.Method", "getMethod()", "request.POST", "request.GET", "request.form", "request.args", "req.body", "req.query")
}

// bodyAround returns the function that holds a node, or else its file.
func bodyAround(node ir.Node) ir.Node {
	if function := node.Enclosing(ir.Func); function.OK() {
		return function
	}
	return node.File().Root()
}

// codeText returns a node's names and calls, without the comments and strings that may only speak of a check.
func codeText(root ir.Node) string {
	var text []byte
	root.Walk(func(node ir.Node) bool {
		switch {
		case node.Role() == ir.Callee && node.Size() <= 2:
			text = append(append(text, node.Source()...), "( "...)
		case node.Kind() == ir.Name || node.Kind() == ir.Member || node.Kind() == ir.Pair:
			text = append(append(text, node.Text()...), ' ')
		}
		return true
	})
	return string(text)
}

func isStaticallyTyped(node ir.Node) bool {
	return node.File().Language == ir.Go || node.File().Language == ir.Java
}
