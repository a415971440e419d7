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
		if isBinding(node) && d.isSeed(node) {
			d.mark(node)
		} else if from, targets := transferAt(node); targets != nil && d.reaches(from) {
			d.mark(targets...)
		}
		return true
	})
	return d
}

// isBinding reports whether a node can be a seed and the variable that holds it at once.
func isBinding(node ir.Node) bool {
	return node.Kind() == ir.Param || (node.Kind() == ir.Name && node.Parent().Kind() == ir.Pair)
}

// transferAt returns the targets that a node fills, and the expression that they are made from.
func transferAt(node ir.Node) (from ir.Node, targets []ir.Node) {
	switch node.Kind() {
	case ir.Assign, ir.ForEach:
		return node.Child(ir.Value), []ir.Node{node.Child(ir.Target)}
	case ir.Call:
		return node, outputsOf(node)
	}
	return from, nil
}

// outputsOf returns what a call hands to its callbacks, leaves in a cursor, or writes through Go's pointers.
func outputsOf(call ir.Node) (outputs []ir.Node) {
	if callee := call.Child(ir.Callee); callee.Text() == "execute" && strs.ContainsFold(callee.Child(ir.Object).Text(), "cur") {
		outputs = append(outputs, callee.Child(ir.Object)) // its rows are fetched next
	}
	for arg := range call.Each(ir.Arg) {
		if arg.Kind() == ir.Unary && arg.Text() == "&" {
			outputs = append(outputs, arg.Child(ir.Value))
		} else if arg.Kind() == ir.Func {
			outputs = slices.AppendSeq(outputs, arg.Each(ir.Parameter))
		}
	}
	return outputs
}

func (d derivation) mark(targets ...ir.Node) {
	for _, variable := range d.variablesIn(targets...) {
		d.variables[variable] = true
	}
}

func (s *scan) variablesIn(targets ...ir.Node) (variables []*resolve.Variable) {
	for _, target := range targets {
		target.Walk(func(node ir.Node) bool {
			if kind := node.Kind(); (kind == ir.Name || kind == ir.Param) && node.Text() != "err" && s.Variable(node) != nil {
				variables = append(variables, s.Variable(node))
			}
			return slices.Contains([]ir.Kind{ir.List, ir.Map, ir.Pair}, node.Kind())
		})
	}
	return variables
}

// reaches reports whether an expression holds a seed or what was made from one. The bodies of callbacks do not count.
func (d derivation) reaches(expr ir.Node) (found bool) {
	expr.Walk(func(node ir.Node) bool {
		found = found || (node.Kind() == ir.Name && len(d.variables) > 0 && d.variables[d.Variable(node)]) || d.isSeed(node)
		return !found && node.Kind() != ir.Func && (node.Kind() != ir.Call || !d.isOpaque(node))
	})
	return found
}
