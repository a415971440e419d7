package python

import (
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	s "github.com/lingflow/lingflow/internal/lang/sitter"
	"github.com/lingflow/lingflow/internal/strs"
)

func expressionRules() s.Rules {
	left, right := s.Field("left", ir.Left), s.Field("right", ir.Right)
	return s.Rules{
		"identifier":                 s.Leaf(ir.Name),
		"integer float":              number,
		"true":                       s.Fixed(ir.Bool, "true"),
		"false":                      s.Fixed(ir.Bool, "false"),
		"none":                       s.Shape(ir.Null),
		"string concatenated_string": stringLiteral,
		"attribute":                  s.Shape(ir.Member, s.Text("attribute"), s.Field("object", ir.Object)),
		"subscript":                  subscript,
		"call":                       s.Shape(ir.Call, s.Field("function", ir.Callee), s.Field("arguments", ir.Arg)),
		"argument_list":              arguments,
		"keyword_argument":           s.Shape(ir.Pair, s.Text("name"), keyword),
		"pair":                       s.Shape(ir.Pair, func(l *lowerer, n node) { entry(l, n.Field("key")) }, s.Field("value", ir.Value)),
		"binary_operator":            s.Shape(ir.Binary, s.Text("operator"), left, right),
		"boolean_operator":           s.Shape(ir.Binary, logical, left, right),
		"comparison_operator":        comparisons,
		"unary_operator":             s.Shape(ir.Unary, s.Text("operator"), s.All(ir.Value)),
		"not_operator":               s.Shape(ir.Unary, s.FixedText("!"), s.All(ir.Value)),
		"conditional_expression":     conditional,
		"named_expression":           s.Shape(ir.Assign, s.FixedText("="), s.Field("name", ir.Target), s.Field("value", ir.Value)),
		"await":                      s.Shape(ir.Await, s.All(ir.Value)),
		"yield":                      s.Shape(ir.Yield, s.FlagsIf("from", ir.Rest), s.All(ir.Value)),
		"dictionary":                 s.Shape(ir.Map, s.All(ir.Item)),
		"list set list_pattern":      s.Shape(ir.List, items),
		"as_pattern":                 asPattern,
		"as_pattern_target":          aliasTarget,
		"for_in_clause":              s.Shape(ir.ForEach, s.FlagsIf("async", ir.Async), s.Field("left", ir.Target), s.Field("right", ir.Value)),

		"tuple expression_list pattern_list tuple_pattern":            tuple,
		"list_splat list_splat_pattern":                               splat,
		"dictionary_splat dictionary_splat_pattern":                   s.Shape(ir.Spread, s.Flags(ir.Named), s.All(ir.Value)),
		"parenthesized_expression parenthesized_list_splat if_clause": s.Inner,

		"list_comprehension set_comprehension dictionary_comprehension generator_expression": s.Shape(ir.Comprehension, comprehension),
	}
}

func number(l *lowerer, n node, role ir.Role) {
	text := n.Source()
	if strings.HasSuffix(text, "L") || strings.HasSuffix(text, "l") {
		l.Reject(n, "Python 3 has no L suffix")
	} else if strings.HasPrefix(text, "0") && strings.Trim(text, "0_") != "" && strings.Trim(text, "0123456789_") == "" {
		l.Reject(n, "an octal number starts with 0o in Python 3")
	}
	l.Token(ir.Number, n, role)
}

func tuple(l *lowerer, n node, role ir.Role) {
	if n.Is("tuple_pattern") && n.First().OK() && !n.Has(",") {
		l.Children(n, role)
		return
	}
	l.Open(ir.List, role, n.Span())
	l.Mark(ir.Tuple)
	items(l, n)
	l.Close()
}

func items(l *lowerer, n node) {
	for item := range n.Children() {
		element(l, item, ir.Item)
	}
}

// element lowers an item or argument. The grammar reads [*a.b()] as [(*a).b()], so the star is moved out here, and left out by splat.
func element(l *lowerer, n node, role ir.Role) {
	if !isOperation(n) || !strings.HasPrefix(n.Source(), "*") {
		l.Lower(n, role)
		return
	}
	l.Open(ir.Spread, role, n.Span())
	l.Lower(n, ir.Value)
	l.Close()
}

func splat(l *lowerer, n node, role ir.Role) {
	if parent := n.Parent(); isOperation(parent) && parent.First() == n {
		l.Children(n, role)
	} else {
		l.Wrap(ir.Spread, n, role, ir.Value)
	}
}

func isOperation(n node) bool {
	return strs.OneOf(n.Type(), "attribute", "call", "subscript", "binary_operator", "boolean_operator", "comparison_operator", "conditional_expression")
}

