package construct

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// reencoders are the words in the names of calls that keep a value's content, in another form.
const reencoders strs.List = "encode decode bytes bytearray buffer from str string strip trim lower upper lowercase normalize format sprintf concat " +
	"join append hex fromhex unhexlify b urlsafe base to utf byte array uint parse ljust pad copy value secret get char case space of"

func reencodes(call ir.Node) bool {
	callee := call.Child(ir.Callee)
	if callee.Kind() == ir.TypeName && !call.Has(ir.New) {
		return true
	}
	w := strs.PhraseOf(ir.LastPart(callee.Text()))
	return len(w) > 0 && lists.Every(w, reencoders.Has) && !slices.Equal(w, strs.Phrase{"get"})
}

// keepsText reports whether a call gives back what it is given, in another form.
func (s *scan) keepsText(call ir.Node) bool {
	return reencodes(call) || strs.OneOf(call.Child(ir.Callee).Text(), "dict", "dumps", "stringify", "repr", "append", "push", "getMessage", "list")
}

// ingredients visits an expression and what it is put together from within its
// function: operands, local variables' values, what re-encoding calls take, and what
// helpers make of a password.
func (s *scan) ingredients(expr ir.Node, visit func(ir.Node)) {
	seen := map[ir.Node]bool{}
	entered := map[ir.Node]ir.Node{} // helpers, to the calls that led into them
	var walk func(ir.Node)
	walk = func(node ir.Node) {
		if !node.OK() || seen[node] || len(seen) > maxVisits {
			return
		}
		seen[node] = true
		visit(node)
		switch node.Kind() {
		case ir.Name:
			for _, def := range s.localDefs(node) {
				if len(seen) > maxVisits {
					break
				}
				if def.Kind() == ir.Param {
					walk(def)
				} else if def.Parent().Kind() == ir.Assign {
					walk(def.Parent().Child(ir.Value))
				} else {
					walk(resolve.Assigned(def))
				}
			}
		case ir.Param:
			walk(entered[node.Parent()].ArgumentFor(node))
		case ir.Call:
			if reencodes(node) {
				walk(node.Child(ir.Callee).Child(ir.Object))
				for arg := range node.Each(ir.Arg) {
					walk(arg)
				}
			} else if helper := s.helperOnPassword(node); helper.OK() {
				entered[helper] = node
				for exit := range helper.Find(ir.Return) {
					walk(exit.Child(ir.Value))
				}
			}
		case ir.Binary, ir.Template, ir.List, ir.Pair, ir.Cast, ir.Await, ir.Spread, ir.Slice, ir.Choice, ir.Unary:
			for child := range node.Children() {
				if child.Role() != ir.Test {
					walk(child)
				}
			}
		}
	}
	walk(expr)
}

// helperOnPassword returns the project's function that a call gives a password to.
func (s *scan) helperOnPassword(call ir.Node) ir.Node {
	for arg := range call.Each(ir.Arg) {
		if mayNamePassword(arg.Text()) {
			for _, helper := range s.Targets(call).Nodes(resolve.Function) {
				return helper
			}
		}
	}
	return ir.Node{}
}

func (s *scan) localDefs(name ir.Node) []ir.Node {
	if variable := s.Variable(name); variable != nil && variable.Scope.File() == name.File() {
		return variable.Defs
	}
	return nil
}
