package flow

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strconv"

	"github.com/lingflow/lingflow/internal/ir"
)

// lateCalls are those that were run after a summary had taken over. A summary knows only the
// branches, callbacks and fields that its runs have met, so it may answer for request data
// only in a call that is like one of them.
type lateCalls struct {
	// exact holds the first few kinds of call, by the hash of all their features.
	exact map[uint64]*effects
	// Further calls are run without their constants, which takes every branch, and
	// only if they have a feature that is not among these yet.
	features map[uint64]bool
	effects  effects
}

// followLate runs a function that has used up its runs, unless it has been run for a call like this one.
func (m *machine) followLate(s *summary, target *object, c *call, key summaryKey) *value {
	inputs := c.inputs(target.self)
	if m.spent() > lateLimit {
		m.result.Coarse = true
		return m.fromLayout(&s.layout, takenFrom(m.resultLabels(s, inputs), uint64(c.node.ID())))
	}
	if s.late == nil {
		s.late = &lateCalls{exact: map[uint64]*effects{}, features: map[uint64]bool{}}
	}
	features := m.featuresOf(inputs, target)
	left, known := s.late.exact[features.hash]
	exact := known || len(s.late.exact) < m.allowedExactRuns(key.function)
	switch {
	case !exact:
		left, known = &s.late.effects, !s.late.add(features.structure)
	case !known:
		left = &effects{}
		s.late.exact[features.hash] = left
	}
	if known && (len(left.inputs) == 0 || m.pastSoftLimit()) { // repeating effects is less precise than running
		m.repeatEffects(left, inputs, s.own)
		return m.fromLayout(&s.layout, takenFrom(m.resultLabels(s, inputs), features.hash))
	}
	if !exact && !known {
		c = m.withoutConstants(c)
		for _, v := range inputs {
			m.widenFields(v, featureDepth)
		}
	}
	return m.recordEffects(left, inputs, func() *value { return m.runFor(s, target, c, key) })
}

// takenFrom returns the labels of what one kind of call takes from some data. Which part that
// is, a summary does not know, so a guard on the result must not vouch for the whole.
func takenFrom(labels []label, kind uint64) []label {
	key := "call#" + strconv.FormatUint(kind, 10)
	return relabel(labels, func(l *label) {
		whole := l.datum
		l.datum = whole.part(key)
		l.datum.mapping = whole.mapping
	})
}

func (m *machine) allowedExactRuns(function ir.Node) int {
	if m.pastSoftLimit() && function.Size() > smallFunction {
		return maxLargeRuns
	}
	return maxRuns
}

// add notes some features, and reports whether any is new.
func (l *lateCalls) add(features []uint64) bool {
	before := len(l.features)
	for _, feature := range features {
		l.features[feature] = true
	}
	return len(l.features) > before
}

// withoutConstants returns a call whose arguments rule no branch out.
func (m *machine) withoutConstants(c *call) *call {
	loose := *c
	loose.args = slices.Clone(c.args)
	for i, arg := range c.args {
		loose.args[i] = arg.widened()
	}
	if c.named != nil {
		m.widenFields(c.named, 1)
	}
	return &loose
}

func (m *machine) widenFields(v *value, depth int) {
	for _, o := range v.objects {
		for _, f := range o.fields.entries {
			if held := f.item.value; held != nil && depth > 0 {
				m.set(f.item, held.widened())
				m.widenFields(held, depth-1)
			}
		}
	}
}

// features are hashes of what can steer a function, among its inputs and captured variables.
type features struct {
	seed      maphash.Seed
	structure []uint64 // each function and class that they hold, and each place with request data
	hash      uint64   // of those and of every constant
	visited   int
}

// featureDepth is how many levels of fields are told apart.
const featureDepth = 2

// place is an input's position, and the last field on the way from it to a value.
type place struct {
	position int
	field    string
}

func (m *machine) featuresOf(inputs []*value, target *object) features {
	f := features{seed: m.seed, structure: []uint64{uint64(len(inputs))}}
	for i, v := range inputs {
		f.add(v, place{position: i}, featureDepth)
	}
	for i, c := range m.captured(target) {
		f.add(c.value, place{position: -1 - i}, 1)
	}
	for _, feature := range f.structure {
		f.hash += feature
	}
	m.work += f.visited / 4
	return f
}

func (f *features) add(v *value, at place, depth int) {
	if v == nil {
		return
	}
	f.visited++
	if v.exact || v.truth != maybe {
		key, _ := v.key()
		f.hash += featureAt(f.seed, at, key) + featureAt(f.seed, at, v.truth)
	}
	if classes := harms(v.labels); classes != 0 {
		f.structure = append(f.structure, featureAt(f.seed, at, classes))
	}
	if v.static {
		f.structure = append(f.structure, featureAt(f.seed, at, first(v.names)))
	}
	for _, o := range v.objects {
		if definition := o.definition(); definition.OK() {
			f.structure = append(f.structure, featureAt(f.seed, at, definition))
		}
		if depth == 0 {
			continue
		}
		for name, held := range o.parts() {
			f.add(held, place{at.position, cmp.Or(name, at.field)}, depth-1)
		}
	}
}

func featureAt[T comparable](seed maphash.Seed, at place, what T) uint64 {
	return maphash.Comparable(seed, struct {
		place
		what T
	}{at, what})
}
