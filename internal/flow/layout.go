package flow

import (
	"slices"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/resolve"
)

// layout is where a function's results have held untrusted data, so that a summary keeps their other fields clean.
type layout struct {
	whole bool        // anywhere in the value
	harms model.Class // the classes that its data was not safe for
	shape shape
	ref   resolve.Ref
	parts []layoutPart
}

type layoutPart struct {
	name string
	*layout
}

// maxLayoutDepth bounds how deep a summary tells fields apart.
const maxLayoutDepth = 3

// addToLayout widens a layout to cover a value that holds data.
func (m *machine) addToLayout(l *layout, v *value, depth int) {
	for _, held := range m.flat(v).labels {
		l.harms |= model.All &^ held.safe
	}
	l.whole = l.whole || depth == maxLayoutDepth || len(v.labels) > 0
	for _, o := range v.objects {
		if l.whole = l.whole || m.holdsUnplaced(o) || (len(l.parts) > 0 && (l.shape != o.shape || l.ref != o.ref)); l.whole {
			return
		}
		for _, f := range o.fields {
			if held := or(f.cell.value, f.cell.initial); held != nil && len(m.flat(held).labels) > 0 {
				l.shape, l.ref = o.shape, o.ref
				m.addToLayout(l.part(f.name), held, depth+1)
			}
		}
	}
}

// holdsUnplaced reports whether an object holds data other than under a known key.
func (m *machine) holdsUnplaced(o *object) bool {
	return slices.ContainsFunc([]*cell{&o.rest, &o.keys, &o.text, o.target}, func(c *cell) bool {
		return c != nil && c.value != nil && len(m.flat(c.value).labels) > 0
	})
}

func (l *layout) part(name string) *layout {
	at := slices.IndexFunc(l.parts, func(part layoutPart) bool { return part.name == name })
	if at < 0 {
		at, l.parts = len(l.parts), append(l.parts, layoutPart{name, &layout{}})
	}
	return l.parts[at].layout
}

// laidOut returns a value that has some data in each place of a layout.
func (m *machine) laidOut(l *layout, labels []label) *value {
	if l.whole || len(l.parts) == 0 || len(labels) == 0 {
		return labelled(madeSafe(labels, model.All&^l.harms))
	}
	o := &object{shape: l.shape, ref: l.ref, open: true, rest: cell{value: unknown}}
	for _, part := range l.parts {
		m.store(o, part.name, m.laidOut(part.layout, labels), true)
	}
	return objectValue(o)
}
