package java

import (
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	s "github.com/lingflow/lingflow/internal/lang/sitter"
)

func typeRules() s.Rules {
	return s.Rules{
		"type_identifier integral_type floating_point_type boolean_type void_type": s.Leaf(ir.TypeName),
		"scoped_type_identifier generic_type annotated_type":                       s.Shape(ir.TypeName, namedType),
		"superclass super_interfaces extends_interfaces type_list permits throws":  s.Inner,
		"type_arguments type_parameters type_bound catch_type":                     s.Inner,

		"type_parameter": func(l *lowerer, n node, role ir.Role) { l.Lower(n.Find("type_bound"), role) },
		"array_type": func(l *lowerer, n node, role ir.Role) {
			declaredArray(l, n.Field("element"), n.Field("dimensions"), role)
		},
		"wildcard": wildcard,
	}
}

func isAnnotation(n node) bool { return n.Is("annotation") || n.Is("marker_annotation") }

// nameParts appends the identifiers of a class's name, and lowers its type arguments
// in a role and its annotations as decorators.
func nameParts(l *lowerer, parts []node, n node, arguments ir.Role) []node {
	if n.Size() == 1 {
		return append(parts, n)
	}
	for part := range n.Children() {
		switch {
		case isAnnotation(part):
			l.Lower(part, ir.Decorator)
		case part.Is("type_arguments"), part.Is("array_type"):
			l.Lower(part, arguments)
		default:
			parts = nameParts(l, parts, part, arguments)
		}
	}
	return parts
}

func namedType(l *lowerer, n node) {
	parts := nameParts(l, make([]node, 0, 8), n, ir.Arg)
	if len(parts) == 0 {
		return
	}
	var name strings.Builder
	for _, part := range parts[:len(parts)-1] {
		name.WriteString(part.Source() + ".")
	}
	last := parts[len(parts)-1]
	l.TextOr(parts[0].Through(last), name.String()+last.Source())
}

// classReference lowers a type that stands where a value would, as after "new".
func classReference(l *lowerer, n node, role ir.Role) {
	if !n.Is("type_identifier") && !n.Is("scoped_type_identifier") && !n.Is("generic_type") {
		l.Lower(n, role)
		return
	}
	l.MemberChain(nameParts(l, make([]node, 0, 8), n, ir.Mention), role)
}

// declaredType lowers a variable's type, with any brackets after its name.
func declaredType(l *lowerer, typ, declarator node) {
	if typ.Source() != "var" {
		declaredArray(l, typ, declarator.Field("dimensions"), ir.Type)
	}
}

func declaredArray(l *lowerer, element, dimensions node, role ir.Role) {
	if !element.OK() {
		return
	}
	depth := 0
	for token := range dimensions.All() {
		if token.Is("[") {
			l.Open(ir.TypeName, role, element.Through(dimensions))
			l.SetText("[]")
			depth, role = depth+1, ir.Arg
		} else {
			l.Lower(token, ir.Decorator)
		}
	}
	l.Lower(element, role)
	for range depth {
		l.Close()
	}
}

func wildcard(l *lowerer, n node, role ir.Role) {
	if bound := n.Last(); bound.OK() && !isAnnotation(bound) {
		l.Lower(bound, role)
	} else {
		l.Wrap(ir.TypeName, n, role, ir.Decorator)
	}
}
