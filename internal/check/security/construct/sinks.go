package construct

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// firstSink returns the first node of the function around a value that is given what is made
// from it. inputsOf returns what a node takes, if it is a sink of the kind that topic names.
//
// It answers as [scan.derive] would with that one seed, but works backwards from the
// sinks, once for all of a function's values.
func (s *scan) firstSink(value ir.Node, topic string, inputsOf func(ir.Node) []ir.Node) ir.Node {
	body := bodyAround(value)
	return remember(s, body, "sinks of "+topic, func() map[ir.Node]ir.Node { return s.sinksIn(body, inputsOf) })[value]
}

// itselfIf is the inputs of a sink that is an expression.
func itselfIf(isSink func(ir.Node) bool) func(ir.Node) []ir.Node {
	return func(node ir.Node) []ir.Node {
		if isSink(node) {
			return []ir.Node{node}
		}
		return nil
	}
}

// drainage holds the first sink that each expression and variable leads to.
type drainage struct {
	*scan
	ofNode     map[ir.Node]ir.Node
	ofVariable map[*resolve.Variable]ir.Node
}

func (s *scan) sinksIn(function ir.Node, inputsOf func(ir.Node) []ir.Node) map[ir.Node]ir.Node {
	d := drainage{s, map[ir.Node]ir.Node{}, map[*resolve.Variable]ir.Node{}}
	var nodes []ir.Node
	function.Walk(func(node ir.Node) bool {
		for _, input := range inputsOf(node) {
			d.drain(input, node)
		}
		nodes = append(nodes, node)
		return true
	})
	bound := map[ir.Node]ir.Node{}
	for _, node := range slices.Backward(nodes) {
		if isBinding(node) {
			bound[node] = d.sinkOf(node)
		}
		if from, targets := transferAt(node); targets != nil {
			d.drain(from, d.sinkOf(targets...))
		}
	}
	for node, sink := range bound {
		d.ofNode[node] = earlier(d.ofNode[node], sink)
	}
	return d.ofNode
}

func (d drainage) sinkOf(targets ...ir.Node) (sink ir.Node) {
	for _, variable := range d.variablesIn(targets...) {
		sink = earlier(sink, d.ofVariable[variable])
	}
	return sink
}

// drain notes that all which an expression holds leads to a sink.
func (d drainage) drain(expr, sink ir.Node) {
	expr.Walk(func(node ir.Node) bool {
		if known := d.ofNode[node]; earlier(known, sink) == known {
			return false
		}
		d.ofNode[node] = sink
		if node.Kind() == ir.Name && d.Variable(node) != nil {
			d.ofVariable[d.Variable(node)] = earlier(d.ofVariable[d.Variable(node)], sink)
		}
		return node.Kind() != ir.Func
	})
}

func earlier(a, b ir.Node) ir.Node {
	if !a.OK() || (b.OK() && b.ID() < a.ID()) {
		return b
	}
	return a
}
