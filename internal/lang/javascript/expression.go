package javascript

import (
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang/literal"
	s "github.com/lingflow/lingflow/internal/lang/sitter"
)

func expressionRules() s.Rules {
	optional := s.FlagsIf("optional_chain", ir.Optional)
	target, value := s.Field("left", ir.Target), s.Field("right", ir.Value)
	return s.Rules{
		"identifier import": s.Leaf(ir.Name),
		"property_identifier private_property_identifier": s.Leaf(ir.Label),
		"member_expression nested_identifier":             s.Shape(ir.Member, s.Text("property"), optional, s.Field("object", ir.Object)),
		"assignment_expression assignment_pattern":        s.Shape(ir.Assign, s.FixedText("="), target, value),
		"arguments computed_property_name":                s.Inner,
		"non_null_expression template_substitution":       s.Inner,
		"as_expression satisfies_expression":              s.Shape(ir.Cast, castWord, s.InOrder(ir.Value, ir.Type)),
		"spread_element rest_pattern":                     s.Shape(ir.Spread, s.All(ir.Value)),
		"array array_pattern":                             s.Shape(ir.List, items),
		"object object_pattern":                           s.Shape(ir.Map, entries),
		"shorthand_property_identifier_pattern":           s.Leaf(ir.Name),
		"shorthand_property_identifier":                   s.Leaf(ir.Name),
		"object_assignment_pattern":                       s.Shape(ir.Assign, s.FixedText("="), target, value),

		"this super":                      s.Leaf(ir.This),
		"true false":                      s.Leaf(ir.Bool),
		"null undefined":                  s.Shape(ir.Null),
		"number":                          s.Leaf(ir.Number),
		"string":                          s.Shape(ir.String, stringText),
		"template_string":                 templateString,
		"regex":                           s.Shape(ir.Regex, s.Text("pattern"), s.Field("flags", ir.Arg)),
		"regex_flags":                     s.Leaf(ir.Label),
		"meta_property":                   s.Shape(ir.Member, metaProperty),
		"parenthesized_expression":        parenthesized,
		"subscript_expression":            s.Shape(ir.Index, optional, s.Field("object", ir.Object), s.Field("index", ir.Key)),
		"call_expression":                 call,
		"new_expression":                  s.Shape(ir.Call, s.Flags(ir.New), s.Field("constructor", ir.Callee), arguments),
		"instantiation_expression":        s.Shape(ir.Cast, s.FixedText("cast"), s.InOrder(ir.Value, ir.Mention)),
		"type_assertion":                  s.Shape(ir.Cast, s.FixedText("cast"), s.InOrder(ir.Type, ir.Value)),
		"augmented_assignment_expression": s.Shape(ir.Assign, s.Text("operator"), target, value),
		"update_expression":               s.Update,
		"binary_expression":               s.Shape(ir.Binary, binary),
		"unary_expression":                unary,
		"await_expression":                s.Shape(ir.Await, s.All(ir.Value)),
		"yield_expression":                s.Shape(ir.Yield, s.FlagsIf("*", ir.Rest), s.All(ir.Value)),
		"ternary_expression":              s.Shape(ir.Choice, s.InOrder(ir.Test, ir.Then, ir.Else)),
	}
}

func decode(text string) string {
	return literal.Escapes{Letters: "b\bf\fn\nr\rt\tv\v", Hex: "xu"}.Decode(text)
}

// stringText sets the open node's text to the value of a quoted literal.
func stringText(l *lowerer, n node) {
	if span := n.Span(); span.End-span.Start >= 2 {
		inside := ir.Span{Start: span.Start + 1, End: span.End - 1}
		l.TextOr(inside, decode(l.Source[inside.Start:inside.End]))
	}
}

func templateString(l *lowerer, n node, role ir.Role) {
	if n.Has("template_substitution") {
		l.Open(ir.Template, role, n.Span())
		templateItems(l, n)
	} else {
		l.Open(ir.String, role, n.Span())
		stringText(l, n)
	}
	l.Close()
}

func templateItems(l *lowerer, n node) {
	start := n.Span().Start + 1
	textUntil := func(end uint32) {
		if start < end {
			l.LeafWithText(ir.String, ir.Item, ir.Span{Start: start, End: end}, decode(l.Source[start:end]))
		}
	}
	for part := range n.Children() {
		if part.Is("template_substitution") {
			textUntil(part.Span().Start)
			l.Lower(part, ir.Item)
			start = part.Span().End
		}
	}
	textUntil(max(n.Span().End, 1) - 1)
}

