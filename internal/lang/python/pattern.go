package python

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	s "github.com/lingflow/lingflow/internal/lang/sitter"
)

func patternRules() s.Rules {
	return s.Rules{
		"match_statement": s.Shape(ir.Switch, match),
		"case_clause":     s.Shape(ir.Case, casePatterns, s.Field("guard", ir.Test), s.Field("consequence", ir.Body)),
		"case_pattern":    patterns,
		"union_pattern":   s.Shape(ir.Other, s.FixedText("union_pattern"), func(l *lowerer, n node) { patterns(l, n, ir.Item) }),
		"complex_pattern": s.Leaf(ir.Number),
		"dotted_name":     captureOrValue,
		"class_pattern":   s.Shape(ir.Call, classPattern),
		"keyword_pattern": s.Shape(ir.Pair, keywordPattern),
		"dict_pattern":    s.Shape(ir.Map, dictPattern),
		"splat_pattern": s.Shape(ir.Spread, s.FlagsIf("**", ir.Named), func(l *lowerer, n node) {
			l.Capture(n.First().Or(n.Find("_")), ir.Value)
		}),
	}
}

func match(l *lowerer, n node) {
	body := n.Field("body")
	if subject := n.Field("subject"); subject.OK() && n.Has(",") {
		l.Open(ir.List, ir.Value, ir.Span{Start: subject.Span().Start, End: n.Find(":").Or(n).Span().End})
		l.Mark(ir.Tuple)
		l.Field(n, "subject", ir.Item)
		l.Close()
	} else {
		l.Lower(subject, ir.Value)
	}
	statements(l, body, body.First())
}

func casePatterns(l *lowerer, n node) {
	first := n.First()
	switch {
	case n.Has(","):
		last := first
		for last.Next().Is("case_pattern") {
			last = last.Next()
		}
		l.Open(ir.List, ir.Pattern, first.Through(last))
		l.Mark(ir.Tuple)
		s.Each("case_pattern", ir.Item)(l, n)
		l.Close()
	case first.Has("_"): // the default
	default:
		patterns(l, first.Find("union_pattern").Or(first), ir.Pattern)
	}
}

// patterns lowers the patterns among n's children, of which some are bare tokens.
func patterns(l *lowerer, n node, role ir.Role) {
	var before node
	for part := range n.All() {
		pattern(l, part, before, role)
		before = part
	}
}

// pattern lowers one pattern. A minus sign is a sibling before it, and no parent.
func pattern(l *lowerer, n, before node, role ir.Role) {
	switch {
	case n.Is("_"):
		l.Capture(n, role)
	case before.OK() && before.Is("-"):
		l.Open(ir.Unary, role, before.Through(n))
		l.TextAt(before.Span())
		l.Lower(n, ir.Value)
		l.Close()
	default:
		l.Lower(n, role)
	}
}

func asPattern(l *lowerer, n node, role ir.Role) {
	if !n.First().Is("case_pattern") {
		// The grammar binds "as" tighter than a lambda.
		if !inHeader(n) {
			l.Reject(n, `"as" is not allowed here`)
		}
		bindAs(l, n, role)
		return
	}
	l.Open(ir.Assign, role, n.Span())
	l.SetText("=")
	l.Capture(n.Last(), ir.Target)
	l.Lower(n.First(), ir.Value)
	l.Close()
}

func inHeader(n node) bool {
	for n.OK() && !n.Is("block") && !n.Is("with_item") && !n.Is("except_clause") {
		n = n.Parent()
	}
	return n.OK() && !n.Is("block")
}

func captureOrValue(l *lowerer, n node, role ir.Role) {
	if n.Has(".") {
		l.MemberChain(slices.Collect(n.Children()), role)
	} else {
		l.Capture(n, role)
	}
}

func classPattern(l *lowerer, n node) {
	l.MemberChain(slices.Collect(n.First().Children()), ir.Callee)
	s.Each("case_pattern", ir.Arg)(l, n)
}

func keywordPattern(l *lowerer, n node) {
	name := n.First()
	l.TextAt(name.Span())
	l.Token(ir.Label, name, ir.Key)
	pattern(l, name.Next().Or(n.Find("_")), n.Find("-"), ir.Value)
}

func dictPattern(l *lowerer, n node) {
	for part := range n.Children() {
		switch part.FieldName() {
		case "key":
			l.Open(ir.Pair, ir.Item, part.Through(part.Next()))
			entry(l, part)
			l.Lower(part.Next(), ir.Value)
			l.Close()
		case "":
			l.Lower(part, ir.Item)
		}
	}
}
