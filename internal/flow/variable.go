package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

func (m *machine) evalName(node ir.Node) *value {
	if source := m.models.Variables[node.Text()]; source != nil {
		return labelled(m.sourceLabels(source, node.Text(), node))
	}
	variable := m.variableOf(node)
	switch {
	case variable == nil && strings.HasPrefix(node.Text(), "__"): // the module's own name or path
		return someConstant
	case variable == nil:
		return m.labelIfSource(m.static(m.index.Resolve(node)), node)
	case m.isOwnField(variable):
		return withGuards(m.property(m.holderOf(variable), variable.Name))
	}
	return withGuards(m.read(variable))
}

// variableOf returns the variable that a name stands for, past imports. It is nil for a library's name.
func (m *machine) variableOf(name ir.Node) *resolve.Variable {
	variable := m.index.Variable(name)
	if variable == nil || variable.Defs[0].Kind() != ir.Import {
		return variable
	}
	if found := m.index.Definitions(name); len(found) == 1 {
		return found[0]
	}
	return nil
}

// isOwnField reports whether a bare name is a field of "this", as Java allows.
func (m *machine) isOwnField(variable *resolve.Variable) bool {
	return m.language == ir.Java && variable.Scope.Kind() == ir.Class && variable.Defs[0].Kind() != ir.Class && !isStatic(variable)
}

func isStatic(variable *resolve.Variable) bool {
	def := variable.Defs[0]
	return def.Has(ir.Static) || def.Parent().Has(ir.Static)
}

// frameOf returns the call that a variable lives in, if we are within it.
func (m *machine) frameOf(variable *resolve.Variable) *frame {
	for f := m.frame; f != nil; f = f.outer {
		if f.function.Kind() == ir.Func && f.function.Contains(variable.Scope) {
			return f
		}
	}
	return nil
}

// cellOf returns a variable's place: in its running call, or else among the statics.
func (m *machine) cellOf(variable *resolve.Variable) *cell {
	f := m.frameOf(variable)
	if f == nil {
		if m.statics[variable] == nil {
			m.statics[variable] = &cell{}
			if variable.Scope.File() == m.file && !variable.Local() && variable.Defs[0].Parent().Kind() == ir.Assign {
				m.ownGlobals = append(m.ownGlobals, variable)
			}
		}
		return m.statics[variable]
	}
	if c := f.variables.find(variable); c != nil {
		return c
	}
	return f.variables.add(variable, &cell{frame: f, born: f.born})
}

// read returns what a variable holds, which on paths that have not set it is its initial value.
func (m *machine) read(variable *resolve.Variable) *value {
	c := m.cellOf(variable)
	c.readUnset = c.readUnset || c.value == nil || c.value.unset
	switch {
	case c.value != nil && c.frame != nil && c.frame != m.frame && len(variable.Defs) > 1:
		return c.value.widened() // another closure may have set it
	case c.value != nil && (!c.value.unset || c.frame != nil):
		return c.value
	}
	if c.initial == nil {
		c.initial = unknown // for a value that is defined by itself
		if def := variable.Defs[0]; c.frame == nil {
			c.initial = m.initialValue(variable, variable.Defs)
		} else if def.Kind() == ir.Func || def.Kind() == ir.Class {
			c.initial = m.closure(def, c.frame)
		}
	}
	return join(c.value, c.initial)
}

// initialValue returns what a variable may hold when we have not seen it set: the
// join of what its definitions give it.
func (m *machine) initialValue(variable *resolve.Variable, defs []ir.Node) *value {
	if m.language == ir.Go && len(defs) == 1 && namesError(variable.Name) && resolve.Assigned(defs[0]).OK() && !variable.Local() {
		return &value{truth: yes}
	}
	return m.detach(func() *value {
		var all *value
		for _, def := range defs {
			all = join(all, m.definedAs(def))
			m.dead = false
		}
		all = cmp.Or(all, unknown)
		if len(defs) > 1 || !isStable(variable, all) || m.isConfigured(variable) {
			return m.withConstantsForgotten(all)
		}
		return all
	})
}

// isStable reports whether to rely on a variable's one assignment. A flag, a count or
// a collection is often set from another file, unless it is written as a constant.
func isStable(variable *resolve.Variable, v *value) bool {
	declared := variable.Defs[0].Parent().Has(ir.Constant)
	if len(v.objects) > 0 {
		return false
	}
	return declared || (v.kind == textual && v.text != "") || v.kind == regexKind
}

// isConfigured reports whether what a variable is declared with is only a default, which a library replaces:
// an annotated field, a field of a class of settings, or a Go variable whose address is handed out.
func (m *machine) isConfigured(variable *resolve.Variable) bool {
	switch declaration := variable.Defs[0].Parent(); {
	case declaration.Kind() != ir.Assign || declaration.Has(ir.Constant):
		return false
	case m.language == ir.Go:
		return variable.Scope.Kind() == ir.Module && strs.ContainsWord(declaration.File().Whole(), "&"+variable.Name)
	case m.language == ir.Python && variable.Scope.Kind() == ir.Class:
		return slices.ContainsFunc(m.index.Supertypes(variable.Scope).Names(), func(base string) bool { return strings.HasSuffix(base, "Settings") })
	default:
		return declaration.Child(ir.Decorator).OK()
	}
}

// definedAs returns what one definition gives to its variable.
func (m *machine) definedAs(def ir.Node) *value {
	switch assigned := resolve.Assigned(def); {
	case def.Kind() == ir.Func || def.Kind() == ir.Class:
		return m.closure(def, nil)
	case def.Kind() == ir.Param:
		return m.parameter(def, m.handlerOf(def.Parent()), false)
	case assigned.OK():
		return m.typed(withStep(m.eval(assigned), def, assignedTo), def.Parent().Child(ir.Type))
	}
	v := m.static(m.index.Resolve(def))
	if declaration := def.Parent(); declaration.Kind() == ir.Assign && declaration.Text() == "=" && len(v.objects) == 0 {
		v = m.typed(v, declaration.Child(ir.Type))
	}
	if m.language == ir.JavaScript && def.Parent().Kind() == ir.Assign && !def.Parent().Child(ir.Value).OK() { // its assignments tell whether it is a module
		v = asInstance(v)
	}
	return m.labelIfSource(v, def)
}

// this returns the receiver of the method that the code stands in.
func (m *machine) this(node ir.Node) *value {
	var self *value
	for f := m.frame; f != nil; f = f.outer {
		if self = join(self, f.self); self != nil && (m.language != ir.Java || node.Source() == "this") {
			break
		}
	}
	if self == nil && node.Kind() == ir.This {
		return m.static(m.index.Resolve(node))
	}
	return cmp.Or(self, unknown)
}

// holderOf returns the nearest enclosing instance that has a field.
func (m *machine) holderOf(variable *resolve.Variable) *value {
	for f := m.frame; f != nil; f = f.outer {
		if f.self != nil && (f.outer == nil || slices.ContainsFunc(f.self.objects, func(o *object) bool {
			return slices.Contains(m.holders(o.ref, variable.Name), variable)
		})) {
			return f.self
		}
	}
	return objectValue(&object{ref: resolve.Ref{Kind: resolve.Instance, Node: variable.Scope}, open: true})
}
