package javascript

import (
	"github.com/lingflow/lingflow/internal/ir"
	s "github.com/lingflow/lingflow/internal/lang/sitter"
)

func typeRules() s.Rules {
	return s.Rules{
		"type_annotation opting_type_annotation omitting_type_annotation adding_type_annotation": s.Inner,
		"type_predicate_annotation asserts_annotation type_arguments type_parameters":            s.Inner,
		"parenthesized_type readonly_type optional_type rest_type flow_maybe_type":               s.Inner,
		"constraint default_type template_type":                                                  s.Inner,
		"intersection_type conditional_type lookup_type index_type_query type_query infer_type":  s.Shape(ir.TypeName, s.All(ir.Arg)),
		"literal_type template_literal_type existential_type mapped_type_clause":                 s.Shape(ir.TypeName, s.All(ir.Arg)),

		"string_fragment": s.Skip,
		"type_identifier predefined_type this_type": s.Leaf(ir.TypeName),
		"nested_type_identifier":                    s.Shape(ir.TypeName, (*lowerer).DottedText),
		"generic_type":                              s.Shape(ir.TypeName, generic),
		"array_type tuple_type":                     s.Shape(ir.TypeName, s.FixedText("[]"), s.All(ir.Arg)),
		"union_type":                                union,
		"object_type":                               s.Shape(ir.TypeName, func(l *lowerer, n node) { l.Wrap(ir.Block, n, ir.Body, ir.Item) }),
		"function_type constructor_type":            s.Shape(ir.TypeName, s.FixedText("func"), func(l *lowerer, n node) { signatureTypes(l, n, ir.Arg) }),
		"type_predicate":                            s.Shape(ir.TypeName, s.FixedText("boolean"), s.Field("type", ir.Mention)),
		"asserts":                                   s.Shape(ir.TypeName, s.FixedText("void"), s.Each("type_predicate", ir.Mention)),
		"index_signature":                           s.Shape(ir.Other, s.FixedText("index_signature"), indexTypes),

		// These are the labelled elements of a tuple.
		"required_parameter optional_parameter": func(l *lowerer, n node, role ir.Role) { l.Field(n, "type", role) },
		"type_parameter": func(l *lowerer, n node, role ir.Role) {
			l.Field(n, "constraint", role)
			l.Field(n, "value", role)
		},
	}
}

func generic(l *lowerer, n node) {
	l.DottedText(n.Field("name"))
	l.Field(n, "type_arguments", ir.Arg)
}

func union(l *lowerer, n node, role ir.Role) {
	members := alternatives(nil, n)
	if len(members) != 1 {
		l.Open(ir.TypeName, role, n.Span())
		defer l.Close()
		l.SetText("|")
		role = ir.Arg
	}
	for _, member := range members {
		l.Lower(member, role)
	}
}

// alternatives appends the members of a union, except null and undefined.
func alternatives(found []node, n node) []node {
	for member := range n.Children() {
		if member.Is("union_type") {
			found = alternatives(found, member)
		} else if text := member.Source(); text != "null" && text != "undefined" {
			found = append(found, member)
		}
	}
	return found
}

func signatureTypes(l *lowerer, n node, role ir.Role) {
	l.Field(n, "type_parameters", ir.Mention)
	l.Children(n.Field("parameters"), role)
	l.Field(n, "return_type", role)
	l.Field(n, "type", role)
}

func indexTypes(l *lowerer, n node) {
	l.Lower(n.Find("mapped_type_clause"), ir.Mention)
	l.Field(n, "index_type", ir.Mention)
	l.Field(n, "type", ir.Mention)
}
