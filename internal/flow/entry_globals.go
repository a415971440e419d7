package flow

import (
	"cmp"
	"slices"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/resolve"
)

// savedData is request data that a handler leaves in one of its file's lasting collections, for a later request to read.
type savedData struct {
	variable *resolve.Variable
	label    label
}

// saveGlobals notes what the handler that has just run leaves behind.
func (m *machine) saveGlobals() {
	for _, variable := range m.ownGlobals {
		c := m.statics[variable]
		held := cmp.Or(c.value, c.initial, unknown)
		if !isList(held) && !isDictionary(held) {
			continue
		}
		labels := m.flat(elementAs(held, each)).labels
		at := slices.IndexFunc(labels, func(l label) bool { return l.datum.origin == model.Request && l.safe&model.All != model.All })
		if at >= 0 && !slices.ContainsFunc(m.saved, func(known savedData) bool { return known.variable == variable }) {
			m.saved = append(m.saved, savedData{variable, labels[at]})
		}
	}
}

// loadGlobals starts a handler with what others may have left, as stored data.
func (m *machine) loadGlobals() {
	for _, kept := range m.saved {
		stored := m.sourceLabels(&model.Source{Origin: model.Stored, Safe: kept.label.safe}, "kept "+kept.variable.Name, kept.label.trace.node)
		stored[0].trace, stored[0].flags = kept.label.trace, kept.label.flags&built
		m.set(m.cellOf(kept.variable), join(m.read(kept.variable), labelled(stored)))
	}
}
