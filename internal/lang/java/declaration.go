package java

import (
	"github.com/lingflow/lingflow/internal/ir"
	s "github.com/lingflow/lingflow/internal/lang/sitter"
)

func declarationRules() s.Rules {
	return s.Rules{
		"class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration": s.Shape(ir.Class, class),
		"method_declaration annotation_type_element_declaration":                                                  s.Shape(ir.Func, method),
		"constructor_declaration compact_constructor_declaration":                                                 s.Shape(ir.Func, s.Flags(ir.Constructor), method),
		"field_declaration constant_declaration local_variable_declaration":                                       variables,
		"program modifiers formal_parameters annotation_argument_list":                                            s.Inner,

		"package_declaration": packageName,
		"import_declaration":  s.Shape(ir.Imports, importName),
		"formal_parameter":    s.Shape(ir.Param, parameter),
		"spread_parameter":    s.Shape(ir.Param, s.Flags(ir.Rest), restParameter),
		"receiver_parameter":  s.Skip,
		"enum_constant":       s.Shape(ir.Assign, enumConstant),
		"marker_annotation":   s.Inner,
		"annotation":          s.Shape(ir.Call, s.Field("name", ir.Callee), s.Field("arguments", ir.Arg)),
		"element_value_pair": s.Shape(ir.Pair, s.Text("key"),
			func(l *lowerer, n node) { l.Token(ir.Label, n.Field("key"), ir.Key) }, s.Field("value", ir.Value)),
	}
}

// packageName sets the text of the Module, which is open.
func packageName(l *lowerer, n node, role ir.Role) {
	name := n.Last()
	l.DottedText(name)
	for annotation := n.First(); annotation != name; annotation = annotation.Next() {
		l.Lower(annotation, role)
	}
}

func importName(l *lowerer, n node) {
	name := n.First()
	l.Open(ir.Import, ir.Item, n.Span())
	l.MarkIf(n.Has("static"), ir.Static)
	if all := n.Find("asterisk"); all.OK() {
		l.DottedText(name)
		l.Token(ir.Label, all, ir.Key)
	} else {
		l.DottedText(name.Field("scope"))
		l.Token(ir.Label, name.Field("name").Or(name), ir.Key)
		l.Token(ir.Name, name.Field("name").Or(name), ir.Target)
	}
	l.Close()
}

// modifiers adds a declaration's modifiers and annotations.
func modifiers(l *lowerer, n node) {
	markModifiers(l, n)
	l.Lower(n.Find("modifiers"), ir.Decorator)
}

func markModifiers(l *lowerer, n node) {
	written := n.Find("modifiers")
	l.MarkIf(inInterface(n) && !written.Has("private"), ir.Exported)
	for token := range written.All() {
		switch token.Type() {
		case "public":
			l.Mark(ir.Exported)
		case "private":
			l.Mark(ir.Private)
		case "static":
			l.Mark(ir.Static)
		case "final":
			l.Mark(ir.Constant)
		case "abstract":
			l.Mark(ir.Abstract)
		}
	}
}

func inInterface(n node) bool {
	return n.Parent().Is("interface_body") || n.Parent().Is("annotation_type_body")
}

func class(l *lowerer, n node) {
	l.TextAt(n.Field("name").Span())
	l.MarkIf(n.Is("interface_declaration") || n.Is("annotation_type_declaration"), ir.Abstract)
	modifiers(l, n)
	l.Field(n, "type_parameters", ir.Mention)
	l.Field(n, "superclass", ir.Base)
	l.Lower(n.Field("interfaces").Or(n.Find("extends_interfaces")), ir.Base)
	l.Field(n, "permits", ir.Mention)
	components, body := n.Field("parameters"), n.Field("body")
	l.Open(ir.Block, ir.Body, components.Or(body).Or(n).Through(body))
	if components.OK() {
		l.Open(ir.Func, ir.Item, components.Span())
		l.TextAt(n.Field("name").Span())
		l.Mark(ir.Constructor | ir.Implicit)
		l.Lower(components, ir.Parameter)
		l.Close()
	}
	members(l, body)
	l.Close()
}

