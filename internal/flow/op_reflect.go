package flow

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// imported returns the module that is loaded by a name.
func (m *machine) imported(name *value, from ir.Node) *value {
	if dotted, constant := name.constantText(); constant {
		return m.static(m.index.PythonModule(from, dotted))
	}
	return unknown
}

// locals returns a dictionary of the running function's variables.
func (m *machine) locals() *value {
	all := &object{shape: dictionary}
	m.frame.captured = true
	for _, variable := range m.frame.variables.entries {
		if v := variable.item.value; v != nil {
			m.store(all, variable.key.Name, withGuards(v), true)
		}
	}
	return objectValue(all)
}

// attribute is reflection by name. One that is not constant may be any of a module's classes, and
// any function or method that fits its constant parts, or that the request is free to choose.
func (m *machine) attribute(owner, name *value, at ir.Node) *value {
	if key, constant := name.key(); constant {
		return m.member(owner, key, at)
	}
	found, pattern := m.element(owner, at), strings.ReplaceAll(outline(name), hole, "*")
	chosen := slices.ContainsFunc(name.labels, func(l label) bool { return l.datum.origin == model.Request && l.safe&model.Code == 0 })
	narrowed := strings.Trim(pattern, "*") != "" && !name.fixed
	for _, holder := range owner.objects {
		members := holder.ref.Node
		if holder.ref.Kind != resolve.Module {
			members = members.Child(ir.Body)
		}
		for def := range members.Each(ir.Item) {
			switch {
			case def.Kind() == ir.Class && holder.ref.Kind == resolve.Module:
				found = join(found, m.closure(def, nil))
			case def.Kind() == ir.Func && m.metRequest && (chosen || narrowed) && !def.Has(ir.Constructor) && model.Glob(pattern, def.Text()):
				found = join(found, m.property(owner, def.Text()))
			}
		}
	}
	return found
}

// tupleType returns a class of tuples whose fields are named in a text or a list.
func tupleType(names *value) *value {
	class := &object{shape: tupleClass}
	listed, known := items(names)
	if !known {
		listed = []*value{names}
	}
	for _, item := range listed {
		for name := range strings.FieldsSeq(strings.ReplaceAll(item.text, ",", " ")) {
			class.cell(name)
		}
	}
	if len(class.fields.entries) == 0 {
		return nil
	}
	return objectValue(class)
}

// newTuple returns what a call of a tupleType makes, which holds each field by its name and by its position.
func (m *machine) newTuple(class *object, c *call) *value {
	tuple := &object{shape: list, class: class}
	for position, f := range class.fields.entries {
		v := cmp.Or(c.more, unknown)
		if position < len(c.args) {
			v = c.args[position]
		} else if c.named != nil {
			v = join(c.more, m.property(c.named, f.key))
		}
		m.store(tuple, strconv.Itoa(position), v, true)
		m.store(tuple, f.key, v, true)
	}
	m.set(&tuple.length, numberValue(float64(len(class.fields.entries))))
	return objectValue(tuple)
}

// withFields returns a copy of a tuple or record in which the named arguments replace fields. It is nil for other values.
func (m *machine) withFields(original, named *value) *value {
	if len(original.objects) == 0 || named == nil {
		return nil
	}
	copies := &value{labels: original.labels}
	for _, o := range original.objects {
		made := &object{shape: o.shape, ref: o.ref, class: o.class, scope: o.scope, open: o.open}
		m.set(&made.length, o.length.value)
		m.mergeInto(made, &value{objects: []*object{o}, fixed: true})
		m.mergeInto(made, named)
		if o.class != nil && o.class.shape == tupleClass {
			for position, f := range o.class.fields.entries {
				m.store(made, strconv.Itoa(position), m.property(objectValue(made), f.key), true)
			}
		}
		copies.objects = append(copies.objects, made)
	}
	return copies
}
