package testmodel

import "github.com/lingflow/lingflow/internal/ir"

// Dotted returns the names of a chain such as a.b(x).c, as "a.b.c".
func Dotted(node ir.Node) string {
	switch node.Kind() {
	case ir.Name, ir.This, ir.TypeName:
		return node.Text()
	case ir.Member:
		return Dotted(node.Child(ir.Object)) + "." + node.Text()
	case ir.Call, ir.Template:
		return Dotted(node.Child(ir.Callee))
	case ir.Index:
		return Dotted(node.Child(ir.Object))
	case ir.Await, ir.Cast:
		return Dotted(node.Child(ir.Value))
	}
	return ""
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
