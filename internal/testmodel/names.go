package testmodel

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
)

// Dotted returns the names of a chain such as a.b(x).c, as "a.b.c".
func Dotted(node ir.Node) string {
	var names []string
	for {
		switch node.Kind() {
		case ir.Member:
			names, node = append(names, node.Text()), node.Child(ir.Object)
		case ir.Call, ir.Template:
			node = node.Child(ir.Callee)
		case ir.Index:
			node = node.Child(ir.Object)
		case ir.Await, ir.Cast:
			node = node.Child(ir.Value)
		case ir.Name, ir.This, ir.TypeName:
			return joinBackwards(node.Text(), names)
		default:
			return joinBackwards("", names)
		}
	}
}

func joinBackwards(first string, rest []string) string {
	if rest == nil {
		return first
	}
	slices.Reverse(rest)
	return first + "." + strings.Join(rest, ".")
}

// LastName returns the last name of a chain such as a.b(x).c.
func LastName(node ir.Node) string {
	for node.Kind() == ir.Call || node.Kind() == ir.Template {
		node = node.Child(ir.Callee)
	}
	switch node.Kind() {
	case ir.Name, ir.Member, ir.TypeName:
		return ir.LastPart(node.Text())
	}
	return ""
}
