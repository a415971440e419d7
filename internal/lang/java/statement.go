package java

import (
	"github.com/lingflow/lingflow/internal/ir"
	s "github.com/lingflow/lingflow/internal/lang/sitter"
)

func statementRules() s.Rules {
	test, body := s.Field("condition", ir.Test), s.Block("body", ir.Body)
	return s.Rules{
		"block constructor_body":                                     s.Shape(ir.Block, s.All(ir.Item)),
		"try_statement try_with_resources_statement":                 s.Shape(ir.Try, tryBody, s.Each("catch_clause", ir.Handler), s.Each("finally_clause", ir.Finally)),
		"expression_statement finally_clause resource_specification": s.Inner,
		"switch_block guard pattern record_pattern_body":             s.Inner,
		"type_pattern record_pattern_component":                      s.Shape(ir.Assign, typePattern),

		"return_statement":             s.Shape(ir.Return, s.All(ir.Value)),
		"throw_statement":              s.Shape(ir.Throw, s.All(ir.Value)),
		"yield_statement":              s.Shape(ir.Yield, s.Flags(ir.Implicit), s.All(ir.Value)),
		"assert_statement":             s.Shape(ir.Assert, s.InOrder(ir.Test, ir.Arg)),
		"break_statement":              s.Jump("break"),
		"continue_statement":           s.Jump("continue"),
		"labeled_statement":            s.Shape(ir.Labeled, labeled),
		"if_statement":                 s.Shape(ir.If, test, s.Block("consequence", ir.Then), s.Block("alternative", ir.Else)),
		"while_statement":              s.Shape(ir.Loop, test, body),
		"do_statement":                 s.Shape(ir.Loop, s.Flags(ir.BodyFirst), test, body),
		"for_statement":                s.Shape(ir.Loop, forClause("init", ir.Init), test, forClause("update", ir.Post), body),
		"enhanced_for_statement":       s.Shape(ir.ForEach, variable, body),
		"synchronized_statement":       s.Shape(ir.With, s.FixedText("synchronized"), s.InOrder(ir.Item, ir.Body)),
		"catch_clause":                 s.Shape(ir.Catch, caught, body),
		"resource":                     resource,
		"switch_expression":            s.Shape(ir.Switch, s.Field("condition", ir.Value), s.Field("body", ir.Item)),
		"switch_block_statement_group": caseGroup,
		"switch_rule":                  s.Shape(ir.Case, arrowCase),
		"record_pattern":               s.Shape(ir.Call, recordPattern),
	}
}

func labeled(l *lowerer, n node) {
	l.TextAt(n.First().Span())
	l.Block(n.First().Next().Or(n.Find(";")), ir.Body)
}

// forClause makes a Block of a clause that has several parts.
func forClause(field string, role ir.Role) s.Part {
	return func(l *lowerer, n node) {
		first := n.Field(field)
		last := first
		for last.Next().FieldName() == field {
			last = last.Next()
		}
		if first == last && !first.Has(",") {
			l.Lower(first, role)
			return
		}
		l.Open(ir.Block, role, first.Through(last))
		l.Field(n, field, ir.Item)
		l.Close()
	}
}

// variable adds the variable of a for-each loop or a resource, and its value.
func variable(l *lowerer, n node) {
	l.Mark(ir.Declares)
	modifiers(l, n)
	l.Field(n, "name", ir.Target)
	declaredType(l, n.Field("type"), n)
	l.Field(n, "value", ir.Value)
}

func resource(l *lowerer, n node, role ir.Role) {
	if !n.Has("=") {
		l.Children(n, role)
		return
	}
	l.Open(ir.Assign, role, n.Span())
	l.SetText("=")
	variable(l, n)
	l.Close()
}

func tryBody(l *lowerer, n node) {
	resources, body := n.Field("resources"), n.Field("body")
	if !resources.OK() {
		l.Lower(body, ir.Body)
		return
	}
	l.Open(ir.Block, ir.Body, resources.Through(body))
	l.Open(ir.With, ir.Item, resources.Through(body))
	l.Lower(resources, ir.Item)
	l.Lower(body, ir.Body)
	l.Close()
	l.Close()
}

func caught(l *lowerer, n node) {
	parameter := n.Find("catch_formal_parameter")
	l.Lower(parameter.Find("modifiers"), ir.Decorator)
	l.Lower(parameter.Find("catch_type"), ir.Type)
	l.Field(parameter, "name", ir.Target)
}

// caseGroup makes a Case of each label; the last has the statements.
func caseGroup(l *lowerer, n node, role ir.Role) {
	for label := n.First(); label.Is("switch_label"); label = label.Next() {
		last, span := !label.Next().Is("switch_label"), label.Span()
		if last {
			span = label.Through(n)
		}
		l.Open(ir.Case, role, span)
		l.Mark(ir.FallsThrough)
		caseLabel(l, label)
		l.Open(ir.Block, ir.Body, ir.Span{Start: min(label.Span().End+1, span.End), End: span.End})
		for statement := label.Next(); last && statement.OK(); statement = statement.Next() {
			l.Lower(statement, ir.Item)
		}
		l.Close()
		l.Close()
	}
}

func caseLabel(l *lowerer, label node) {
	if label.Last().Source() == "default" { // case null, default
		return
	}
	for part := range label.Children() {
		if part.Is("guard") {
			l.Lower(part, ir.Test)
		} else {
			l.Lower(part, ir.Pattern)
		}
	}
}

func arrowCase(l *lowerer, n node) {
	caseLabel(l, n.First())
	body := n.Last()
	if !body.Is("expression_statement") || isStatement(n.Parent().Parent()) {
		l.Block(body, ir.Body)
		return
	}
	l.ExpressionBody(ir.Yield, body)
}

func isStatement(switchNode node) bool {
	switch switchNode.Parent().Type() {
	case "block", "constructor_body", "switch_block_statement_group", "labeled_statement", "if_statement":
		return true
	}
	return false
}

func typePattern(l *lowerer, n node) {
	l.SetText("=")
	l.Mark(ir.Declares)
	l.Capture(n.Last(), ir.Target)
	if typ := n.First(); typ != n.Last() {
		declaredType(l, typ, n)
	}
}

func recordPattern(l *lowerer, n node) {
	classReference(l, n.First(), ir.Callee)
	l.Lower(n.Find("record_pattern_body"), ir.Arg)
}
