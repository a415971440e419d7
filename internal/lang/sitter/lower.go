package sitter

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
)

// Lowerer builds one file. Its methods do nothing for an absent node.
type Lowerer struct {
	*ir.Builder
	Source string
	// Broken says that the grammar rejected the file, and the tree is a guess.
	Broken bool
}

// Lower lowers a node by its rule.
func (l *Lowerer) Lower(n Node, role ir.Role) {
	r, rules := n.record(), n.tree.grammar.rules
	switch {
	case r.flags&(named|missing) != named:
	case r.symbol == errorSymbol:
		l.Wrap(ir.Error, n, role, ir.Item)
	case rules[r.symbol] != nil:
		rules[r.symbol](l, n, role)
	default:
		l.Other(n, role)
	}
}

// Other lowers a node that has no kind of its own.
func (l *Lowerer) Other(n Node, role ir.Role) {
	l.Open(ir.Other, role, n.Span())
	l.SetText(n.Type())
	l.Children(n, ir.Item)
	l.Close()
}

// Children lowers each named child of n.
func (l *Lowerer) Children(n Node, role ir.Role) {
	for child := range n.Children() {
		l.Lower(child, role)
	}
}

// Field lowers each child of n in a field.
func (l *Lowerer) Field(n Node, name string, role ir.Role) {
	for child := range n.Children() {
		if child.FieldName() == name {
			l.Lower(child, role)
		}
	}
}

// Wrap makes n a node of a kind, with all its children in one role.
func (l *Lowerer) Wrap(kind ir.Kind, n Node, role, inner ir.Role) {
	l.Open(kind, role, n.Span())
	l.Children(n, inner)
	l.Close()
}

// Token makes n a childless node whose text is its source.
func (l *Lowerer) Token(kind ir.Kind, n Node, role ir.Role) {
	if n.OK() {
		l.Leaf(kind, role, n.Span())
	}
}

// LeafWithText adds a childless node with a text that the source may not hold.
func (l *Lowerer) LeafWithText(kind ir.Kind, role ir.Role, span ir.Span, text string) {
	l.Open(kind, role, span)
	l.TextOr(span, text)
	l.Close()
}

// Capture makes n a Name that a pattern declares.
func (l *Lowerer) Capture(n Node, role ir.Role) {
	if n.OK() {
		l.Open(ir.Name, role, n.Span())
		l.TextAt(n.Span())
		l.Mark(ir.Declares)
		l.Close()
	}
}

// Block lowers a statement as a Block, whether or not it is written as one.
func (l *Lowerer) Block(n Node, role ir.Role) {
	switch n.Type() {
	case "":
	case "block", "statement_block":
		l.Lower(n, role)
	default:
		l.Open(ir.Block, role, n.Span())
		l.Lower(n, ir.Item)
		l.Close()
	}
}

// FuncBody lowers a function's body, which may be an expression.
func (l *Lowerer) FuncBody(n Node) {
	switch n.Type() {
	case "", "block", "statement_block", "constructor_body":
		l.Lower(n, ir.Body)
	default:
		l.ExpressionBody(ir.Return, n)
	}
}

// ExpressionBody lowers an expression as a Body whose one implicit statement, of a kind, gives its value.
func (l *Lowerer) ExpressionBody(kind ir.Kind, n Node) {
	l.Open(ir.Block, ir.Body, n.Span())
	l.Open(kind, ir.Item, n.Span())
	l.Mark(ir.Implicit)
	l.Lower(n, ir.Value)
	l.Close()
	l.Close()
}

// EmptyBody adds a Body at the end of a declaration that has none.
func (l *Lowerer) EmptyBody(n Node) {
	l.Open(ir.Block, ir.Body, ir.Span{Start: n.Span().End, End: n.Span().End})
	l.Close()
}

// MemberChain lowers the identifiers of a dotted name as Members of the first.
func (l *Lowerer) MemberChain(parts []Node, role ir.Role) {
	if len(parts) == 0 {
		return
	}
	for _, member := range slices.Backward(parts[1:]) {
		l.Open(ir.Member, role, parts[0].Through(member))
		l.TextAt(member.Span())
		role = ir.Object
	}
	l.Token(ir.Name, parts[0], role)
	for range parts[1:] {
		l.Close()
	}
}

// Result lowers a function's written result type.
func (l *Lowerer) Result(typ Node) {
	if typ.OK() {
		l.Open(ir.Param, ir.Result, typ.Span())
		l.Lower(typ, ir.Type)
		l.Close()
	}
}

// MarkIf adds modifiers under a condition.
func (l *Lowerer) MarkIf(condition bool, flags ir.Flag) {
	if condition {
		l.Mark(flags)
	}
}

// DottedText sets the text to a dotted name, without any space or comment in it.
func (l *Lowerer) DottedText(n Node) {
	if !strings.ContainsAny(n.Source(), " \t\r\n/\\") {
		l.TextAt(n.Span())
		return
	}
	var name strings.Builder
	for part := range n.Descendants() {
		if part.Size() == 1 && part.record().flags&trivia == 0 {
			name.WriteString(part.Source())
		}
	}
	l.SetText(name.String())
}

// DottedType makes n a TypeName whose text is its dotted name.
func (l *Lowerer) DottedType(n Node, role ir.Role) {
	l.Open(ir.TypeName, role, n.Span())
	l.DottedText(n)
	l.Close()
}

// Reject reports syntax that the grammar accepts and the language does not.
func (l *Lowerer) Reject(n Node, message string) {
	if !l.Broken {
		l.Fail(n.Span(), message)
	}
}
