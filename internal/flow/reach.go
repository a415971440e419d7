package flow

import (
	"slices"

	"github.com/lingflow/lingflow/internal/resolve"
)

// walk goes through all that a value holds, each object once.
type walk struct {
	*state
	visit  func(*value)
	fields int // how many it has passed
	// A walk that samples ends once it has met request data and maxSampled fields.
	samples, found bool
}

// maxSampled keeps the cost of a call apart from the size of an application's objects.
const maxSampled = 256

func (w *walk) ended() bool { return w.found && w.fields > maxSampled }

func (w *walk) through(v *value) {
	if v == nil {
		return
	}
	w.visit(v)
	w.found = w.found || (w.samples && harms(v.labels) != 0)
	for _, o := range v.objects {
		if o.stamp == w.stamp || o.ref.Kind == resolve.Module || w.ended() {
			continue
		}
		o.stamp = w.stamp
		w.fields += 1 + len(o.fields.entries)
		w.work += 1 + len(o.fields.entries)/4
		for _, held := range o.parts() {
			w.through(held)
		}
	}
}

// reach calls visit on a value and on all that its objects hold.
func (s *state) reach(v *value, visit func(*value)) {
	s.stamp++
	(&walk{state: s, visit: visit}).through(v)
}

// sample is reach for a summary, which needs no more than the worst data. If it ends early,
// it reports that, and the rest must be taken to be safe for nothing.
func (s *state) sample(v *value, visit func(*value)) (ended bool) {
	s.stamp++
	w := walk{state: s, visit: visit, samples: true}
	w.through(v)
	return w.ended()
}

// dataIn returns labels that stand for all the data in some values.
func (s *state) dataIn(values ...*value) (labels []label) {
	ended := false
	for _, v := range values {
		ended = s.sample(v, func(part *value) { labels = joinLabels(labels, withGuards(part).labels) }) || ended
	}
	if ended {
		return relabel(labels, func(l *label) { l.safe = 0 })
	}
	return labels
}

// flat returns what a value is when it is turned into text: the labels of all
// that it holds, and no objects.
func (m *machine) flat(v *value) *value {
	if len(v.objects) == 0 {
		return withGuards(v)
	}
	if o := v.objects[0]; len(v.objects) == 1 && len(v.labels) == 0 && o.text.value != nil {
		return withGuards(o.text.value)
	}
	flat := &value{fixed: true}
	m.reach(v, func(part *value) {
		flat.labels, flat.fixed = joinLabels(flat.labels, part.labels), flat.fixed && part.fixed
		if len(part.text) > len(flat.text) {
			flat.text = part.text
		}
	})
	if len(v.objects) == 1 && len(v.labels) == 0 {
		flat = allOf(flat)
	}
	return withGuards(flat)
}

// flatAll returns something made from all the values, in an unknown way.
func (m *machine) flatAll(values []*value) *value {
	all := &value{fixed: len(values) > 0}
	for _, v := range values {
		v = m.flat(v)
		all.labels, all.fixed = joinLabels(all.labels, v.labels), all.fixed && v.fixed
		if len(v.text) > len(all.text) {
			all.text = v.text
		}
	}
	return all
}

// holdsRequestData looks for request data that can do harm, down to a depth of fields.
func (v *value) holdsRequestData(depth int) bool {
	if v == nil {
		return false
	}
	return harms(v.labels) != 0 || depth > 0 && slices.ContainsFunc(v.objects, func(o *object) bool {
		for _, held := range o.parts() {
			if held.holdsRequestData(depth - 1) {
				return true
			}
		}
		return false
	})
}
