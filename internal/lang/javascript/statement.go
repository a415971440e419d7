package javascript

import (
	"github.com/lingflow/lingflow/internal/ir"
	s "github.com/lingflow/lingflow/internal/lang/sitter"
)

func statementRules() s.Rules {
	test, body := s.Field("condition", ir.Test), s.Block("body", ir.Body)
	return s.Rules{
		"program ambient_declaration finally_clause switch_body": s.Inner,
		"lexical_declaration variable_declaration":               variables,

		"hash_bang_line":       s.Skip,
		"statement_block":      s.Shape(ir.Block, s.All(ir.Item)),
		"expression_statement": func(l *lowerer, n node, role ir.Role) { expressions(l, n.First(), role) },
		"empty_statement":      s.Shape(ir.Pass),
		"return_statement":     s.Shape(ir.Return, s.All(ir.Value)),
		"throw_statement":      s.Shape(ir.Throw, s.All(ir.Value)),
		"break_statement":      s.Jump("break"),
		"continue_statement":   s.Jump("continue"),
		"labeled_statement":    s.Shape(ir.Labeled, s.Text("label"), body),
		"if_statement":         s.Shape(ir.If, test, s.Block("consequence", ir.Then), s.Field("alternative", ir.Else)),
		"else_clause":          func(l *lowerer, n node, role ir.Role) { l.Block(n.First(), role) },
		"while_statement":      s.Shape(ir.Loop, test, body),
		"do_statement":         s.Shape(ir.Loop, s.Flags(ir.BodyFirst), test, body),
		"for_statement":        s.Shape(ir.Loop, forHeader, body),
		"for_in_statement":     s.Shape(ir.ForEach, s.FlagsIf("await", ir.Async), forEachVariable, s.Field("right", ir.Value), body),
		"with_statement":       s.Shape(ir.With, s.Field("object", ir.Item), body),
		"switch_statement":     s.Shape(ir.Switch, s.Field("value", ir.Value), s.Field("body", ir.Item)),
		"try_statement":        s.Shape(ir.Try, needsHandler, body, s.Field("handler", ir.Handler), s.Field("finalizer", ir.Finally)),
		"catch_clause":         s.Shape(ir.Catch, s.Field("parameter", ir.Target), s.Field("type", ir.Mention), body),

		"switch_case switch_default": s.Shape(ir.Case, s.Flags(ir.FallsThrough), s.Field("value", ir.Pattern), caseBody),
	}
}

// expressions lowers each part of "a, b" as a statement.
func expressions(l *lowerer, n node, role ir.Role) {
	if n.Is("sequence_expression") {
		l.Children(n, role)
	} else {
		l.Lower(n, role)
	}
}

func needsHandler(l *lowerer, n node) {
	if !n.Has("catch_clause") && !n.Has("finally_clause") {
		l.Reject(n.Find("try"), `"try" needs "catch" or "finally"`)
	}
}

func variables(l *lowerer, n node, role ir.Role) {
	whole := statementOf(n)
	for declarator := range n.Children() {
		if !declarator.Is("variable_declarator") {
			l.Lower(declarator, role)
			continue
		}
		span := whole.Span()
		if n.Has(",") {
			span = declarator.Span()
		}
		l.Open(ir.Assign, role, span)
		l.SetText("=")
		l.Mark(declarationFlags(n))
		l.MarkIf(whole.Is("export_statement"), ir.Exported)
		l.Field(declarator, "name", ir.Target)
		l.Field(declarator, "type", ir.Type)
		l.Field(declarator, "value", ir.Value)
		l.Close()
	}
}

func declarationFlags(n node) ir.Flag {
	switch n.Field("kind").Or(n).Type() {
	case "const":
		return ir.Declares | ir.Constant
	case "let":
		return ir.Declares
	case "var", "variable_declaration":
		return ir.Declares | ir.Hoisted
	}
	return 0
}

func forHeader(l *lowerer, n node) {
	forClause(l, n.Field("initializer"), ir.Init)
	if test := n.Field("condition"); !test.Is("empty_statement") {
		l.Lower(test, ir.Test)
	}
	forClause(l, n.Field("increment"), ir.Post)
}

// forClause makes a Block of a clause that has several parts.
func forClause(l *lowerer, n node, role ir.Role) {
	if n.Is("expression_statement") {
		n = n.First()
	}
	switch {
	case n.Is("empty_statement"):
	case n.Has(","):
		l.Open(ir.Block, role, n.Span())
		expressions(l, n, ir.Item)
		l.Close()
	default:
		l.Lower(n, role)
	}
}

func forEachVariable(l *lowerer, n node) {
	l.Mark(declarationFlags(n))
	if n.Field("operator").Is("in") {
		l.Field(n, "left", ir.Key)
	} else {
		l.Field(n, "left", ir.Target)
	}
	l.Field(n, "value", ir.Init)
}

func caseBody(l *lowerer, n node) {
	l.Open(ir.Block, ir.Body, ir.Span{Start: n.Find(":").Or(n).Span().End, End: n.Span().End})
	l.Field(n, "body", ir.Item)
	l.Close()
}