// aliasTarget lowers what follows "as", which the grammar renames.
func aliasTarget(l *lowerer, n node, role ir.Role) {
	if n.First().OK() {
		l.Children(n, role)
	} else {
		l.Token(ir.Name, n, role)
	}
}

func subscript(l *lowerer, n node, role ir.Role) {
	key := n.Field("subscript")
	if key.Is("slice") && !n.Has(",") {
		l.Open(ir.Slice, role, n.Span())
		l.Field(n, "value", ir.Object)
		bounds(l, key)
		l.Close()
		return
	}
	l.Open(ir.Index, role, n.Span())
	l.Field(n, "value", ir.Object)
	if key.OK() && n.Has(",") {
		l.Open(ir.List, ir.Key, key.Through(n.Last()))
		l.Mark(ir.Tuple)
		l.Field(n, "subscript", ir.Item)
		l.Close()
	} else {
		l.Lower(key, ir.Key)
	}
	l.Close()
}

func bounds(l *lowerer, slice node) {
	roles, colons := [...]ir.Role{ir.Left, ir.Right, ir.Post}, 0
	for part := range slice.All() {
		if part.Is(":") {
			colons++
		}
		l.Lower(part, roles[min(colons, 2)])
	}
}

func arguments(l *lowerer, n node, role ir.Role) {
	keywords := false
	for arg := range n.Children() {
		if arg.Is("keyword_argument") || arg.Is("dictionary_splat") {
			keywords = true
		} else if keywords && !strings.HasPrefix(arg.Source(), "*") {
			l.Reject(arg, "a positional argument follows a keyword argument")
		}
		element(l, arg, role)
	}
}

func keyword(l *lowerer, n node) {
	l.Token(ir.Label, n.Field("name"), ir.Key)
	l.Field(n, "value", ir.Value)
}

// entry gives the open Pair its key.
func entry(l *lowerer, key node) {
	if isString(key) && !interpolated(key) {
		stringText(l, key)
	}
	l.Lower(key, ir.Key)
}

func logical(l *lowerer, n node) {
	if n.Has("and") {
		l.SetText("&&")
	} else {
		l.SetText("||")
	}
}

// conditional lowers a choice. The grammar gives a := before it, or an "as" after it, to one branch alone.
func conditional(l *lowerer, n node, role ir.Role) {
	then, last := n.First(), n.Last()
	for last.Is("conditional_expression") {
		last = last.Last()
	}
	var target node
	switch {
	case then.Is("named_expression"):
		target = then.Field("name")
	case last.Is("as_pattern") && inHeader(last):
		target = last.Field("alias")
	default:
		choice(l, n, role)
		return
	}
	l.Open(ir.Assign, role, n.Span())
	l.SetText("=")
	l.Lower(target, ir.Target)
	choice(l, n, ir.Value)
	l.Close()
}

func choice(l *lowerer, n node, role ir.Role) {
	then, otherwise := n.First(), n.Last()
	l.Open(ir.Choice, role, n.Span())
	l.Lower(then.Next(), ir.Test)
	if then.Is("named_expression") {
		then = then.Field("value")
	}
	l.Lower(then, ir.Then)
	switch {
	case otherwise.Is("conditional_expression"):
		choice(l, otherwise, ir.Else)
	case otherwise.Is("as_pattern") && inHeader(otherwise):
		l.Lower(otherwise.First(), ir.Else)
	default:
		l.Lower(otherwise, ir.Else)
	}
	l.Close()
}

// comparisons lowers a < b < c as a < b && b < c.
func comparisons(l *lowerer, n node, role ir.Role) {
	first := n.First()
	left := first
	opened := 0
	for operator := range n.All() {
		if operator.FieldName() != "operators" {
			continue
		}
		right := operator.Next()
		if right.Next().OK() {
			l.Open(ir.Binary, role, left.Through(n))
			l.SetText("&&")
			opened, role = opened+1, ir.Left
		}
		if operator.Is("<>") {
			l.Reject(operator, `Python 3 writes "<>" as "!="`)
		}
		l.Open(ir.Binary, role, left.Through(right))
		l.TextOr(operator.Span(), operator.Type())
		if left == first || left.Repeatable() {
			l.Lower(left, ir.Left)
		} else {
			l.LeafWithText(ir.Other, ir.Left, left.Span(), "repeated")
		}
		l.Lower(right, ir.Right)
		l.Close()
		left, role = right.Or(left), ir.Right
	}
	for range opened {
		l.Close()
	}
}

func comprehension(l *lowerer, n node) {
	body := n.Field("body")
	for clause := body.Next(); clause.OK(); clause = clause.Next() {
		l.Lower(clause, ir.Item)
	}
	l.Lower(body, ir.Value)
}
