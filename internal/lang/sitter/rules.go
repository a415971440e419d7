package sitter

import "github.com/lingflow/lingflow/internal/ir"

// Skip is the rule for syntax that leaves nothing.
func Skip(*Lowerer, Node, ir.Role) {}

// Inner is the rule for syntax whose children stand in its place.
func Inner(l *Lowerer, n Node, role ir.Role) { l.Children(n, role) }

// Leaf returns the rule for a childless node whose text is its source.
func Leaf(kind ir.Kind) Rule {
	return func(l *Lowerer, n Node, role ir.Role) { l.Leaf(kind, role, n.Span()) }
}

// Fixed returns the rule for a childless node that always has one text.
func Fixed(kind ir.Kind, text string) Rule {
	return func(l *Lowerer, n Node, role ir.Role) { l.LeafWithText(kind, role, n.Span(), text) }
}

// Part adds something of a node to the ir node that is open.
type Part func(l *Lowerer, n Node)

// Shape returns the rule for a node of a kind that is made of parts.
func Shape(kind ir.Kind, parts ...Part) Rule {
	return func(l *Lowerer, n Node, role ir.Role) {
		l.Open(kind, role, n.Span())
		for _, part := range parts {
			part(l, n)
		}
		l.Close()
	}
}

// Text takes the text from a field.
func Text(field string) Part {
	return func(l *Lowerer, n Node) { l.TextAt(n.Field(field).Span()) }
}

// FixedText sets a fixed text.
func FixedText(text string) Part { return func(l *Lowerer, _ Node) { l.SetText(text) } }

// Flags adds modifiers.
func Flags(flags ir.Flag) Part { return func(l *Lowerer, _ Node) { l.Mark(flags) } }

// FlagsIf adds modifiers if the node has a child or token of a type.
func FlagsIf(typ string, flags ir.Flag) Part {
	return func(l *Lowerer, n Node) { l.MarkIf(n.Has(typ), flags) }
}

// Field lowers the children in a field.
func Field(name string, role ir.Role) Part {
	return func(l *Lowerer, n Node) { l.Field(n, name, role) }
}

// Block lowers the statement in a field as a Block.
func Block(field string, role ir.Role) Part {
	return func(l *Lowerer, n Node) { l.Block(n.Field(field), role) }
}

// Each lowers the children of a type.
func Each(typ string, role ir.Role) Part {
	return func(l *Lowerer, n Node) {
		for child := range n.Children() {
			if child.Is(typ) {
				l.Lower(child, role)
			}
		}
	}
}

// All lowers every named child.
func All(role ir.Role) Part { return func(l *Lowerer, n Node) { l.Children(n, role) } }

// InOrder lowers the first named children, one in each role.
func InOrder(roles ...ir.Role) Part {
	return func(l *Lowerer, n Node) {
		child := n.First()
		for _, role := range roles {
			l.Lower(child, role)
			child = child.Next()
		}
	}
}

// Jump returns the rule for break or continue.
func Jump(keyword string) Rule {
	return Shape(ir.Jump, FixedText(keyword), func(l *Lowerer, n Node) { l.Token(ir.Label, n.First(), ir.Key) })
}

// Update is the rule for ++ and --, before or after their operand.
func Update(l *Lowerer, n Node, role ir.Role) {
	text := "+="
	if n.Has("--") {
		text = "-="
	}
	l.Open(ir.Assign, role, n.Span())
	l.SetText(text)
	l.Lower(n.First(), ir.Target)
	l.ImplicitLeaf(ir.Number, ir.Value, n.Find("--").Or(n.Find("++")).Or(n).Span(), "1")
	l.Close()
}