func metaProperty(l *lowerer, n node) {
	l.TextAt(n.Find("meta").Or(n.Find("target")).Span())
	l.Token(ir.Name, n.Find("import").Or(n.Find("new")), ir.Object)
}

// parenthesized also lowers Flow's cast, (value: Type).
func parenthesized(l *lowerer, n node, role ir.Role) {
	if !n.First().Next().Is("type_annotation") {
		l.Lower(n.First(), role)
		return
	}
	l.Open(ir.Cast, role, n.Span())
	l.SetText("cast")
	l.Lower(n.First(), ir.Value)
	l.Field(n, "type", ir.Type)
	l.Close()
}

func call(l *lowerer, n node, role ir.Role) {
	callee := n.Field("function")
	if callee.Is("await_expression") {
		// The grammar reads "await f<T>()" as "(await f)<T>()".
		l.Open(ir.Await, role, n.Span())
		defer l.Close()
		callee, role = callee.First().Or(callee), ir.Value
	}
	span := n.Span()
	if callee != n.Field("function") {
		span.Start = callee.Span().Start
	}
	if text := n.Field("arguments"); text.Is("template_string") {
		l.Open(ir.Template, role, span)
		l.Lower(callee, ir.Callee)
		blankedMentions(l, n)
		templateItems(l, text)
	} else {
		l.Open(ir.Call, role, span)
		l.MarkIf(n.Has("optional_chain") || n.Has("?."), ir.Optional)
		l.Lower(callee, ir.Callee)
		blankedMentions(l, n)
		arguments(l, n)
	}
	l.Close()
}

func arguments(l *lowerer, n node) {
	l.Field(n, "type_arguments", ir.Mention)
	l.Field(n, "arguments", ir.Arg)
}

func castWord(l *lowerer, n node) { l.TextAt(n.Find("as").Or(n.Find("satisfies")).Span()) }

func binary(l *lowerer, n node) {
	operator, right := n.Field("operator"), n.Field("right")
	span := operator.Span()
	if text := operator.Source(); text == "===" || text == "!==" {
		span.End--
	}
	l.TextAt(span)
	l.Field(n, "left", ir.Left)
	if !operator.Is("instanceof") || !right.OK() {
		l.Lower(right, ir.Right)
		return
	}
	l.Open(ir.TypeName, ir.Right, right.Span())
	if isDotted(right) {
		l.DottedText(right)
	} else {
		l.Lower(right, ir.Arg)
	}
	l.Close()
}

func isDotted(n node) bool {
	for n.Is("member_expression") && !strings.Contains(n.Source(), "?") {
		n = n.Field("object")
	}
	return n.Is("identifier")
}

func unary(l *lowerer, n node, role ir.Role) {
	operator := n.Field("operator")
	if operator.Is("delete") {
		l.Wrap(ir.Delete, n, role, ir.Target)
		return
	}
	l.Open(ir.Unary, role, n.Span())
	l.TextAt(operator.Span())
	l.Children(n, ir.Value)
	l.Close()
}

// items keeps the positions in [, a] with a Null for each hole.
func items(l *lowerer, n node) {
	filled := false
	for part := range n.All() {
		if part.Is(",") && !filled {
			l.ImplicitLeaf(ir.Null, ir.Item, ir.Span{Start: part.Span().Start, End: part.Span().Start}, "")
		}
		l.Lower(part, ir.Item)
		filled = part.Named()
	}
}

func entries(l *lowerer, n node) {
	for entry := range n.Children() {
		key, value := entry, entry
		switch entry.Type() {
		case "pair", "pair_pattern":
			key, value = entry.Field("key"), entry.Field("value")
		case "method_definition":
			key = entry.Field("name")
		case "object_assignment_pattern":
			key = entry.Field("left")
		case "spread_element", "rest_pattern", "ERROR":
			l.Lower(entry, ir.Item)
			continue
		}
		l.Open(ir.Pair, ir.Item, entry.Span())
		pairKey(l, key)
		l.Lower(value, ir.Value)
		l.Close()
	}
}

func pairKey(l *lowerer, key node) {
	if key.Is("computed_property_name") {
		key = key.First()
	} else if key.Size() == 1 && !key.Is("number") {
		l.TextAt(key.Span())
		l.Token(ir.Label, key, ir.Key)
		return
	}
	if key.Is("string") {
		stringText(l, key)
	}
	l.Lower(key, ir.Key)
}
