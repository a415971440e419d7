package resolve

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
)

// load reads the variables among refs.
func (q *query) load(refs Refs) Refs {
	return refs.each(func(ref Ref) Refs {
		if ref.Kind != stored {
			return Refs{ref}
		}
		return q.remember(question{node: ref.Node, aspect: valueOfVariable}, func() Refs {
			return q.variableValues(q.unit(ref.Node.File()).variable(ref.Node))
		})
	})
}

// variableValues joins what all of a variable's definitions give it with its declared type.
func (q *query) variableValues(variable *Variable) Refs {
	var values Refs
	var written ir.Node
	for _, def := range variable.Defs {
		if !written.OK() {
			written = declaredType(def)
		}
		if !staticallyTyped(def) || !written.OK() || def.Kind() == ir.Param || mayConstruct(Assigned(def)) {
			values = values.with(q.load(q.given(def)))
		} else if Binder(def).Child(ir.Value).OK() && Assigned(def).Kind() != ir.Null {
			values = values.with(unknown)
		}
	}
	if variable.Defs[0].Kind() == ir.Param && variable.Defs[0].Has(ir.Rest) {
		return values
	}
	if !variable.Local() && written.OK() { // other code may store a subtype
		values = values.with(unknown)
	}
	return q.declaredOr(written, values)
}

// mayConstruct reports whether an expression may tell more than the type that it is declared with.
func mayConstruct(expr ir.Node) bool {
	return expr.Has(ir.New) || expr.Kind() == ir.Func || expr.Kind() == ir.Map || expr.Kind() == ir.Unary
}

// staticallyTyped reports whether a node's language holds values to their declared types.
func staticallyTyped(node ir.Node) bool {
	return node.File().Language == ir.Go || node.File().Language == ir.Java
}

func declaredType(def ir.Node) ir.Node {
	if def.Kind() == ir.Param {
		return def.Child(ir.Type)
	}
	if parent := def.Parent(); parent.Kind() == ir.List && staticallyTyped(def) {
		def = parent
	}
	if def.Role() != ir.Target {
		return ir.Node{}
	}
	return def.Parent().Child(ir.Type)
}

// declaredOr joins a declared type, which stands for whatever is unknown, with the values that are known.
func (q *query) declaredOr(written ir.Node, values Refs) Refs {
	declared := q.typed(written).known()
	if len(declared) == 0 {
		return values
	}
	if values.Known() && values[0].Kind == Instance && declared[0].Kind == Instance {
		return values
	}
	return declared.with(slices.DeleteFunc(slices.Clone(values), func(value Ref) bool {
		return value.Kind == Unknown || (value.Kind == External && declared.Is(value.Name))
	}))
}

// given returns what a definition gives its variable, with variables left unread.
func (q *query) given(def ir.Node) Refs {
	parent := def.Parent()
	switch {
	case def.Kind() == ir.Func || def.Kind() == ir.Class:
		return q.definition(def)
	case def.Kind() == ir.Import:
		return q.imported(def)
	case def.Kind() == ir.Param:
		return q.parameter(def)
	case Assigned(def).OK() && !Binder(parent).OK(), Assigned(def).OK() && parent.Kind() == ir.List:
		return q.denote(Assigned(def))
	}
	switch parent.Kind() {
	case ir.Assign:
		if Binder(parent).OK() {
			return q.given(parent).with(q.value(parent.Child(ir.Value)))
		}
		if parent.Child(ir.Value).OK() && parent.Text() != "=" {
			return unknown
		}
		return nil
	case ir.Param:
		return q.parameter(parent)
	case ir.Pair:
		return q.load(q.given(parent.Parent())).each(func(whole Ref) Refs { return q.member(def, whole, parent.Text(), false).orUnknown() })
	case ir.List:
		return q.unpacked(parent, def.Ordinal())
	case ir.ForEach:
		if def.Role() == ir.Target {
			return q.value(parent.Child(ir.Value)).each(q.element)
		}
	case ir.Catch:
		var caught Refs
		for written := range parent.Each(ir.Type) {
			caught = caught.with(q.value(written).each(instanceOf))
		}
		return caught.orUnknown()
	case ir.Switch: // Go's type switch
		types := unknown
		for branch := range parent.Each(ir.Item) {
			for written := range branch.Each(ir.Pattern) {
				types = types.with(q.typed(written))
			}
		}
		return types
	case ir.Binary:
		return q.typed(parent.Child(ir.Right))
	}
	return unknown
}

func (q *query) definition(def ir.Node) Refs {
	switch {
	case def.Kind() == ir.Class:
		return Refs{{Kind: Class, Node: def}}
	case def.Has(ir.Accessor) || (def.File().Language == ir.Python && decorated(def, "property")):
		return q.results(def, 0)
	}
	return Refs{{Kind: Function, Node: def}}
}

func (q *query) parameter(param ir.Node) Refs {
	if param.Has(ir.Rest) {
		if staticallyTyped(param) {
			return Refs{{Kind: External, Value: true, Name: sequence, Node: param}}
		}
		return unknown
	}
	if param.File().Language == ir.Python {
		if class := pythonSelf(param); class.OK() {
			if method := param.Parent(); decorated(method, "classmethod") || method.Text() == "__new__" {
				return Refs{{Kind: Class, Node: class}}
			}
			return Refs{{Kind: Instance, Node: class}}
		}
	}
	values := unknown
	if fallback := param.Child(ir.Value); fallback.OK() && !param.Child(ir.Type).OK() {
		values = values.with(q.value(fallback))
	}
	return q.declaredOr(param.Child(ir.Type), values)
}

// unpacked returns the item at index of what a list of targets is given.
func (q *query) unpacked(targets ir.Node, index int) Refs {
	source := Assigned(targets)
	if targets.File().Language == ir.Go {
		if source.Kind() == ir.Call {
			return q.result(source, index)
		}
		if index == 0 && source.OK() { // value, ok
			return q.value(source)
		}
		return unknown
	}
	return q.load(q.given(targets)).each(func(whole Ref) Refs {
		if whole.Kind == Literal && whole.Node.Kind() == ir.List {
			return q.value(whole.Node.Nth(ir.Item, index))
		}
		return q.element(whole)
	})
}
