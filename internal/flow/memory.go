package flow

import (
	"cmp"
	"slices"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/resolve"
)

// memory is request data that a handler leaves in one of its file's lasting collections, for a later request to read.
type memory struct {
	variable *resolve.Variable
	label    label
}

// remember notes what the handler that has just run leaves behind.
func (m *machine) remember() {
	for _, variable := range m.lasting {
		c := m.statics[variable]
		held := cmp.Or(c.value, c.initial, unknown)
		if !isList(held) && !isDictionary(held) {
			continue
		}
		labels := m.flat(elementAs(held, each)).labels
		at := slices.IndexFunc(labels, func(l label) bool { return l.datum.origin == model.Request && l.safe&model.All != model.All })
		if at >= 0 && !slices.ContainsFunc(m.memories, func(known memory) bool { return known.variable == variable }) {
			m.memories = append(m.memories, memory{variable, labels[at]})
		}
	}
}

// recall starts a handler with what others may have left, as stored data.
func (m *machine) recall() {
	for _, kept := range m.memories {
		stored := m.enter(&model.Source{Origin: model.Stored, Safe: kept.label.safe}, "kept "+kept.variable.Name, kept.label.trace.node)
		stored[0].trace, stored[0].flags = kept.label.trace, kept.label.flags&built
		m.set(m.cellOf(kept.variable), join(m.read(kept.variable), labelled(stored)))
	}
}
