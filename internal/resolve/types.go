package resolve

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
)

// sequence is the spelling of an array's or a slice's type.
const sequence = "[]"

// wrappers are the types that say no more than their first argument does.
var wrappers = []string{"Promise", "Awaited", "Readonly", "Partial", "Required", "Omit", "Pick", "NonNullable", "Annotated", "ClassVar", "Final", "Awaitable"}

// typed returns a value of a written type.
func (q *query) typed(written ir.Node) Refs {
	if !written.OK() || q.exhausted() {
		return unknown
	}
	name, dynamic := written.Text(), !isStatic(written)
	switch last := lastName(name); {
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
	return q.named(written, name).each(instanceOf).each(func(ref Ref) Refs {
		if ref.Kind == External && len(name) == 1 { // a type parameter
			return unknown
		}
		if ref.Kind == External && written.Child(ir.Arg).OK() {
			ref.Node = written
		}
		return Refs{ref}
	})
}

// named returns the class that a dotted name means at a place.
func (q *query) named(at ir.Node, dotted string) Refs {
	head, rest, _ := strings.Cut(dotted, ".")
	refs := storedIn(q.unit(at.File()).typeVariable(at, head))
	if refs == nil {
		refs = q.free(at, head)
	}
	for refs = q.load(refs); rest != ""; {
		head, rest, _ = strings.Cut(rest, ".")
		refs = q.load(refs.each(func(outer Ref) Refs { return q.member(at, outer, head, false) }))
	}
	return refs.orUnknown()
}

// typeVariable finds a written type's first name among the file's classes and imports.
func (u names) typeVariable(at ir.Node, name string) *Variable {
	for scope := at.Enclosing(ir.Class, ir.Func); scope.OK(); scope = scope.Enclosing(ir.Class, ir.Func) {
		if variable := u.member(scope, name, false); variable != nil && variable.Defs[0].Kind() == ir.Class {
			return variable
		}
	}
	return u.member(u.file.Root(), name, false)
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

func stringType(language ir.Language) string {
	return pick(language, "str", "String", "string", "java.lang.String")
}

func literalTypeName(literal ir.Node) string {
	language := literal.File().Language
	switch literal.Kind() {
	case ir.String, ir.Template:
		if literal.Has(ir.Bytes) {
			return "bytes"
		}
		return stringType(language)
	case ir.List:
		return pick(language, "list", "Array", sequence, sequence)
	case ir.Map:
		return pick(language, "dict", "Object", "map", "")
	case ir.Number:
		return pick(language, "int", "Number", "int", "int")
	case ir.Bool:
		return pick(language, "bool", "Boolean", "bool", "boolean")
	}
	return "RegExp"
}

func pick(language ir.Language, python, javaScript, golang, java string) string {
	switch language {
	case ir.Python:
		return python
	case ir.JavaScript:
		return javaScript
	case ir.Go:
		return golang
	}
	return java
}

func (q *query) indexed(expr ir.Node) Refs {
	key := expr.Child(ir.Key)
	return q.value(expr.Child(ir.Object)).each(func(object Ref) Refs {
		switch {
		case object.Kind == Function || object.Kind == Class: // type arguments
			return Refs{object}
		case key.Kind() == ir.String && (expr.File().Language == ir.JavaScript || object.Node.Kind() == ir.Map):
			if object.Node.Kind() == ir.Map {
				return q.load(q.entry(object.Node, key.Text())).orUnknown()
			}
			return q.load(q.member(expr, object, key.Text(), false)).orUnknown()
		}
		return q.element(object)
	})
}

// element returns what indexing or iterating a value gives.
func (q *query) element(container Ref) Refs {
	switch container.Kind {
	case External:
		if container.Node.Kind() == ir.Param {
			return q.typed(container.Node.Child(ir.Type))
		}
		if written := lastArg(container.Node); written.OK() {
			return q.typed(written)
		}
		return externalValue(container.Name + sequence)
	case Instance:
		if underlying := container.Node.Child(ir.Base); container.Node.File().Language == ir.Go && underlying.Child(ir.Arg).OK() {
			return q.typed(lastArg(underlying))
		}
	case Literal:
		items := unknown // more may be added later
		for item := range container.Node.Each(ir.Item) {
			if len(items) >= maxRefs {
				break
			}
			items = items.with(q.value(item))
		}
		return items
	}
	return unknown
}

// bases returns a class's direct supertypes.
func (q *query) bases(class ir.Node) Refs {
	var bases Refs
	for base := range class.Each(ir.Base) {
		if base.Kind() == ir.Index { // Generic[T]
			base = base.Child(ir.Object)
		}
		bases = bases.with(q.value(base).each(asClass))
	}
	if class.Parent().Kind() == ir.Call && class.Role() == ir.Body && bases == nil {
		bases = q.callable(class.Parent())
	}
	return slices.DeleteFunc(slices.Clone(bases), func(base Ref) bool { return base.Node == class || base.Name == "object" })
}

// ancestors returns all of a class's supertypes, nearest first.
func (q *query) ancestors(class ir.Node) Refs {
	return q.remember(question{node: class, aspect: ancestorsOfClass}, func() Refs {
		return q.bases(class).each(func(base Ref) Refs {
			if base.Kind != Class {
				return Refs{base}
			}
			return Refs{base}.with(q.ancestors(base.Node))
		})
	})
}
