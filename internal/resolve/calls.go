package resolve

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
)

// Callees returns what a Call (or a JSX Element, or a tagged Template) may run:
// Functions, with Java's overloads chosen and the overriding methods of the
// receiver's subtypes added; Externals; and for a construction its constructor, or
// the Class if it has none. A method without a body is listed before its overriders.
func (x *Index) Callees(call ir.Node) Refs {
	var receivers Refs
	callees := x.ask(func(q *query) Refs {
		receivers = q.receivers(call.Child(ir.Callee))
		return q.overloads(call, q.callable(call).each(func(ref Ref) Refs { return q.invoked(call, ref) }))
	})
	if !slices.ContainsFunc(callees, func(ref Ref) bool { return ref.Kind == Function && !ref.Node.Has(ir.Static|ir.Private|ir.Constructor) }) {
		return callees
	}
	for _, receiver := range receivers {
		if receiver.Kind != Instance || receiver.Exact {
			continue
		}
		for _, method := range x.methodsBelow(receiver.Node, call.Child(ir.Callee).Text()) {
			if accepts(method, call) {
				callees = callees.with(Refs{{Kind: Function, Node: method}})
			}
		}
	}
	return callees
}

// Targets returns what a Call names, as [Index.Callees] does but without
// constructors and overriders. It asks no project-wide question, so it is the cheap
// way to a call's external name.
func (x *Index) Targets(call ir.Node) Refs {
	return x.ask(func(q *query) Refs { return q.overloads(call, q.callable(call)).each(withoutSignature) })
}

// withoutSignature makes Unknown of a function that is known only by its type.
func withoutSignature(ref Ref) Refs {
	if ref.Kind == External && ref.Name == "func" {
		return unknown
	}
	return Refs{ref}
}

func (q *query) receivers(callee ir.Node) Refs {
	switch object := callee.Child(ir.Object); {
	case callee.Kind() == ir.Member && !object.IsSuper():
		return q.value(object)
	case callee.Kind() == ir.Name && callee.File().Language == ir.Java && isCalled(callee) && callee.Enclosing(ir.Class).OK():
		return Refs{{Kind: Instance, Node: callee.Enclosing(ir.Class)}}
	}
	return nil
}

// callable returns what stands in a call's place of the function.
func (q *query) callable(call ir.Node) Refs {
	callee := call.Child(ir.Callee)
	refs := q.value(callee)
	if callee.Kind() == ir.This || callee.Kind() == ir.TypeName {
		return refs.each(asClass)
	}
	return refs
}

func asClass(ref Ref) Refs {
	switch ref.Kind {
	case Instance:
		return Refs{{Kind: Class, Node: ref.Node}}
	case External:
		return external(ref.Name)
	}
	return Refs{ref}
}

// invoked returns the function that runs when ref is called.
func (q *query) invoked(call ir.Node, ref Ref) Refs {
	switch ref.Kind {
	case Function, External:
		return withoutSignature(ref)
	case Instance:
		if call.File().Language == ir.Python {
			return q.load(q.member(call, ref, "__call__", true)).orUnknown()
		}
	case Class:
		return q.constructors(call, ref)
	}
	return unknown
}

func (q *query) constructors(call ir.Node, class Ref) Refs {
	classes := Refs{class}
	if language := call.File().Language; language == ir.Python || language == ir.JavaScript {
		classes = classes.with(q.ancestors(class.Node))
	}
	for _, candidate := range classes.Nodes(Class) {
		if found := q.unit(candidate.File()).constructorsOf(candidate); found != nil {
			return found
		}
	}
	return Refs{class}
}
