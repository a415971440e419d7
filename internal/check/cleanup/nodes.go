package cleanup

import "github.com/lingflow/lingflow/internal/ir"

// statementOf returns the statement that a node is a part of.
func statementOf(node ir.Node) ir.Node {
	for kind := node.Parent().Kind(); kind != ir.Block && kind != ir.Module && kind != ir.None; kind = node.Parent().Kind() {
		node = node.Parent()
	}
	return node
}

func rootOf(node ir.Node) ir.Node {
	for node.Kind() == ir.Member {
		node = node.Child(ir.Object)
	}
	return node
}

func isMember(node ir.Node) bool {
	holder := node.Parent().Parent().Kind()
	return holder == ir.Class || holder == ir.TypeName || node.Child(ir.Receiver).OK()
}

// offsetOfName returns where a definition's name stands.
func offsetOfName(node ir.Node, name string) int {
	start := node.Span().Start
	for child := range node.Children() {
		if role := child.Role(); role == ir.Decorator || role == ir.Receiver {
			start = max(start, child.Span().End)
		}
	}
	for offset := range occurrences(node.File().Source[start:node.Span().End], name) {
		return int(start) + offset
	}
	return int(node.Span().Start)
}

func setOf(nodes []ir.Node) map[ir.Node]bool {
	set := make(map[ir.Node]bool, len(nodes))
	for _, node := range nodes {
		set[node] = true
	}
	return set
}

// previousSibling returns the node that [ir.Node.Next] leads from, or the absent node.
func previousSibling(node ir.Node) ir.Node {
	previous := node.File().Node(node.ID() - 1)
	for previous.OK() && previous.Parent() != node.Parent() {
		previous = previous.Parent()
	}
	return previous
}

func holdsKind(root ir.Node, kind ir.Kind) bool {
	return root.Any(func(node ir.Node) bool { return node.Kind() == kind })
}
