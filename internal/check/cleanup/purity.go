package cleanup

import (
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// pure reports whether running a definition or an expression changes nothing and cannot
// fail. Names count as pure only with names: a local may be there to keep an object alive.
func pure(node ir.Node, names bool) bool {
	if !node.OK() { // the value of a bare declaration
		return true
	}
	language := node.File().Language
	switch node.Kind() {
	case ir.String, ir.Number, ir.Bool, ir.Null, ir.Regex, ir.Label, ir.Pass, ir.TypeName:
		return true
	case ir.Name:
		return names || resolve.Binder(node).OK() || node.Role() == ir.Decorator
	case ir.Member:
		return names && (language == ir.Go || strs.IsCapitalised(node.Text()))
	case ir.Call:
		if !conventionsOf(language).pureCalls.Has(strings.TrimSuffix(node.Child(ir.Callee).Source(), "<>")) {
			return false
		}
	case ir.Binary:
		if strs.OneOf(node.Text(), "/", "//", "%", "<-") {
			return false
		}
	case ir.Unary:
		if !strs.OneOf(node.Text(), "-", "+", "!", "~", "&") {
			return false
		}
	case ir.Func:
		if node.Has(ir.Implicit) && !node.Has(ir.Constructor) && language == ir.JavaScript { // a static block
			return false
		}
	case ir.Class:
		if language == ir.Go || language == ir.Java {
			return true
		}
	case ir.Assign:
		if language == ir.Go && node.Has(ir.Constant) && names {
			return node.Child(ir.Target).Kind() == ir.Name
		}
		if kind := node.Child(ir.Target).Kind(); kind != ir.Name || strings.HasPrefix(strings.TrimSpace(node.File().Line(node.Line())), "using ") {
			return false
		}
	case ir.List, ir.Map, ir.Pair, ir.Param, ir.Block, ir.Template, ir.Export, ir.Cast:
	default:
		return false
	}
	for child := range node.Children() {
		skipped := (child.Role() == ir.Callee && node.Kind() == ir.Call) || (child.Role() == ir.Body && node.Kind() == ir.Func)
		if !skipped && (!pure(child, names) || child.Role() == ir.Callee || (child.Role() == ir.Decorator && !conventionsOf(language).plainDecorators.Has(child.Text()))) {
			return false
		}
	}
	return true
}
