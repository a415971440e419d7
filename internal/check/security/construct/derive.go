package construct

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// derivation tells which expressions of a function are made from some of its values.
type derivation struct {
	*scan
	isSeed    func(ir.Node) bool
	isOpaque  func(ir.Node) bool // the calls whose results are not made from their arguments
	variables map[*resolve.Variable]bool
}

// derive follows a function's seeds through its variables, in the order of its text.
func (s *scan) derive(function ir.Node, isSeed func(ir.Node) bool) derivation {
	return s.deriveUntil(function, isSeed, func(ir.Node) bool { return false })
}

func (s *scan) deriveUntil(function ir.Node, isSeed, isOpaque func(ir.Node) bool) derivation {
	d := derivation{s, memoised(isSeed), memoised(isOpaque), map[*resolve.Variable]bool{}}
	function.Walk(func(node ir.Node) bool {
		switch node.Kind() {
		case ir.Param, ir.Name:
			if (node.Kind() == ir.Param || node.Parent().Kind() == ir.Pair) && d.isSeed(node) {
				d.mark(node)
			}
		case ir.Assign, ir.ForEach:
			if d.reaches(node.Child(ir.Value)) {
				d.mark(node.Child(ir.Target))
			}
		case ir.Call:
			d.markOutputs(node)
		}
		return true
	})
	return d
}

// markOutputs marks what a call hands to its callbacks, leaves in a cursor, or writes through Go's pointers.
func (d derivation) markOutputs(call ir.Node) {
	if callee := call.Child(ir.Callee); callee.Text() == "execute" && strs.ContainsFold(callee.Child(ir.Object).Text(), "cur") && d.reaches(call) {
		d.mark(callee.Child(ir.Object)) // its rows are fetched next
	}
	for arg := range call.Each(ir.Arg) {
		if arg.Kind() == ir.Unary && arg.Text() == "&" && d.reaches(call) {
			d.mark(arg.Child(ir.Value))
		} else if arg.Kind() == ir.Func && d.reaches(call) {
			for param := range arg.Each(ir.Parameter) {
				d.mark(param)
			}
		}
	}
}

func (d derivation) mark(target ir.Node) {
	target.Walk(func(node ir.Node) bool {
		if kind := node.Kind(); (kind == ir.Name || kind == ir.Param) && node.Text() != "err" && d.Variable(node) != nil {
			d.variables[d.Variable(node)] = true
		}
		return slices.Contains([]ir.Kind{ir.List, ir.Map, ir.Pair}, node.Kind())
	})
}

// reaches reports whether an expression holds a seed or what was made from one. The bodies of callbacks do not count.
func (d derivation) reaches(expr ir.Node) (found bool) {
	expr.Walk(func(node ir.Node) bool {
		found = found || (node.Kind() == ir.Name && len(d.variables) > 0 && d.variables[d.Variable(node)]) || d.isSeed(node)
		return !found && node.Kind() != ir.Func && (node.Kind() != ir.Call || !d.isOpaque(node))
	})
	return found
}
