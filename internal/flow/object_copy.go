package flow

import (
	"cmp"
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

// holdsStruct reports whether an expression reads a Go struct from a place that keeps it.
func (m *machine) holdsStruct(node ir.Node, v *value) bool {
	switch node.Kind() {
	case ir.Unary:
		return node.Text() == "*" && !isList(v) && !isDictionary(v) // a slice or a map is shared
	case ir.Index:
		return m.isStruct(m.writtenType(node.Child(ir.Object)).Last(ir.Arg))
	}
	return m.isStruct(m.writtenType(node))
}

// writtenType returns the type of a variable or field, as its declaration or its literal spells it.
func (m *machine) writtenType(node ir.Node) ir.Node {
	if node.Kind() != ir.Name && node.Kind() != ir.Member {
		return ir.Node{}
	}
	if found := m.index.Definitions(node); len(found) == 1 {
		return declaredType(found[0].Defs[0])
	}
	return ir.Node{}
}

func declaredType(def ir.Node) ir.Node {
	if literal := resolve.Assigned(def); literal.Kind() == ir.Map || literal.Kind() == ir.List {
		return literal.Child(ir.Type)
	}
	return cmp.Or(def.Child(ir.Type), def.Parent().Child(ir.Type))
}

// structCopy returns a Go struct as it is assigned or passed, with the structs in its fields copied too.
func (m *machine) structCopy(v *value) *value { return m.structCopyTo(v, maxStructDepth) }

// maxStructDepth bounds the levels of structs in structs, which joins can turn into a cycle.
const maxStructDepth = 3

func (m *machine) structCopyTo(v *value, depth int) *value {
	return m.shallowCopy(v, func(o *object, name string, held *value) *value {
		if holder := first(m.holders(o.ref, name)); holder != nil && m.isStruct(declaredType(holder.Defs[0])) && depth > 1 {
			held = m.structCopyTo(held, depth-1)
		}
		return held
	})
}

// shallowCopy returns a value whose fields can be overwritten without clearing the original's request data.
// Each field's value is passed through copyField, unless that is nil.
func (m *machine) shallowCopy(v *value, copyField func(o *object, name string, held *value) *value) *value {
	v = v.clone()
	v.objects = slices.Clone(v.objects)
	for i, o := range v.objects {
		if (o.shape != record && !o.container()) || !objectValue(o).holdsRequestData(featureDepth) {
			continue
		}
		copied := *o
		copied.fields = smallMap[string, *cell]{}
		for _, f := range o.fields.entries {
			c := copied.cell(f.key)
			if c.value, c.initial = f.item.value, f.item.initial; c.value != nil && copyField != nil {
				c.value = copyField(o, f.key, c.value)
			}
		}
		m.work += len(o.fields.entries) / 4
		v.objects[i] = &copied
	}
	return v
}
