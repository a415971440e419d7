package flow

import (
	"iter"
	"maps"
	"slices"
)

// effects are where a call has left request data.
type effects struct {
	inputs []effect
	others []change // in globals, and whatever else outlives the call
}

type effect struct {
	place  // with no field for an element, or for text that was written
	layout *dataLayout
}

// recordEffects makes a call, and adds what it leaves in its inputs to some effects.
func (m *machine) recordEffects(left *effects, inputs []*value, run func() *value) *value {
	before := maps.Collect(requestDataIn(inputs))
	start := m.fork()
	result := run()
	for _, written := range m.changes(start) {
		if written.value.holdsRequestData(0) {
			left.others = append(left.others, written)
		}
	}
	for at, held := range requestDataIn(inputs) {
		if before[at] != nil {
			continue
		}
		index := slices.IndexFunc(left.inputs, func(e effect) bool { return e.place == at })
		if index < 0 {
			index, left.inputs = len(left.inputs), append(left.inputs, effect{at, &dataLayout{}})
		}
		m.addToLayout(left.inputs[index].layout, held, m.dataIn(held), 1)
	}
	return result
}

// requestDataIn yields the fields and elements of some inputs that hold request data.
func requestDataIn(inputs []*value) iter.Seq2[place, *value] {
	return func(yield func(place, *value) bool) {
		for position, v := range inputs {
			for _, o := range v.objects {
				for name, held := range o.parts() {
					if held.holdsRequestData(featureDepth) && !yield(place{position, name}, held) {
						return
					}
				}
			}
		}
	}
}

// repeatEffects has the effects of an earlier call for one that is not run.
func (m *machine) repeatEffects(left *effects, inputs []*value, own []label) {
	m.work += len(left.others) / 4
	for _, written := range left.others {
		m.set(written.cell, written.cell.meet(written.cell.value, written.value))
	}
	for _, e := range left.inputs {
		if e.position >= len(inputs) {
			continue
		}
		data := m.fromLayout(e.layout, joinLabels(own, m.dataIn(inputs...)))
		for _, o := range inputs[e.position].objects {
			switch {
			case o.text.value != nil:
				m.set(&o.text, m.concat(o.text.value, data))
			case e.field == "" || o.shape == list:
				m.push(o, data, false)
			default:
				m.store(o, e.field, data, false)
			}
		}
	}
}
