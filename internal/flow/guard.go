package flow

import (
	"cmp"
	"slices"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/lists"
)

// checks are what a value's truth shows. They travel with the value, so a test
// counts alike in an if, in a variable, and as a helper's result or error.
type checks struct{ ifTrue, ifFalse []fact }

// fact says that a datum is safe for some classes.
type fact struct {
	datum *datum
	safe  model.Class
}

// quoted is a fact beside the classes: the text opens with a quotation mark.
const quoted = model.All + 1

const (
	// textOnly are the classes that need an object, and so cannot be given a text.
	textOnly = model.NoSQL | model.MassAssignment
	// destinations are the classes in which a URL's host is the danger.
	destinations = model.SSRF | model.Redirect
)

// factsAbout returns the facts that a value's data is safe for some classes.
func factsAbout(v *value, safe model.Class) []fact {
	var facts []fact
	for _, l := range v.labels {
		if safe == 0 || l.flags&(chosenByKey|uncertain) != 0 || (l.flags&madeNumber != 0 && v.kind != textual) {
			continue // a length or a comparison says nothing of the text that it came from
		}
		facts = append(facts, fact{l.datum, safe &^ l.takenOut()})
		if l.datum.host {
			facts = append(facts, fact{l.datum.url(), safe & destinations})
		}
		if safe&destinations == destinations {
			facts = append(facts, schemeFacts(l.datum)...)
		}
	}
	return facts
}

// takenOut returns the classes whose syntax a sanitiser has removed from the value, but not from its datum.
func (l label) takenOut() model.Class {
	if l.flags&madeNumber != 0 {
		return 0
	}
	return l.safe & model.All &^ textOnly
}

// factsIf returns what it shows that a value is true, or false.
func (v *value) factsIf(holds bool) []fact {
	switch {
	case v.checks == nil:
		return nil
	case holds:
		return v.checks.ifTrue
	}
	return v.checks.ifFalse
}

// assume goes on along the path on which a test came out one way.
func (m *machine) assume(test *value, holds bool) {
	if test.truth == truthOf(!holds) {
		m.dead = true
	}
	m.applyFacts(test.factsIf(holds))
}

// applyFacts makes facts hold from here on the current path.
func (m *machine) applyFacts(facts []fact) {
	if len(facts) == 0 || m.dead {
		return
	}
	m.factsApplied++
	m.work += len(m.frame.variables.entries) / 4
	for _, f := range facts {
		if known := f.datum.shown(); f.safe&^known != 0 {
			m.set(f.datum.guardedCell(), numberValue(float64(known|f.safe)))
		}
	}
	for _, variable := range m.frame.variables.entries {
		if c := variable.item; c.value != nil {
			m.set(c, withGuards(c.value))
		}
	}
}

// withFactsSince returns a value that vouches, true or false, for all that was shown since a fork.
func (m *machine) withFactsSince(v *value, since *fork) *value {
	if m.factsApplied == m.frame.factsBefore {
		return v
	}
	shown := m.factsSince(since)
	if len(shown) == 0 {
		return v
	}
	v = v.clone()
	v.checks = &checks{union(v.factsIf(true), shown, maxFacts), union(v.factsIf(false), shown, maxFacts)}
	return v
}

// asFlag returns a value that is written over a local variable's None or false. That the variable is
// later true shows that this place was passed, and so all that holds here.
func (m *machine) asFlag(c *cell, v *value) *value {
	old := c.value
	if old == nil || c.frame != m.frame || m.frame.exits == nil || len(v.labels) > 0 || v.truth == no || v.checks != nil {
		return v
	}
	if old.truth != no && len(old.factsIf(true)) == 0 { // nor has an earlier pass of a loop set it
		return v
	}
	return m.withFactsSince(v, m.frame.exits)
}

