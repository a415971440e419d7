package resolve

import "github.com/lingflow/lingflow/internal/ir"

// Variable is anything with a name: a local, parameter, global, field, function,
// class or import. There is one for each, so pointers can be compared.
type Variable struct {
	Name string
	// Scope is the Module, Class, Func or smaller construct that the name belongs to.
	Scope ir.Node
	// Defs are the places in Scope's file that bind it, at least one: a Param, Func,
	// Class or Import, a Name that is a target, or a Member that is one (self.x = 1).
	Defs []ir.Node

	visibleFrom int  // the first node that can see it
	member      bool // of a module, a class or an object
}

// Local reports whether the variable lives in a function's call.
func (v *Variable) Local() bool {
	return v.Scope.Kind() == ir.Func || (v.Scope.Kind() != ir.Class && v.Scope.Enclosing(ir.Func).OK())
}

// shared reports whether code in more than one function's body may define the variable.
func (v *Variable) shared() bool { return v.member || !v.Local() }

// Uses returns the Names in the variable's own file that read it, and for a field
// the Members of this or self.
func (x *Index) Uses(variable *Variable) []ir.Node {
	u := x.unit(variable.Scope.File())
	u.findUses.Do(u.listUses)
	end := variable.Scope.ID() + variable.Scope.Size()
	var uses []ir.Node
	for _, id := range u.uses[u.bound[variable.Defs[0].ID()]] {
		if node := u.file.Node(int(id)); variable.Scope.ID() <= node.ID() && node.ID() < end && reads(node) {
			uses = append(uses, node)
		}
	}
	return uses
}

func (u *unit) listUses() {
	u.uses = make([][]int32, len(u.variables)+1)
	for id, number := range u.bound {
		if number != 0 {
			u.uses[number] = append(u.uses[number], int32(id))
		}
	}
}

func reads(node ir.Node) bool {
	if node.Kind() != ir.Name && node.Kind() != ir.Member {
		return false
	}
	binder := Binder(node)
	return !binder.OK() || (binder.Kind() == ir.Assign && binder.Text() != "=")
}

// Assigned returns the expression that one of [Variable.Defs] gives to its
// variable as a whole. It is absent for a parameter, an unpacking, "+=" and the like.
func Assigned(def ir.Node) ir.Node {
	parent := def.Parent()
	switch {
	case def.Role() == ir.Target && parent.Kind() == ir.Assign && parent.Text() == "=":
		return parent.Child(ir.Value)
	case parent.Kind() == ir.List && parent.Role() == ir.Target:
		if values := Assigned(parent); values.Kind() == ir.List && values.Count(ir.Item) == parent.Count(ir.Item) {
			if value := values.Nth(ir.Item, def.Ordinal()); value.Kind() != ir.Spread {
				return value
			}
		}
	}
	return ir.Node{}
}

// Binder returns the construct that binds a target, or the absent node if the
// node is not a target or a part of one's pattern.
func Binder(node ir.Node) ir.Node {
	for {
		parent := node.Parent()
		switch kind, role := parent.Kind(), node.Role(); {
		case role == ir.Target && kind == ir.Assign:
			if outer := Binder(parent); outer.OK() { // a default within a pattern
				return outer
			}
			if parent.Text() == "<-" {
				return ir.Node{}
			}
			return parent
		case role == ir.Target, role == ir.Key && kind == ir.ForEach:
			return parent
		case role == ir.Item && (kind == ir.List || kind == ir.Map), role == ir.Value && (kind == ir.Pair || kind == ir.Spread):
			node = parent
		default:
			return ir.Node{}
		}
	}
}

// Bindings ties one file's names to that file's variables. It looks at no other
// file, so what rests on it holds until the file itself changes.
type Bindings struct{ unit view }

// Bindings returns those of a file.
func (x *Index) Bindings(file *ir.File) Bindings {
	u := x.unit(file)
	u.read(wholeFile, "")
	return Bindings{view{unit: u.unit}}
}

// Of returns the variable that a node is bound to, or nil if the file has none for it.
func (b Bindings) Of(node ir.Node) *Variable { return b.unit.variable(node) }

// All returns every variable of the file.
func (b Bindings) All() []*Variable { return b.unit.variables }
