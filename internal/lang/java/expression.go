package java

import (
	"math"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang/literal"
	s "github.com/lingflow/lingflow/internal/lang/sitter"
)

func expressionRules() s.Rules {
	return s.Rules{
		"decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal": s.Leaf(ir.Number),
		"decimal_floating_point_literal hex_floating_point_literal":                                s.Leaf(ir.Number),
		"array_initializer element_value_array_initializer":                                        s.Shape(ir.List, s.All(ir.Item)),
		"parenthesized_expression argument_list dimensions_expr":                                   s.Inner,

		"identifier underscore_pattern":    s.Leaf(ir.Name),
		"this super":                       s.Leaf(ir.This),
		"true false":                       s.Leaf(ir.Bool),
		"null_literal":                     s.Shape(ir.Null),
		"string_literal character_literal": s.Shape(ir.String, stringText),
		"template_expression":              s.Shape(ir.Template, s.Field("template_processor", ir.Callee), templateItems),
		"scoped_identifier":                s.Shape(ir.Member, s.Text("name"), s.Field("scope", ir.Object)),
		"field_access":                     fieldAccess,
		"class_literal":                    s.Shape(ir.Member, s.FixedText("class"), func(l *lowerer, n node) { classReference(l, n.First(), ir.Object) }),
		"method_reference":                 s.Shape(ir.Member, methodReference),
		"array_access":                     s.Shape(ir.Index, s.Field("array", ir.Object), s.Field("index", ir.Key)),
		"method_invocation":                s.Shape(ir.Call, methodName, arguments),
		"explicit_constructor_invocation":  s.Shape(ir.Call, s.Field("object", ir.Object), s.Field("constructor", ir.Callee), arguments),
		"object_creation_expression":       s.Shape(ir.Call, s.Flags(ir.New), creation),
		"array_creation_expression":        s.Shape(ir.List, arrayCreation),
		"assignment_expression":            s.Shape(ir.Assign, s.Text("operator"), s.Field("left", ir.Target), s.Field("right", ir.Value)),
		"update_expression":                s.Update,
		"binary_expression":                s.Shape(ir.Binary, s.Text("operator"), s.Field("left", ir.Left), s.Field("right", ir.Right)),
		"instanceof_expression":            s.Shape(ir.Binary, s.FixedText("instanceof"), s.Field("left", ir.Left), instanceOf),
		"unary_expression":                 s.Shape(ir.Unary, s.Text("operator"), s.All(ir.Value)),
		"ternary_expression":               s.Shape(ir.Choice, s.InOrder(ir.Test, ir.Then, ir.Else)),
		"cast_expression":                  s.Shape(ir.Cast, s.FixedText("cast"), s.Field("value", ir.Value), s.Field("type", ir.Type)),
		"lambda_expression":                s.Shape(ir.Func, s.Flags(ir.Arrow), lambda),
	}
}

func stringText(l *lowerer, n node) {
	text, span := n.Source(), n.Span()
	escapes := literal.Escapes{Letters: "b\bf\fn\nr\rt\ts ", Hex: "u"}
	if len(text) >= len(`""""""`) && strings.HasPrefix(text, `"""`) {
		l.SetText(escapes.Decode(dedent(text[3 : len(text)-3])))
	} else if len(text) >= len(`""`) {
		l.TextOr(ir.Span{Start: span.Start + 1, End: span.End - 1}, escapes.Decode(text[1:len(text)-1]))
	}
}

// dedent strips a text block's first line, common indentation and trailing spaces.
func dedent(block string) string {
	const space = " \t\f"
	lines := strings.Split(literal.Newlines(block), "\n")[1:]
	margin := math.MaxInt
	for i, line := range lines {
		if text := strings.TrimLeft(line, space); text != "" || i == len(lines)-1 {
			margin = min(margin, len(line)-len(text))
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(line[min(margin, len(line)):], space)
	}
	return strings.Join(lines, "\n")
}

func templateItems(l *lowerer, n node) {
	for part := range n.Field("template_argument").Children() {
		if part.Is("string_interpolation") {
			l.Children(part, ir.Item)
		} else {
			l.Token(ir.String, part, ir.Item)
		}
	}
}

func fieldAccess(l *lowerer, n node, role ir.Role) {
	field := n.Field("field")
	if field.Is("this") {
		l.Open(ir.This, role, n.Span())
		l.TextAt(field.Span())
		l.DottedType(n.First(), ir.Mention)
	} else {
		l.Open(ir.Member, role, n.Span())
		l.TextAt(field.Span())
		receiver(l, n)
	}
	l.Close()
}

// receiver lowers a member's object, which in Outer.super.name is super.
func receiver(l *lowerer, n node) {
	object := n.Field("object")
	if object.Next().Is("super") {
		l.Lower(object.Next(), ir.Object)
		l.DottedType(object, ir.Mention)
	} else {
		l.Lower(object, ir.Object)
	}
}

func methodName(l *lowerer, n node) {
	object, name := n.Field("object"), n.Field("name")
	if !object.OK() {
		l.Lower(name, ir.Callee)
		return
	}
	l.Open(ir.Member, ir.Callee, object.Through(name))
	l.TextAt(name.Span())
	receiver(l, n)
	l.Close()
}

func methodReference(l *lowerer, n node) {
	l.TextAt(n.Find("new").Or(n.Last()).Span())
	classReference(l, n.First(), ir.Object)
	l.Lower(n.Find("type_arguments"), ir.Mention)
}

func arguments(l *lowerer, n node) {
	l.Field(n, "type_arguments", ir.Mention)
	l.Field(n, "arguments", ir.Arg)
}

func creation(l *lowerer, n node) {
	if n.Has(".") { // outer.new Inner()
		l.Lower(n.First(), ir.Object)
	}
	classReference(l, n.Field("type"), ir.Callee)
	arguments(l, n)
	anonymousClass(l, n.Find("class_body"))
}

func arrayCreation(l *lowerer, n node) {
	element := n.Field("type")
	l.Open(ir.TypeName, ir.Type, element.Or(n).Through(n.Field("dimensions")))
	l.SetText("[]")
	l.Lower(element, ir.Arg)
	l.Close()
	for size := range n.Children() {
		if size.Is("dimensions_expr") {
			l.Lower(size, ir.Arg)
		}
	}
	l.Children(n.Field("value"), ir.Item)
}

func instanceOf(l *lowerer, n node) {
	pattern := n.Field("pattern")
	if !pattern.OK() {
		l.Field(n, "right", ir.Right)
		l.Capture(n.Field("name"), ir.Target)
		return
	}
	l.Open(ir.TypeName, ir.Right, pattern.First().Or(pattern).Span())
	namedType(l, pattern.First())
	l.Close()
	l.Lower(pattern, ir.Pattern)
}

func lambda(l *lowerer, n node) {
	switch parameters := n.Field("parameters"); parameters.Type() {
	case "formal_parameters":
		l.Lower(parameters, ir.Parameter)
	case "inferred_parameters":
		for name := range parameters.Children() {
			l.Token(ir.Param, name, ir.Parameter)
		}
	default:
		l.Token(ir.Param, parameters, ir.Parameter)
	}
	l.FuncBody(n.Field("body"))
}
