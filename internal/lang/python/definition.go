package python

import (
	"github.com/lingflow/lingflow/internal/ir"
	s "github.com/lingflow/lingflow/internal/lang/sitter"
)

func definitionRules() s.Rules {
	return s.Rules{
		"decorated_definition function_definition class_definition": definition,

		"lambda":               s.Shape(ir.Func, s.Flags(ir.Arrow), parameters, func(l *lowerer, n node) { l.FuncBody(n.Field("body")) }),
		"decorator":            s.Inner,
		"type":                 annotation,
		"type_alias_statement": typeAlias,
	}
}

func definition(l *lowerer, whole node, role ir.Role) {
	n := whole.Field("definition").Or(whole)
	kind, name := ir.Func, n.Field("name")
	if n.Is("class_definition") {
		kind = ir.Class
	}
	l.Open(kind, role, whole.Span())
	l.TextAt(name.Span())
	l.MarkIf(n.Has("async"), ir.Async)
	l.MarkIf(kind == ir.Func && name.Source() == "__init__" && inClass(whole), ir.Constructor)
	for decorator := whole.First(); decorator.Is("decorator"); decorator = decorator.Next() {
		l.MarkIf(decorator.First().Source() == "staticmethod", ir.Static)
		l.Lower(decorator, ir.Decorator)
	}
	for base := range n.Field("superclasses").Children() {
		if base.Is("keyword_argument") || base.Is("dictionary_splat") {
			l.Lower(base, ir.Arg)
		} else {
			l.Lower(base, ir.Base)
		}
	}
	parameters(l, n)
	l.Result(n.Field("return_type"))
	if body := n.Field("body"); body.OK() {
		first := docstring(l, body)
		l.Open(ir.Block, ir.Body, body.Span())
		statements(l, body, first)
		l.Close()
	}
	l.Close()
}

func inClass(n node) bool {
	for n = n.Parent(); n.OK() && !n.Is("function_definition"); n = n.Parent() {
		if n.Is("class_definition") {
			return true
		}
	}
	return false
}

// docstring lowers a body's docstring, if any, and returns the statement after it.
func docstring(l *lowerer, body node) node {
	first := body.First()
	text := first.First()
	if !first.Is("expression_statement") || first.Has(",") || !isString(text) || interpolated(text) {
		return first
	}
	l.Lower(text, ir.Doc)
	return first.Next()
}

func parameters(l *lowerer, function node) {
	var keywordOnly, defaulted bool
	for n := range function.Field("parameters").Children() {
		if n.Is("keyword_separator") || n.Is("positional_separator") {
			keywordOnly = n.Is("keyword_separator")
			continue
		}
		name := n.Field("name").Or(n)
		if n.Is("typed_parameter") {
			name = n.First()
		}
		l.Open(ir.Param, ir.Parameter, n.Span())
		l.MarkIf(keywordOnly, ir.Named)
		switch name.Type() {
		case "list_splat_pattern":
			l.Mark(ir.Rest)
			name, keywordOnly = name.First(), true
		case "dictionary_splat_pattern":
			l.Mark(ir.Rest | ir.Named)
			name, keywordOnly = name.First(), true
		case "tuple_pattern":
			l.Reject(name, "Python 3 has no tuple parameters")
		}
		value := n.Field("value")
		if defaulted && !value.OK() && !keywordOnly {
			l.Reject(n, "a parameter without a default follows one with a default")
		}
		defaulted = defaulted || value.OK()
		l.TextAt(name.Span())
		l.Field(n, "type", ir.Type)
		l.Lower(value, ir.Value)
		l.Close()
	}
}

// typeAlias lowers "type A = B" as a Class with a Base.
func typeAlias(l *lowerer, n node, role ir.Role) {
	name := n.Field("left").First()
	if name.Is("generic_type") {
		name = name.First()
	}
	if !name.Is("identifier") {
		// The grammar takes "type(x).y = z" for an alias.
		l.Open(ir.Assign, role, n.Span())
		l.SetText("=")
		l.Lower(name, ir.Target)
		l.Lower(n.Field("right").First(), ir.Value)
		l.Close()
		return
	}
	l.Open(ir.Class, role, n.Span())
	l.TextAt(name.Span())
	l.Field(n, "right", ir.Base)
	l.EmptyBody(n)
	l.Close()
}
