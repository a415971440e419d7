package flow

import (
	"slices"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
)

// dataLayout is where a function's results have held untrusted data, so that a summary keeps their other fields clean.
type dataLayout struct {
	whole   bool         // anywhere in the value
	harms   model.Class  // the classes that its data was not safe for
	origins [noData]bool // of that data
	shape   shape
	ref     resolve.Ref
	parts   []layoutPart
}

type layoutPart struct {
	name   string
	layout *dataLayout
}

// maxLayoutDepth bounds how deep a summary tells fields apart.
const maxLayoutDepth = 3

// addToLayout widens a layout to cover a value that holds some data.
func (m *machine) addToLayout(l *dataLayout, v *value, data []label, depth int) {
	for _, held := range data {
		l.harms |= model.All &^ held.safe
		l.origins[held.datum.origin] = true
	}
	l.whole = l.whole || depth == maxLayoutDepth || len(v.labels) > 0
	for _, o := range v.objects {
		l.whole = l.whole || (len(l.parts) > 0 && (l.shape != o.shape || l.ref != o.ref))
		for name, held := range o.parts() {
			if l.whole {
				return
			}
			data := m.dataIn(held)
			if len(data) == 0 {
				continue
			}
			if l.whole = name == "" && o.shape != list; !l.whole {
				l.shape, l.ref = o.shape, o.ref
				m.addToLayout(l.part(name), held, data, depth+1)
			}
		}
	}
}

func (l *dataLayout) part(name string) *dataLayout {
	at := slices.IndexFunc(l.parts, func(part layoutPart) bool { return part.name == name })
	if at < 0 {
		at, l.parts = len(l.parts), append(l.parts, layoutPart{name, &dataLayout{}})
	}
	return l.parts[at].layout
}

// fromLayout returns a value that has some data in each place of a layout.
func (m *machine) fromLayout(l *dataLayout, labels []label) *value {
	labels = lists.Filter(labels, func(held label) bool { return l.origins[held.datum.origin] })
	if l.whole || len(l.parts) == 0 || len(labels) == 0 {
		return anyOf(labelled(madeSafe(labels, model.All&^l.harms)))
	}
	o := m.fresh(&object{shape: l.shape, ref: l.ref, open: true, rest: cell{value: unknown}})
	for _, part := range l.parts {
		if held := m.fromLayout(part.layout, labels); part.name == "" {
			m.storeAtAnyKey(o, held)
		} else {
			m.store(o, part.name, join(held, o.rest.value), true)
		}
	}
	return objectValue(o)
}
