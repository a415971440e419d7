package javascript

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang/literal"
	s "github.com/lingflow/lingflow/internal/lang/sitter"
)

func jsxRules() s.Rules {
	return s.Rules{
		"jsx_element jsx_self_closing_element": s.Shape(ir.Element, element),
		"jsx_text html_character_reference":    jsxText,
		"jsx_expression":                       s.Inner,
		"jsx_attribute":                        s.Shape(ir.Pair, attribute),
	}
}

func element(l *lowerer, n node) {
	opening, closing := n.Field("open_tag").Or(n), n.Field("close_tag")
	name := opening.Field("name")
	l.TextAt(name.Span())
	if closing.OK() && closing.Field("name").Source() != name.Source() {
		l.Reject(closing, "expected </"+name.Source()+">")
	}
	if initial, _ := utf8.DecodeRuneInString(name.Source()); name.Is("member_expression") || name.Is("identifier") && !unicode.IsLower(initial) {
		l.Lower(name, ir.Callee)
	}
	l.Field(opening, "type_arguments", ir.Mention)
	l.Field(opening, "attribute", ir.Arg)
	if opening != n {
		for child := opening.Next(); child.OK() && child != closing; child = child.Next() {
			l.Lower(child, ir.Item)
		}
	}
}

func jsxText(l *lowerer, n node, role ir.Role) {
	if strings.TrimSpace(n.Source()) != "" {
		markup(l, n, n.Span(), role)
	}
}

// markup lowers text in which entities are the only escapes.
func markup(l *lowerer, n node, text ir.Span, role ir.Role) {
	l.Open(ir.String, role, n.Span())
	l.TextOr(text, html.UnescapeString(literal.Newlines(l.Source[text.Start:text.End])))
	l.Close()
}

func attribute(l *lowerer, n node) {
	name := n.First()
	l.TextAt(name.Span())
	l.Token(ir.Label, name, ir.Key)
	switch value := name.Next(); {
	case !value.OK():
		l.ImplicitLeaf(ir.Bool, ir.Value, n.Span(), "true")
	case value.Is("string") && len(value.Source()) >= 2:
		markup(l, value, ir.Span{Start: value.Span().Start + 1, End: value.Span().End - 1}, ir.Value)
	default:
		l.Lower(value, ir.Value)
	}
}
