package javascript

import (
	"github.com/lingflow/lingflow/internal/ir"
	s "github.com/lingflow/lingflow/internal/lang/sitter"
)

func definitionRules() s.Rules {
	return s.Rules{
		"function_declaration generator_function_declaration function_expression generator_function": function,
		"arrow_function method_definition abstract_method_signature":                                 function,
		"class class_declaration abstract_class_declaration interface_declaration":                   class,
		"enum_declaration type_alias_declaration internal_module module":                             class,
		"field_definition public_field_definition property_signature":                                s.Shape(ir.Assign, field),
		"function_signature method_signature":                                                        signature,
		"class_body interface_body":                                                                  s.Shape(ir.Block, members),
		"decorator class_heritage implements_clause extends_type_clause":                             s.Inner,

		"call_signature construct_signature": s.Shape(ir.Func, s.Flags(ir.Abstract), parameters, s.Field("type", ir.Mention)),
		"class_static_block":                 s.Shape(ir.Func, s.Flags(ir.Static|ir.Implicit), s.Field("body", ir.Body)),
		"enum_body":                          s.Shape(ir.Block, enumMembers),
		"extends_clause": func(l *lowerer, n node, role ir.Role) {
			l.Field(n, "value", role)
			l.Field(n, "type_arguments", ir.Mention)
		},
	}
}

func modifiers(n node) ir.Flag {
	var flags ir.Flag
	for token := range n.All() {
		switch token.Type() {
		case "async":
			flags |= ir.Async
		case "static":
			flags |= ir.Static
		case "get", "set":
			flags |= ir.Accessor
		case "static get":
			flags |= ir.Static | ir.Accessor
		case "abstract", "interface":
			flags |= ir.Abstract
		case "readonly":
			flags |= ir.Constant
		case "private_property_identifier":
			flags |= ir.Private
		case "accessibility_modifier":
			if token.Has("private") {
				flags |= ir.Private
			}
		case "=>":
			flags |= ir.Arrow
		}
	}
	return flags
}

// nameText sets the text to a name, which may be quoted. A computed one has none.
func nameText(l *lowerer, name node) {
	if name.Is("string") {
		stringText(l, name)
	} else if !name.Is("computed_property_name") {
		l.TextAt(name.Span())
	}
}

// openDefinition opens a declaration, which starts at first.
func openDefinition(l *lowerer, kind ir.Kind, first, n node, role ir.Role) {
	whole := statementOf(n)
	l.Open(kind, role, ir.Span{Start: min(first.Span().Start, whole.Span().Start), End: whole.Span().End})
	nameText(l, n.Field("name"))
	l.Mark(modifiers(n))
	l.MarkIf(whole.Is("export_statement"), ir.Exported)
	for decorator := first; decorator.OK() && decorator != n; decorator = decorator.Next() {
		l.Lower(decorator, ir.Decorator)
	}
	if whole != n {
		l.Field(whole, "decorator", ir.Decorator)
	}
	l.Field(n, "decorator", ir.Decorator)
}

func function(l *lowerer, n node, role ir.Role) { decoratedFunction(l, n, n, role) }

func decoratedFunction(l *lowerer, first, n node, role ir.Role) {
	openDefinition(l, ir.Func, first, n, role)
	if name := n.Field("name"); !n.Parent().Is("object") {
		l.MarkIf(name.Source() == "constructor" && n.Parent().Is("class_body"), ir.Constructor)
		if name.Is("computed_property_name") {
			l.Lower(name, ir.Key)
		}
	}
	l.MarkIf(n.Is("method_signature") && !n.Parent().Is("class_body"), ir.Abstract)
	parameters(l, n)
	l.FuncBody(n.Field("body"))
	l.Close()
}

// signature keeps an overload from standing for the function that follows it.
func signature(l *lowerer, n node, role ir.Role) {
	next := statementOf(n).Next()
	for next.Is("decorator") {
		next = next.Next()
	}
	next = next.Field("declaration").Or(next)
	if !next.Has("formal_parameters") || next.Field("name").Source() != n.Field("name").Source() {
		function(l, n, role)
		return
	}
	l.Open(ir.Other, role, statementOf(n).Span())
	l.SetText("overload")
	signatureTypes(l, n, ir.Mention)
	l.Close()
}