func (m *machine) factsSince(since *fork) []fact {
	m.work += (len(m.undo) - since.mark) / 16
	var shown []fact
	for _, old := range m.undo[since.mark:] {
		if d := old.cell.datum; d != nil && d.shown() != 0 && len(shown) < maxFacts {
			if f := (fact{d, d.shown()}); !slices.Contains(shown, f) {
				shown = append(shown, f)
			}
		}
	}
	return shown
}

const maxFacts = 64

func joinChecks(a, b *value) *checks {
	if a.checks == nil && b.checks == nil {
		return nil
	}
	side := func(holds bool) []fact {
		switch never := truthOf(!holds); never {
		case a.truth:
			return b.factsIf(holds)
		case b.truth:
			return a.factsIf(holds)
		}
		return commonFacts(a.factsIf(holds), b.factsIf(holds))
	}
	return &checks{side(true), side(false)}
}

// commonFacts returns what both lists say.
func commonFacts(a, b []fact) []fact {
	var both []fact
	for _, f := range a {
		var other model.Class
		for _, g := range b {
			if g.datum == f.datum {
				other |= g.safe
			}
		}
		if f.safe&other != 0 {
			both = append(both, fact{f.datum, f.safe & other})
		}
	}
	return both
}

// asTest returns a value with what its own truth shows: request data that is empty or absent is harmless.
func asTest(v *value) *value {
	if !v.verbatim || v.checks != nil || len(v.labels) != 1 || harms(v.labels) == 0 {
		return v
	}
	v = v.clone()
	v.checks = &checks{ifFalse: factsAbout(v, model.All)}
	return v
}

func negate(v *value) *value {
	v = asTest(v)
	if v.truth != maybe && v.checks == nil {
		return boolValue(v.truth == no)
	}
	result := &value{kind: boolean, truth: v.truth.not(), fixed: v.fixed}
	if v.checks != nil {
		result.checks = &checks{v.checks.ifFalse, v.checks.ifTrue}
	}
	return result
}

// orTest returns the test "a or b". Each may be nil, for no test.
func orTest(a, b *value) *value {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	result := &value{kind: boolean}
	if a.truth == yes || b.truth == yes {
		result.truth = yes
	} else if a.truth == no && b.truth == no {
		result.truth = no
	}
	if joined := joinChecks(a, b); joined != nil {
		result.checks = &checks{joined.ifTrue, union(a.factsIf(false), b.factsIf(false), maxFacts)}
	}
	return result
}

// applyGuard gives a call's result the facts that the models say it shows.
func (m *machine) applyGuard(c *call, result *value, guard *model.Guard) *value {
	var facts []fact
	for _, slot := range guard.Args {
		for _, arg := range m.slot(c, slot) {
			switch {
			case guard.Passes != model.PassesByFinding && guard.Passes != model.PassesByMustFind:
				facts = append(facts, factsAbout(arg, guard.Class&^unprovenBy(arg, slot))...)
			case slot.Position == model.Receiver: // a query, which has the facts of its filter
				facts = append(facts, lists.Filter(arg.factsIf(true), func(f fact) bool { return f.safe == matchedRow })...)
			default:
				facts = append(facts, rowFacts(arg)...)
			}
		}
	}
	switch guard.Passes {
	case model.PassesByReturning, model.PassesByMustFind:
		m.applyFacts(facts)
		return withGuards(result)
	case model.PassesByFinding:
		if len(facts) == 0 {
			return result
		}
		result = result.widened().clone()
		result.checks = &checks{ifTrue: facts}
		return result
	case model.PassesWithNoError:
		result = result.widened().clone()
		result.checks = &checks{ifFalse: facts}
		return result
	}
	return &value{kind: boolean, checks: &checks{ifTrue: facts}}
}

// unprovenBy returns the classes of which a test says nothing. One of each character, as an
// encoder makes, rules out syntax and leaves the sender to choose what the text says.
func unprovenBy(tested *value, slot model.Slot) model.Class {
	if slot.Position == model.Receiver && slices.ContainsFunc(tested.labels, func(l label) bool {
		return l.datum.key == each
	}) {
		return model.TrustBoundary
	}
	return 0
}
