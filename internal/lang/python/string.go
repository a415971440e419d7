package python

import (
	"iter"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang/literal"
)

const escapedLetters = "\\\\''\"\"a\ab\bf\fn\nr\rt\tv\v"

func isString(n node) bool { return n.Is("string") || n.Is("concatenated_string") }

// pieces yields the parts of a literal, or of several adjacent ones, each with the
// opening of its literal, such as rb".
func pieces(n node) iter.Seq2[node, string] {
	return func(yield func(node, string) bool) {
		one := n
		if n.Is("concatenated_string") {
			one = n.First()
		}
		for ; one.OK(); one = one.Next() {
			opening := one.First()
			for piece := opening.Next(); piece.OK(); piece = piece.Next() {
				if !piece.Is("string_end") && !yield(piece, opening.Source()) {
					return
				}
			}
			if one == n {
				return
			}
		}
	}
}

func interpolated(n node) bool {
	for piece := range pieces(n) {
		if piece.Is("interpolation") {
			return true
		}
	}
	return false
}

func stringLiteral(l *lowerer, n node, role ir.Role) {
	opening := n.Find("string").Or(n).First().Source()
	if strings.HasSuffix(opening, "`") {
		l.Reject(n, "Python 3 writes backticks as repr()")
	}
	if interpolated(n) {
		template(l, n, role)
		return
	}
	l.Open(ir.String, role, n.Span())
	l.MarkIf(strings.ContainsAny(opening, "bB"), ir.Bytes)
	stringText(l, n)
	l.Close()
}

// stringText sets the open node's text to the value of a literal.
func stringText(l *lowerer, n node) {
	var run textRun
	for piece, opening := range pieces(n) {
		run.add(piece, opening)
	}
	l.TextOr(run.span, run.value())
}

func template(l *lowerer, n node, role ir.Role) {
	l.Open(ir.Template, role, n.Span())
	var run textRun
	for piece, opening := range pieces(n) {
		if piece.Is("interpolation") {
			run.flush(l)
			interpolation(l, piece)
		} else {
			run.add(piece, opening)
		}
	}
	run.flush(l)
	l.Close()
}

func interpolation(l *lowerer, n node) {
	l.Field(n, "expression", ir.Item)
	for nested := range n.Field("format_specifier").Children() {
		interpolation(l, nested)
	}
}

// textRun joins adjacent pieces of text. A single piece is not copied.
type textRun struct {
	span  ir.Span
	first string
	rest  []string
}

func (r *textRun) add(piece node, opening string) {
	text := decode(piece.Source(), opening)
	if r.span == (ir.Span{}) {
		r.span, r.first = piece.Span(), text
		return
	}
	r.span.End, r.rest = piece.Span().End, append(r.rest, text)
}

func (r *textRun) value() string { return r.first + strings.Join(r.rest, "") }

func (r *textRun) flush(l *lowerer) {
	if r.span != (ir.Span{}) {
		l.LeafWithText(ir.String, ir.Item, r.span, r.value())
	}
	*r = textRun{}
}

func decode(text, opening string) string {
	if strings.ContainsAny(opening, "fFtT") {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "{{", "{"), "}}", "}")
	}
	if strings.ContainsAny(opening, "rR") {
		return literal.Newlines(text)
	}
	escapes := literal.Escapes{Letters: escapedLetters, Hex: "xuU", KeepUnknown: true}
	if strings.ContainsAny(opening, "bB") {
		escapes.Hex = "x"
	}
	return escapes.Decode(text)
}
