package sitter

import (
	"iter"

	"github.com/lingflow/lingflow/internal/ir"
)

// Node is a node of a grammar's tree, valid while its file is lowered. Looking for
// one that is not there gives an absent node, which has no type and no children.
// Comments are never among a node's children.
type Node struct {
	tree *tree
	id   uint32
}

const errorSymbol = 0xFFFF

func (n Node) record() *record { return &n.tree.nodes[n.id] }

// OK reports whether the node is present.
func (n Node) OK() bool { return n.id != 0 }

// Type returns the grammar's name for the node; a token's is its text.
func (n Node) Type() string {
	switch symbol := n.record().symbol; {
	case n.id == 0:
		return ""
	case int(symbol) >= len(n.tree.grammar.types):
		return "ERROR"
	default:
		return n.tree.grammar.types[symbol]
	}
}

// Is reports whether the node has the type.
func (n Node) Is(typ string) bool { return n.Type() == typ }

// Named reports whether the node is more than a keyword or punctuation.
func (n Node) Named() bool { return n.record().flags&named != 0 }

// FieldName returns the field of its parent that the node fills, if any.
func (n Node) FieldName() string { return n.tree.grammar.fields[n.record().field] }

// Span returns where the node stands.
func (n Node) Span() ir.Span { return n.record().span }

// Through returns the span from the start of n to the end of last, if that is present.
func (n Node) Through(last Node) ir.Span {
	return ir.Span{Start: n.Span().Start, End: max(n.Span().End, last.Span().End)}
}

// Source returns the node as it is written.
func (n Node) Source() string { return n.tree.source[n.Span().Start:n.Span().End] }

// Size returns the number of nodes in the subtree, tokens included.
func (n Node) Size() int { return int(n.record().after - n.id) }

// Parent returns the node above.
func (n Node) Parent() Node { return Node{n.tree, n.record().parent} }

// Or returns n if it is present, and else other.
func (n Node) Or(other Node) Node {
	if n.OK() {
		return n
	}
	return other
}

// All yields the children, tokens included.
func (n Node) All() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		nodes := n.tree.nodes
		for id, after := n.id+1, nodes[n.id].after; id < after; id = nodes[id].after {
			if nodes[id].flags&trivia == 0 && !yield(Node{n.tree, id}) {
				return
			}
		}
	}
}

// Children yields the named children.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := n.First(); child.OK() && yield(child); {
			child = child.Next()
		}
	}
}

// Descendants yields the subtree in pre-order, with its tokens and comments.
func (n Node) Descendants() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for id := n.id; id < n.record().after && yield(Node{n.tree, id}); {
			id++
		}
	}
}

// First returns the first named child.
func (n Node) First() Node { return n.tree.namedFrom(n.id+1, n.record().after) }

// Next returns the next named sibling.
func (n Node) Next() Node { return n.tree.namedFrom(n.record().after, n.Parent().record().after) }

func (t *tree) namedFrom(id, after uint32) Node {
	for ; id < after; id = t.nodes[id].after {
		if t.nodes[id].flags&named != 0 {
			return Node{t, id}
		}
	}
	return Node{t, 0}
}

// Last returns the last named child.
func (n Node) Last() Node {
	last := Node{n.tree, 0}
	for child := range n.Children() {
		last = child
	}
	return last
}

// Field returns the first child in a field.
func (n Node) Field(name string) Node {
	nodes, fields := n.tree.nodes, n.tree.grammar.fields
	for id, after := n.id+1, nodes[n.id].after; id < after; id = nodes[id].after {
		if fields[nodes[id].field] == name {
			return Node{n.tree, id}
		}
	}
	return Node{n.tree, 0}
}

// Find returns the first child, or token, of a type.
func (n Node) Find(typ string) Node {
	for child := range n.All() {
		if child.Is(typ) {
			return child
		}
	}
	return Node{n.tree, 0}
}

// Has reports whether a child, or token, has the type.
func (n Node) Has(typ string) bool { return n.Find(typ).OK() }

// Repeatable reports whether a node is small enough to be lowered more than once.
// Without a bound, nested repeats would make a tree of exponential size.
func (n Node) Repeatable() bool { return n.Size() <= 32 }
