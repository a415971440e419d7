package python

import (
	"github.com/lingflow/lingflow/internal/ir"
	s "github.com/lingflow/lingflow/internal/lang/sitter"
)

func statementRules() s.Rules {
	async := s.FlagsIf("async", ir.Async)
	body, orElse := s.Field("body", ir.Body), s.Field("alternative", ir.Else)
	return s.Rules{
		"module":               func(l *lowerer, n node, _ ir.Role) { statements(l, n, docstring(l, n)) },
		"block":                s.Shape(ir.Block, func(l *lowerer, n node) { statements(l, n, n.First()) }),
		"expression_statement": expressionStatement,
		"assignment":           s.Shape(ir.Assign, assignment),
		"augmented_assignment": s.Shape(ir.Assign, s.Text("operator"), s.Field("left", ir.Target), s.Field("right", ir.Value)),
		"return_statement":     s.Shape(ir.Return, s.All(ir.Value)),
		"pass_statement":       s.Shape(ir.Pass),
		"break_statement":      s.Jump("break"),
		"continue_statement":   s.Jump("continue"),
		"raise_statement":      s.Shape(ir.Throw, raise),
		"assert_statement":     s.Shape(ir.Assert, s.InOrder(ir.Test, ir.Arg)),
		"delete_statement":     s.Shape(ir.Delete, deleted),
		"global_statement":     s.Shape(ir.Outer, s.FixedText("global"), s.All(ir.Target)),
		"nonlocal_statement":   s.Shape(ir.Outer, s.FixedText("nonlocal"), s.All(ir.Target)),
		"if_statement":         ifChain,
		"while_statement":      s.Shape(ir.Loop, s.Field("condition", ir.Test), body, orElse),
		"for_statement":        s.Shape(ir.ForEach, async, s.Field("left", ir.Target), s.Field("right", ir.Value), body, orElse),
		"try_statement": s.Shape(ir.Try, needsHandler, body, s.Each("except_clause", ir.Handler),
			s.Each("else_clause", ir.Else), s.Each("finally_clause", ir.Finally)),
		"except_clause":                          s.Shape(ir.Catch, handler),
		"with_statement":                         s.Shape(ir.With, async, s.Each("with_clause", ir.Item), body),
		"with_item":                              func(l *lowerer, n node, _ ir.Role) { withItem(l, n.First()) },
		"with_clause else_clause finally_clause": s.Inner,
		"print_statement":                        printStatement,
		"exec_statement":                         rejected("exec is a function in Python 3"),
		"chevron":                                s.Inner,

		"import_statement import_from_statement future_import_statement": s.Shape(ir.Imports, imports),
	}
}

// statements lowers a module's or block's statements, from first on.
func statements(l *lowerer, block, first node) {
	checkIndentation(l, block)
	for n := first; n.OK(); n = n.Next() {
		l.Lower(n, ir.Item)
	}
}

func expressionStatement(l *lowerer, n node, role ir.Role) {
	switch first := n.First(); {
	case n.Has(","):
		tuple(l, n, role)
	case first.Is("ellipsis"):
		l.LeafWithText(ir.Pass, role, n.Span(), "")
	case first.Is("named_expression"):
		l.Reject(first, `":=" needs parentheses here`)
		fallthrough
	default:
		l.Children(n, role)
	}
}

func assignment(l *lowerer, n node) {
	l.TextOr(n.Find("=").Span(), "=")
	for ; n.Is("assignment"); n = n.Field("right") {
		l.Field(n, "left", ir.Target)
		l.Field(n, "type", ir.Type)
	}
	l.Lower(n, ir.Value)
}

func raise(l *lowerer, n node) {
	if n.First().Is("expression_list") {
		l.Reject(n, `Python 3 writes raise E("message")`)
	}
	l.Lower(n.First(), ir.Value)
	l.Lower(n.First().Next(), ir.Arg)
}

func deleted(l *lowerer, n node) {
	l.Children(n.Find("expression_list").Or(n), ir.Target)
}

// ifChain nests each elif in the Else of the branch before it.
func ifChain(l *lowerer, n node, role ir.Role) {
	opened := 1
	l.Open(ir.If, role, n.Span())
	l.Field(n, "condition", ir.Test)
	l.Field(n, "consequence", ir.Then)
	for clause := range n.Children() {
		switch clause.Type() {
		case "elif_clause":
			opened += 2
			l.Open(ir.Block, ir.Else, clause.Through(n))
			l.Open(ir.If, ir.Item, clause.Through(n))
			l.Field(clause, "condition", ir.Test)
			l.Field(clause, "consequence", ir.Then)
		case "else_clause":
			l.Field(clause, "body", ir.Else)
		}
	}
	for range opened {
		l.Close()
	}
}

func handler(l *lowerer, n node) {
	alias := n.Field("alias")
	for caught := range n.Children() {
		if caught.FieldName() != "value" {
			continue
		}
		if caught.Is("as_pattern") {
			caught, alias = caught.First(), caught.Field("alias")
		}
		caughtTypes(l, caught)
	}
	l.Lower(alias, ir.Target)
	l.Lower(n.Find("block"), ir.Body)
}

func caughtTypes(l *lowerer, n node) {
	if !n.Is("parenthesized_expression") && (!n.Is("tuple") || !n.First().OK()) {
		annotation(l, n, ir.Type)
		return
	}
	for typ := range n.Children() {
		caughtTypes(l, typ)
	}
}

func withItem(l *lowerer, n node) {
	switch {
	case n.Is("parenthesized_expression"), n.Is("tuple"): // no tuple is a context manager
		for item := range n.Children() {
			withItem(l, item)
		}
	case n.Is("as_pattern"):
		bindAs(l, n, ir.Item)
	default:
		l.Lower(n, ir.Item)
	}
}

func bindAs(l *lowerer, n node, role ir.Role) {
	l.Open(ir.Assign, role, n.Span())
	l.SetText("=")
	l.Field(n, "alias", ir.Target)
	l.Lower(n.First(), ir.Value)
	l.Close()
}

func imports(l *lowerer, n node) {
	from := n.Field("module_name").Or(n.Find("__future__"))
	for item := range n.Children() {
		if item.FieldName() != "name" && !item.Is("wildcard_import") {
			continue
		}
		name, alias := item.Field("name").Or(item), item.Field("alias")
		l.Open(ir.Import, ir.Item, item.Span())
		l.DottedText(from.Or(name))
		if from.OK() {
			l.Token(ir.Label, name, ir.Key)
		}
		l.MarkIf(!alias.OK() && name.Has("."), ir.Dotted)
		l.Token(ir.Name, alias.Or(name.First()), ir.Target)
		l.Close()
	}
}
