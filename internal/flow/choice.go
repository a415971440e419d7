package flow

import (
	"slices"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
)

// A value such as "a if c else b" is only one of the things that it lists, so a test of it vouches
// for none of them: its labels are uncertain. Once it is kept somewhere, it is settled: each
// uncertain datum gives way to a copy, for which a test of the kept value can vouch.

// either is join for two paths, of which one may hold no data at all.
func either(a, b *value) *value {
	joined := join(a, b)
	if a == nil || b == nil || a.kind == null || b.kind == null || (len(a.labels) > 0 && len(b.labels) > 0) {
		return joined
	}
	return perhaps(joined)
}

// orElse is join for a value and the fallback that stands in when it is empty, and so harmless.
func orElse(v, fallback *value) *value {
	return join(v, fallback).withLabels(joinLabels(v.labels, perhaps(fallback).labels))
}

// alternatives returns the labels of a value that is one of two.
func alternatives(a, b []label) []label {
	joined := joinLabels(a, b)
	if len(a) == 0 || len(b) == 0 {
		return joined
	}
	doubted := func(l label) bool { return !l.uncertain() && !(surelyHold(a, l.datum) && surelyHold(b, l.datum)) }
	if !slices.ContainsFunc(joined, doubted) {
		return joined
	}
	return relabel(joined, func(l *label) {
		if doubted(*l) {
			l.flags |= uncertain
		}
	})
}

func surelyHold(labels []label, d *datum) bool {
	return slices.ContainsFunc(labels, func(l label) bool { return l.datum == d && !l.uncertain() })
}

func (l label) uncertain() bool { return l.flags&uncertain != 0 }

func (v *value) uncertain() bool { return v != nil && slices.ContainsFunc(v.labels, label.uncertain) }

// perhaps returns a value that may as well be something else.
func perhaps(v *value) *value {
	if len(v.labels) == 0 {
		return v
	}
	return v.withLabels(flagged(v.labels, uncertain))
}

// anyOf returns a value that was made from its data in an unknown way, which may be to pick one.
func anyOf(v *value) *value {
	if len(v.labels) < 2 {
		return v
	}
	return perhaps(v)
}

// allOf returns a value that holds all the data of which another is any one.
func allOf(v *value) *value {
	if !v.uncertain() {
		return v
	}
	return v.withLabels(relabel(v.labels, func(l *label) { l.flags &^= uncertain }))
}

// settled returns a value with data of its own in place of what is uncertain.
func settled(v *value) *value { return settledBy(v, (*datum).copy) }

func settledBy(v *value, copyOf func(*datum) *datum) *value {
	if !v.uncertain() {
		return v
	}
	return v.withLabels(relabel(v.labels, func(l *label) {
		// Copies are dear, so none is made of what is harmless, or of data that could give only a medium finding.
		if l.uncertain() && l.datum.origin < model.Parameter && (l.safe&model.All != model.All || l.flags&madeNumber != 0) {
			l.datum = copyOf(l.datum)
		}
		l.flags &^= uncertain
	}))
}

// withoutTwins returns a value in which the uncertain copies of one datum are one label, so that copies do not multiply.
func withoutTwins(v *value) *value {
	if !v.uncertain() || len(v.labels) < 2 {
		return v
	}
	kept := make([]label, 0, len(v.labels))
	for _, l := range v.labels {
		at := slices.IndexFunc(kept, func(k label) bool { return k.uncertain() && l.uncertain() && k.datum.uncopied() == l.datum.uncopied() })
		if at < 0 {
			kept = append(kept, l)
			continue
		}
		kept[at] = kept[at].merged(l)
		kept[at].datum = kept[at].datum.sharedOriginal(l.datum)
	}
	return v.withLabels(kept)
}

// reading is a way to come by a datum that gives the same value each time.
type reading struct {
	owner **object // the objects of the value that has a field
	frame *frame   // or the call in which an expression stands
	pass  *fork    // or the pass of a loop
	text  string
	datum *datum
}

// settledAs is settled for a value that is not kept, but may be read again in the same way.
func (m *machine) settledAs(v *value, way reading) *value {
	if !v.uncertain() {
		return v
	}
	return withGuards(settledBy(v, func(d *datum) *datum {
		way.datum = d
		return m.copyFor(way)
	}))
}

func (m *machine) copyFor(way reading) *datum {
	return memoised(&m.readings, way, func(reading) *datum { return way.datum.copy() })
}

// settledAt settles the result of a call or an index, which is taken to be the same wherever a function spells it alike.
func (m *machine) settledAt(v *value, node ir.Node) *value {
	if v = m.ofThisPass(v); !v.uncertain() {
		return v
	}
	if advances(node.Child(ir.Callee).Text()) {
		return settled(v)
	}
	return m.settledAs(v, reading{frame: m.frame, text: node.Source() + m.assignmentOf(node.Child(ir.Key))})
}

// ofThisPass returns a value with data of its own for what was just taken under a computed key, which a loop may change.
func (m *machine) ofThisPass(v *value) *value {
	computed := func(l label) bool { return l.datum.computed && l.datum.original == nil }
	if len(m.passes) == 0 || !slices.ContainsFunc(v.labels, computed) {
		return v
	}
	return withGuards(v.withLabels(relabel(v.labels, func(l *label) {
		if computed(*l) {
			for _, pass := range m.passes {
				l.datum = m.copyFor(reading{pass: pass, datum: l.datum})
			}
		}
	})))
}

// aboutEach turns facts about one element into facts about all that it may be, for a test that each has passed.
func (m *machine) aboutEach(facts []fact, element *value) (all []fact) {
	if len(facts) == 0 {
		return nil
	}
	held := map[*datum]bool{}
	m.reach(element, func(part *value) {
		for _, l := range part.labels {
			held[l.datum] = true
		}
	})
	for _, f := range facts {
		for _, d := range [...]*datum{f.datum, f.datum.original} { // a copy of that copy may be something else
			if d.within(held) {
				all = append(all, fact{d, f.safe})
			}
		}
	}
	return all
}

// testOfEach returns a test of one element as it counts when all of them give the same answer.
func (m *machine) testOfEach(test, element *value) *value {
	if test.checks == nil {
		return test
	}
	widen := func(facts []fact) []fact { return slices.Concat(facts, m.aboutEach(facts, element)) }
	test = test.clone()
	test.checks = &checks{widen(test.checks.ifTrue), widen(test.checks.ifFalse)}
	return test
}
