package symbolic

import (
	"maps"
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// escape gives a value to code that we do not follow, which may change or call it.
func (r *run) escape(t *Term) {
	if t == nil || t.escaped || r.outOfSteps() {
		return
	}
	switch {
	case t.Form == Closure:
		t.escaped = true
		r.callBack(t, productValue("argument"))
		t.escaped = false
	case t.Form == Symbol && t.owner == ofLibrary && t.path != "" && r.language == ir.Java && isAssertion(t.name()): // Assertions::assertNull
		r.callBack(t, productValue("argument"))
	case isTestHandle(t):
		r.escapeHandle(t)
	case t.Form == Entry:
		r.escape(t.Parts[0])
	case t.Form == Double:
		r.escapeDouble(t)
	case t.Form == Access && t.within.mutable() && t.within != r.self && t.owner == ofLibrary:
		r.escape(t.within) // a bound method, such as list.append
	case t.backing() != t && t.backing().mutable():
		r.escape(t.backing())
	case t.Form == class:
		t.escaped = true
		r.callMethods(&Term{Form: object, Def: t.Def, frame: t.frame, escaped: true})
	case t.mutable():
		t.escaped = true
		t.addOrigin(fromProduct)
		r.escapeAll(t.Parts)
		for _, name := range slices.Sorted(maps.Keys(t.fields)) {
			if t.Form != Record || t.open {
				r.escape(t.fields[name].value)
			}
		}
		if t.Form == object && t != r.self {
			r.callMethods(t)
		}
	case t.copyOf != nil || r.language == ir.Go && t.Form != Literal && t.Form != Symbol:
		t.escaped = true
	}
}

// isShared reports whether code that this run may not follow can change a variable
// or what it holds: a closure, or whoever is given its address.
func (r *run) isShared(variable *resolve.Variable) bool {
	shared, known := r.shared[variable]
	if known {
		return shared
	}
	home := variable.Defs[0].Enclosing(ir.Func)
	elsewhere := func(node ir.Node) bool {
		fn := node.Enclosing(ir.Func)
		return fn != home && !isEntryPoint(fn)
	}
	shared = slices.ContainsFunc(variable.Defs, elsewhere) || slices.ContainsFunc(r.uses(variable), func(use ir.Node) bool {
		return use.Parent().Kind() == ir.Unary && use.Parent().Text() == "&" || (isMutation(use) && elsewhere(use))
	})
	r.shared[variable] = shared
	return shared
}

// isEntryPoint reports whether a runner calls a function: a test or a hook.
func isEntryPoint(fn ir.Node) bool {
	if call := fn.Parent(); call.Kind() == ir.Call {
		name := testmodel.LastName(call)
		return testmodel.IsTestWord(name) || strs.HasPrefix(name, "before", "after")
	}
	return fn.DecoratorNamed("Test", "Before", "BeforeEach", "BeforeAll").OK() || strs.HasPrefix(fn.Text(), "test", "Test", "setUp")
}

func isMutation(use ir.Node) bool {
	parent := use.Parent()
	if use.Role() != ir.Object {
		return false
	}
	return parent.Role() == ir.Target || (parent.Role() == ir.Callee && !isReader(parent.Text())) || isMutation(parent)
}

// isHandedOut reports whether code outside the test may have filled a shared value.
func (r *run) isHandedOut(variable *resolve.Variable, value *Term) bool {
	empty := len(value.Parts) == 0 || value.Form == Invocation
	if empty && variable.Scope.File() != r.test.Node.File() {
		return true
	}
	isOutsideTest := func(uses []ir.Node) bool { // they are in order
		if len(uses) == 0 {
			return false
		}
		r.lookAt(uses[0])
		return !r.test.Node.Contains(uses[0]) || !r.test.Node.Contains(uses[len(uses)-1])
	}
	return value.Form != Double && isOutsideTest(r.mutatingUses(variable)) || empty && isOutsideTest(r.escapingUses(variable))
}

func isPassedOn(use ir.Node) bool {
	return use.Role() == ir.Arg && !strs.OneOf(testmodel.LastName(use.Parent()), "parametrize", "each", "len") ||
		use.Role() == ir.Value && use.Parent().Kind() != ir.ForEach
}

// isReadByOthers reports whether a helper sets a variable that some other function reads, which may have been handed out before.
func (r *run) isReadByOthers(variable *resolve.Variable) bool {
	fn := r.frame.fn
	return variable != nil && fn != r.test.Func && !fn.Contains(variable.Scope) && slices.ContainsFunc(r.uses(variable), func(use ir.Node) bool {
		return !fn.Contains(use) && use.Enclosing(ir.Func).Role() == ir.Arg && use.Enclosing(ir.Func) != r.test.Func
	})
}

// mutate notes that a collection was changed in a way that we do not follow.
func (r *run) mutate(holder *Term, with ...*Term) {
	r.epoch++
	if !holder.mutable() {
		return
	}
	holder.open = true
	holder.addOrigin(r.control())
	for _, value := range with {
		holder.addOrigin(value.origin)
		if value.mutable() {
			value.within = holder
		}
		if holder.escaped || r.holdsCode(value, 0) || value.Form == Double {
			r.escape(value)
			holder.addOrigin(fromProduct)
			holder.owner = max(holder.owner, ofProduct)
		}
	}
}

func (r *run) escapeAll(values []*Term) {
	for _, value := range values {
		r.escape(value)
	}
}
