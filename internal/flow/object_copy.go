package flow

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// isStruct reports whether a written Go type is one of the project's structs, and no pointer to it.
func (m *machine) isStruct(written ir.Node) bool {
	if !written.OK() || strings.HasPrefix(written.Source(), "*") {
		return false
	}
	refs := m.index.Resolve(written)
	return len(refs) == 1 && refs[0].Kind == resolve.Instance && !refs[0].Node.Has(ir.Abstract) &&
		refs[0].Node.Child(ir.Body).Child(ir.Item).OK() // a named map or slice has no fields, and is shared
}

// isStructVariable reports whether an expression is a variable that is declared as a struct, or with a literal of one.
func (m *machine) isStructVariable(node ir.Node) bool {
	variable := m.index.Variable(node)
	if variable == nil {
		return false
	}
	def := variable.Defs[0]
	literal := resolve.Assigned(def)
	return m.isStruct(def.Child(ir.Type)) || m.isStruct(def.Parent().Child(ir.Type)) ||
		((literal.Kind() == ir.Map || literal.Kind() == ir.List) && m.isStruct(literal.Child(ir.Type)))
}

// structCopy returns a Go struct as it is assigned or passed: a write to the copy leaves the original as it was.
func (m *machine) structCopy(v *value) *value {
	v = v.clone()
	v.objects = slices.Clone(v.objects)
	for i, o := range v.objects {
		if o.shape != record || !objectValue(o).holdsRequestData(1) {
			continue
		}
		copied := &object{ref: o.ref, open: o.open, rest: cell{value: o.rest.value}, keys: cell{value: o.keys.value}}
		for _, f := range o.fields {
			*copied.cell(f.name) = cell{value: f.cell.value, initial: f.cell.initial}
		}
		v.objects[i] = copied
	}
	return v
}
