package resolve

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
)

// typed returns a value of a written type.
func (q *query) typed(written ir.Node) Refs {
	if !written.OK() || q.exhausted() {
		return unknown
	}
	name, dynamic := written.Text(), !staticallyTyped(written)
	switch last := ir.LastPart(name); {
	case written.Kind() != ir.TypeName:
		return q.value(written).each(instanceOf)
	case name == "|", dynamic && (last == "Union" || last == "Optional"):
		var alternatives Refs
		for alternative := range written.Each(ir.Arg) {
			alternatives = alternatives.with(q.typed(alternative))
		}
		return alternatives
	case dynamic && slices.Contains(wrappers, last):
		return q.typed(written.Child(ir.Arg))
	case written.Child(ir.Body).OK():
		return Refs{{Kind: Instance, Node: written}}
	case name == "string":
		return externalValue(stringType(written.File().Language))
	case name == sequence && written.File().Language == ir.JavaScript:
		return Refs{{Kind: External, Value: true, Name: "Array", Node: written}}
	case name == sequence, name == "map", name == "chan", name == "func":
		return Refs{{Kind: External, Value: true, Name: name, Node: written}}
	}
	switch name {
	case "None", "null", "undefined", "void":
		return nil
	case "", "any", "Any", "typing.Any", "unknown", "object", "Object", "var":
		return unknown
	}
	return q.namedType(written, name).each(instanceOf).each(func(ref Ref) Refs {
		if ref.Kind == External && len(name) == 1 { // a type parameter
			return unknown
		}
		if ref.Kind == External && written.Child(ir.Arg).OK() {
			ref.Node = written
		}
		return Refs{ref}
	})
}

// namedType returns the class that a dotted name means at a place.
func (q *query) namedType(at ir.Node, dotted string) Refs {
	head, rest, _ := strings.Cut(dotted, ".")
	refs := storedIn(q.unit(at.File()).typeVariable(at, head))
	if refs == nil {
		refs = q.global(at, head)
	}
	return q.dottedMember(at, q.load(refs), rest).orUnknown()
}

// typeVariable finds a written type's first name among the file's classes and imports.
func (v view) typeVariable(at ir.Node, name string) *Variable {
	for scope := at.Enclosing(ir.Class, ir.Func); scope.OK(); scope = scope.Enclosing(ir.Class, ir.Func) {
		if variable := v.member(scope, name, false); variable != nil && variable.Defs[0].Kind() == ir.Class {
			return variable
		}
	}
	return v.member(v.file.Root(), name, false)
}

func instanceOf(ref Ref) Refs {
	switch ref.Kind {
	case Class, Function:
		return Refs{{Kind: Instance, Node: ref.Node}}
	case External:
		ref.Value = true
		return Refs{ref}
	case Instance:
		return Refs{ref}
	}
	return unknown
}

func exactly(refs Refs) Refs {
	return refs.each(func(ref Ref) Refs {
		ref.Exact = ref.Kind != Unknown
		return Refs{ref}
	})
}

// typeOf returns the name of a value's type, or "".
func typeOf(ref Ref) string {
	switch ref.Kind {
	case External:
		return ref.Name
	case Instance:
		return ref.Node.Text()
	case Literal:
		return literalTypeName(ref.Node)
	}
	return ""
}
