package python

import "github.com/lingflow/lingflow/internal/ir"

// annotation lowers an expression that is written as a type. What is no type, such
// as Depends(f) or a Literal's values, stays an expression among the Args.
func annotation(l *lowerer, n node, role ir.Role) {
	switch n.Type() {
	case "type", "parenthesized_expression", "splat_type", "list_splat":
		annotation(l, n.First(), role)
	case "string":
		quotedAnnotation(l, n, role)
	case "generic_type":
		generic(l, n, n.First(), n.Find("type_parameter").First(), role)
	case "subscript":
		generic(l, n, n.First(), n.First().Next(), role)
	case "list", "tuple":
		l.Open(ir.TypeName, role, n.Span())
		l.SetText("[]")
		for element := range n.Children() {
			annotation(l, element, ir.Arg)
		}
		l.Close()
	case "":
	default:
		if isUnion(n) {
			union(l, n, alternatives(nil, n), role)
		} else if isDotted(n) {
			l.DottedType(n, role)
		} else {
			unnamed(l, n, role)
		}
	}
}

func unnamed(l *lowerer, n node, role ir.Role) {
	if role == ir.Arg {
		l.Lower(n, role)
		return
	}
	l.Open(ir.TypeName, role, n.Span())
	l.Lower(n, ir.Arg)
	l.Close()
}

func isDotted(n node) bool {
	for n.Is("attribute") || n.Is("member_type") || n.Is("type") {
		n = n.First()
	}
	return n.Is("identifier") || n.Is("none")
}

func isUnion(n node) bool { return n.Is("union_type") || n.Is("binary_operator") && n.Has("|") }

// alternatives appends the members of a union, except None.
func alternatives(found []node, n node) []node {
	switch {
	case n.Is("type") || isUnion(n):
		for member := range n.Children() {
			found = alternatives(found, member)
		}
		return found
	case n.Is("none"):
		return found
	}
	return append(found, n)
}

func union(l *lowerer, n node, members []node, role ir.Role) {
	if len(members) == 1 {
		annotation(l, members[0], role)
		return
	}
	l.Open(ir.TypeName, role, n.Span())
	l.SetText("|")
	for _, member := range members {
		annotation(l, member, ir.Arg)
	}
	l.Close()
}

func generic(l *lowerer, n, name, first node, role ir.Role) {
	if !isDotted(name) {
		unnamed(l, n, role)
		return
	}
	// The name of Optional[T] is kept: it is a use of the import.
	base := name.Field("attribute").Or(name).Source()
	l.Open(ir.TypeName, role, n.Span())
	l.DottedText(name)
	for arg := first; arg.OK(); arg = arg.Next() {
		if value := unwrapType(arg); base == "Literal" || base == "Annotated" && arg != first {
			l.Lower(value, ir.Arg)
		} else {
			annotation(l, value, ir.Arg)
		}
	}
	l.Close()
}

func unwrapType(n node) node {
	if n.Is("type") {
		return n.First()
	}
	return n
}
