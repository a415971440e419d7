package flow

import (
	"slices"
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
	for _, c := range m.frame.cells {
		if c.value != nil {
			m.store(all, c.name, settled(c.value), true)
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
			case def.Kind() == ir.Func && m.exposed && (chosen || narrowed) && !def.Has(ir.Constructor) && model.Glob(pattern, def.Text()):
				found = join(found, m.property(owner, def.Text()))
			}
		}
	}
	return found
}
