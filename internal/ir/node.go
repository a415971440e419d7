package ir

import (
	"iter"
	"slices"
)

// Node is a comparable handle on one node of a [File]. The zero Node is absent:
// its kind is [None] and every method answers with a zero value, so that a chain
// such as call.Child(Callee).Child(Object).Text() needs no checks on the way.
type Node struct {
	file *File
	id   int32
}

type record struct {
	span       Span
	text       Span
	parent     int32
	after      int32 // the first node past this subtree
	flags      Flag
	kind       Kind
	role       Role
	inPool     bool
	regionRole regionRole
}

var absent record

func (n Node) record() *record {
	if n.file == nil {
		return &absent
	}
	return &n.file.nodes[n.id]
}

// OK reports whether the node is present.
func (n Node) OK() bool { return n.file != nil }

// File returns the file that holds the node.
func (n Node) File() *File { return n.file }

// ID is the node's position in pre-order, for tables that are slices.
func (n Node) ID() int { return int(n.id) }

// Kind returns what the node is.
func (n Node) Kind() Kind { return n.record().kind }

// Role returns what the node is to its parent.
func (n Node) Role() Role { return n.record().role }

// Flags returns the node's modifiers.
func (n Node) Flags() Flag { return n.record().flags }

// Has reports whether the node has any of flags.
func (n Node) Has(flags Flag) bool { return n.record().flags&flags != 0 }

// Span returns where the node stands in the source.
func (n Node) Span() Span { return n.record().span }

// Text returns the name, operator or value that the node's [Kind] describes.
func (n Node) Text() string {
	if n.file == nil {
		return ""
	}
	r := &n.file.nodes[n.id]
	if r.inPool {
		return n.file.pool[r.text.Start:r.text.End]
	}
	return n.file.Slice(r.text)
}

// Source returns the node as it is written.
func (n Node) Source() string {
	if n.file == nil {
		return ""
	}
	n.enterText()
	return n.file.Slice(n.Span())
}

// Line returns the line on which the node starts.
func (n Node) Line() int {
	if n.file == nil {
		return 0
	}
	return n.file.LineOf(n.Span().Start)
}

// Parent returns the node above; the Module has none.
func (n Node) Parent() Node {
	if n.id == 0 {
		return Node{}
	}
	return Node{n.file, n.record().parent}
}

// Enclosing returns the nearest ancestor of one of the kinds.
func (n Node) Enclosing(kinds ...Kind) Node {
	for n = n.Parent(); n.OK() && !slices.Contains(kinds, n.Kind()); {
		n = n.Parent()
	}
	return n
}

// Contains reports whether other is n or lies below it.
func (n Node) Contains(other Node) bool {
	return n.file == other.file && n.id <= other.id && other.id < n.record().after
}

// After returns the ID that follows the subtree.
func (n Node) After() int { return int(n.record().after) }

// Size returns the number of nodes in the subtree, n included.
func (n Node) Size() int {
	n.enterAll()
	return int(n.record().after - n.id)
}

// First returns the first child.
func (n Node) First() Node {
	n.enter()
	if n.id+1 >= n.record().after {
		return Node{}
	}
	return Node{n.file, n.id + 1}
}

// Next returns the following sibling.
func (n Node) Next() Node {
	n.Parent().enter()
	if after := n.record().after; after < n.Parent().record().after {
		return Node{n.file, after}
	}
	return Node{}
}

// Child returns the first child in the role.
func (n Node) Child(role Role) Node { return n.Nth(role, 0) }

// Nth returns the child at index, from 0, among those in the role.
func (n Node) Nth(role Role, index int) Node {
	if kind := n.Kind(); (kind == Block || kind == Module) && role != Item && role < Doc {
		return Node{} // or each statement that asked its parent would pass all the others
	}
	n.enter()
	for id, after := n.id+1, n.record().after; id < after; id = n.file.nodes[id].after {
		if n.file.nodes[id].role == role {
			if index == 0 {
				return Node{n.file, id}
			}
			index--
		}
	}
	return Node{}
}

// Last returns the last child in the role.
func (n Node) Last(role Role) (last Node) {
	for child := range n.Each(role) {
		last = child
	}
	return last
}

// Ordinal returns the node's index, from 0, among its siblings in the same role.
func (n Node) Ordinal() int {
	index := 0
	for sibling := range n.Parent().Each(n.Role()) {
		if sibling == n {
			break
		}
		index++
	}
	return index
}

// Count returns the number of children in the role.
func (n Node) Count(role Role) int {
	count := 0
	for range n.Each(role) {
		count++
	}
	return count
}

// Children yields every child.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		n.enter()
		for id, after := n.id+1, n.record().after; id < after; id = n.file.nodes[id].after {
			if !yield(Node{n.file, id}) {
				return
			}
		}
	}
}

// Each yields the children in the role.
func (n Node) Each(role Role) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		n.enter()
		for id, after := n.id+1, n.record().after; id < after; id = n.file.nodes[id].after {
			if n.file.nodes[id].role == role && !yield(Node{n.file, id}) {
				return
			}
		}
	}
}

// Find yields the nodes of a kind in the subtree, n included, in pre-order.
func (n Node) Find(kind Kind) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		n.enterAll()
		for id, after := n.id, n.record().after; id < after; id++ {
			if n.file.nodes[id].kind == kind && !yield(Node{n.file, id}) {
				return
			}
		}
	}
}

// Walk visits the subtree in pre-order, and descends where visit returns true.
func (n Node) Walk(visit func(Node) bool) {
	for id, after := n.id, n.record().after; id < after; {
		if node := (Node{n.file, id}); visit(node) {
			node.enter()
			id++
		} else {
			id = n.file.nodes[id].after
		}
	}
}

// Search returns the first node of the subtree, in pre-order, that passes test.
func (n Node) Search(test func(Node) bool) (found Node) {
	n.Walk(func(node Node) bool {
		if !found.OK() && test(node) {
			found = node
		}
		return !found.OK()
	})
	return found
}

// Any reports whether a node of the subtree, n included, passes test.
func (n Node) Any(test func(Node) bool) bool { return n.Search(test).OK() }