func members(l *lowerer, body node) {
	for member := range body.Children() {
		switch member.Type() {
		case "enum_body_declarations":
			members(l, member)
		case "block", "static_initializer":
			l.Open(ir.Func, ir.Item, member.Span())
			l.Mark(ir.Implicit)
			l.MarkIf(member.Has("static"), ir.Static)
			if member.Is("block") {
				l.Lower(member, ir.Body)
			} else {
				l.Children(member, ir.Body)
			}
			l.Close()
		default:
			l.Lower(member, ir.Item)
		}
	}
}

func anonymousClass(l *lowerer, body node) {
	if body.OK() {
		l.Open(ir.Class, ir.Body, body.Span())
		l.Open(ir.Block, ir.Body, body.Span())
		members(l, body)
		l.Close()
		l.Close()
	}
}

// enumConstant lowers A(1) as the field A = new Enum(1).
func enumConstant(l *lowerer, n node) {
	name := n.Field("name").Or(n)
	l.SetText("=")
	l.Mark(ir.Declares | ir.Static | ir.Constant | ir.Exported)
	modifiers(l, n)
	l.Token(ir.Name, name, ir.Target)
	l.Open(ir.Call, ir.Value, name.Through(n))
	l.Mark(ir.New | ir.Implicit)
	l.Open(ir.Name, ir.Callee, name.Span())
	l.TextAt(n.Parent().Parent().Field("name").Span())
	l.Mark(ir.Implicit)
	l.Close()
	l.Field(n, "arguments", ir.Arg)
	anonymousClass(l, n.Field("body"))
	l.Close()
}

func method(l *lowerer, n node) {
	body := n.Field("body")
	l.TextAt(n.Field("name").Span())
	l.MarkIf(!body.OK() && inInterface(n), ir.Abstract)
	modifiers(l, n)
	s.Each("marker_annotation", ir.Decorator)(l, n)
	s.Each("annotation", ir.Decorator)(l, n)
	l.Field(n, "type_parameters", ir.Mention)
	l.Field(n, "parameters", ir.Parameter)
	if result := n.Field("type"); !result.Is("void_type") {
		l.Result(result)
	}
	l.Lower(n.Find("throws"), ir.Mention)
	l.Lower(body, ir.Body)
	l.FuncBody(n.Field("value")) // an annotation element's default
}

func parameter(l *lowerer, n node) {
	l.TextAt(n.Field("name").Span())
	l.MarkIf(n.Parent().Parent().Is("record_declaration"), ir.Field)
	modifiers(l, n)
	declaredType(l, n.Field("type"), n)
}

func restParameter(l *lowerer, n node) {
	l.TextAt(n.Last().Field("name").Span())
	l.MarkIf(n.Parent().Parent().Is("record_declaration"), ir.Field)
	modifiers(l, n)
	if written := n.Find("modifiers"); written.OK() {
		l.Lower(written.Next(), ir.Type)
	} else {
		l.Lower(n.First(), ir.Type)
	}
}

// variables gives each declarator an Assign, which starts where the declaration
// does, since they share its annotations and type.
func variables(l *lowerer, n node, role ir.Role) {
	typ, annotations, first := n.Field("type"), n.Find("modifiers"), n.Field("declarator")
	for declarator := first; declarator.OK(); declarator = declarator.Next() {
		span := n.Span()
		if declarator.Next().OK() {
			span.End = declarator.Span().End
		}
		l.Open(ir.Assign, role, span)
		l.SetText("=")
		l.Mark(ir.Declares)
		l.MarkIf(n.Is("constant_declaration"), ir.Static|ir.Constant)
		markModifiers(l, n)
		if declarator == first || annotations.Repeatable() {
			l.Lower(annotations, ir.Decorator)
		}
		l.Field(declarator, "name", ir.Target)
		if declarator == first || typ.Repeatable() {
			declaredType(l, typ, declarator)
		}
		l.Field(declarator, "value", ir.Value)
		l.Close()
	}
}