func parameters(l *lowerer, function node) {
	l.Field(function, "type_parameters", ir.Mention)
	if only := function.Field("parameter"); only.OK() {
		l.Token(ir.Param, only, ir.Parameter)
	}
	for n := range function.Field("parameters").Children() {
		if n.Field("pattern").Is("this") {
			l.Field(n, "type", ir.Mention)
		} else {
			parameter(l, n)
		}
	}
	l.Result(function.Field("return_type"))
}

func parameter(l *lowerer, n node) {
	l.Open(ir.Param, ir.Parameter, n.Span())
	target, value := n, n.Field("value")
	switch n.Type() {
	case "assignment_pattern":
		target, value = n.Field("left"), n.Field("right")
	case "required_parameter", "optional_parameter":
		target = n.Field("pattern")
		if n.Has("accessibility_modifier") || n.Has("readonly") || n.Has("override_modifier") {
			l.Mark(ir.Field | modifiers(n))
		}
		l.Field(n, "decorator", ir.Decorator)
	}
	if target.Is("rest_pattern") {
		l.Mark(ir.Rest)
		target = target.First()
	}
	if target.Is("identifier") || target.Is("undefined") {
		l.TextAt(target.Span())
	} else {
		l.Lower(target, ir.Target)
	}
	l.Field(n, "type", ir.Type)
	l.Lower(value, ir.Value)
	l.Close()
}

func class(l *lowerer, n node, role ir.Role) {
	openDefinition(l, ir.Class, n, n, role)
	l.Field(n, "type_parameters", ir.Mention)
	l.Lower(n.Find("class_heritage").Or(n.Find("extends_type_clause")), ir.Base)
	l.MarkIf(n.Is("type_alias_declaration"), ir.Abstract)
	switch body, aliased := n.Field("body"), n.Field("value"); {
	case body.OK():
		l.Lower(body, ir.Body)
	case aliased.Is("object_type"):
		l.Wrap(ir.Block, aliased, ir.Body, ir.Item)
	default:
		l.Lower(aliased, ir.Base)
		l.EmptyBody(n)
	}
	l.Close()
}

// members joins methods to their decorators, which TypeScript's grammar sets beside them.
func members(l *lowerer, body node) {
	for first := body.First(); first.OK(); first = first.Next() {
		member := first
		for member.Is("decorator") && member.Next().OK() {
			member = member.Next()
		}
		if member == first {
			l.Lower(member, ir.Item)
		} else {
			decoratedFunction(l, first, member, ir.Item)
		}
		first = member
	}
}

func field(l *lowerer, n node) {
	l.SetText("=")
	l.Mark(ir.Declares | modifiers(n))
	l.Field(n, "decorator", ir.Decorator)
	fieldName(l, n.Field("name").Or(n.Field("property")))
	l.Field(n, "type", ir.Type)
	l.Field(n, "value", ir.Value)
}

// fieldName lowers a computed name as this[name].
func fieldName(l *lowerer, name node) {
	if name.Is("computed_property_name") {
		l.Open(ir.Index, ir.Target, name.Span())
		l.LeafWithText(ir.This, ir.Object, ir.Span{Start: name.Span().Start, End: name.Span().Start}, "this")
		l.Lower(name, ir.Key)
	} else {
		l.Open(ir.Name, ir.Target, name.Span())
		nameText(l, name)
	}
	l.Close()
}

func enumMembers(l *lowerer, body node) {
	for member := range body.Children() {
		l.Open(ir.Assign, ir.Item, member.Span())
		l.SetText("=")
		l.Mark(ir.Declares | ir.Static | ir.Constant)
		fieldName(l, member.Field("name").Or(member))
		l.Field(member, "value", ir.Value)
		l.Close()
	}
}
