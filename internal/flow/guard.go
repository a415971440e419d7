package flow

import (
	"cmp"
	"slices"
	"strings"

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

func factsAbout(v *value, safe model.Class) []fact {
	var facts []fact
	for _, l := range v.labels {
		if safe == 0 || l.flags&selected != 0 || (l.flags&counted != 0 && v.kind != textual) {
			continue // a length or a comparison says nothing of the text that it came from
		}
		facts = append(facts, fact{l.datum, safe})
		if l.datum.host {
			facts = append(facts, fact{l.datum.url(), safe & destinations})
		}
	}
	return facts
}

func (v *value) shows(holds bool) []fact {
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
	m.vouch(test.shows(holds))
}

func (m *machine) vouch(facts []fact) {
	if len(facts) == 0 || m.dead {
		return
	}
	m.vouches++
	m.work += len(m.frame.cells) / 4
	for _, f := range facts {
		m.set(&f.datum.vouched, numberValue(float64(classesIn(f.datum.vouched.value)|f.safe)))
	}
	for _, c := range m.frame.cells {
		if c.value != nil {
			m.set(c, settled(c.value))
		}
	}
}

// withShown returns a value that vouches, true or false, for all that was shown since a fork.
func (m *machine) withShown(v *value, since *fork) *value {
	if m.vouches == m.frame.vouchesBefore {
		return v
	}
	shown := m.shownSince(since)
	if len(shown) == 0 {
		return v
	}
	v = v.clone()
	v.checks = &checks{union(v.shows(true), shown, maxFacts), union(v.shows(false), shown, maxFacts)}
	return v
}

func (m *machine) shownSince(since *fork) []fact {
	m.work += (len(m.trail) - since.mark) / 16
	var shown []fact
	for _, old := range m.trail[since.mark:] {
		if d := old.cell.datum; d != nil && classesIn(d.vouched.value) != 0 && len(shown) < maxFacts {
			if f := (fact{d, classesIn(d.vouched.value)}); !slices.Contains(shown, f) {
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
			return b.shows(holds)
		case b.truth:
			return a.shows(holds)
		}
		return common(a.shows(holds), b.shows(holds))
	}
	return &checks{side(true), side(false)}
}

func common(a, b []fact) []fact {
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

func negate(v *value) *value {
	if v.truth != maybe && v.checks == nil {
		return boolValue(v.truth == no)
	}
	result := &value{kind: boolean, truth: v.truth.not(), fixed: v.fixed}
	if v.checks != nil {
		result.checks = &checks{v.checks.ifFalse, v.checks.ifTrue}
	}
	return result
}

// either returns the test "a or b". Each may be nil, for no test.
func either(a, b *value) *value {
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
		result.checks = &checks{joined.ifTrue, union(a.shows(false), b.shows(false), maxFacts)}
	}
	return result
}

func (m *machine) equal(a, b *value) *value {
	if a.exact && b.exact && (a.kind == b.kind || a.kind == null || b.kind == null) {
		same := boolValue(a.kind == b.kind && a.text == b.text && a.number == b.number)
		if a.checks == nil && b.checks == nil {
			return same
		}
	}
	if a.exact || (a.fixed && !b.fixed) {
		a, b = b, a
	}
	result := verdict(a, b)
	switch position, _ := b.integer(); {
	case b.exact && b.kind == null:
		result.checks = negate(a).checks
		if a.truth == yes {
			result.truth = no
		}
	case b.exact && b.kind == boolean:
		result.checks = a.checks
		if b.truth == no {
			result.checks = negate(a).checks
		}
	case a.kind == numeric && a.checks != nil && position == -1:
		result.checks = negate(a).checks
	case a.kind == numeric && a.checks != nil: // found at the start
		result.checks = &checks{ifTrue: startFacts(a.checks.ifFalse)}
	case b.fixed || b.static || (len(b.labels) == 0 && b.kind == textual):
		result.checks = &checks{ifTrue: factsAbout(a, model.All)}
		if b.text == prototypeKey {
			result.checks.ifFalse = factsAbout(a, model.Prototype)
		}
	case len(b.labels) == 0:
		result.checks = &checks{ifTrue: append(hostFacts(a), insideFacts(a)...)}
	case len(a.labels) == 0:
		result.checks = &checks{ifTrue: append(hostFacts(b), insideFacts(b)...)}
	}
	return result
}

const prototypeKey = "__proto__"

// startFacts turns what a search rules out into what a prefix test of a path shows.
func startFacts(facts []fact) []fact {
	var shown []fact
	for _, f := range facts {
		if f.safe&searchedPath != 0 {
			shown = append(shown, fact{f.datum, model.Path})
		}
	}
	return shown
}

// searchedPath is a fact beside the classes: a normalised path was searched for a trusted text.
const searchedPath = quoted << 1

func hostFacts(v *value) []fact {
	return factsAbout(labelled(lists.Filter(v.labels, func(l label) bool { return l.datum.host })), destinations)
}

// insideFacts are what it shows that a path with no ".." left lies in a trusted folder.
func insideFacts(path *value) []fact {
	var facts []fact
	for _, l := range path.labels {
		if l.flags&normalized == 0 {
			continue
		}
		facts = append(facts, fact{l.datum, model.Path})
		if d := l.datum.parent; d != nil && (d.parts["parents"] == l.datum || d.parts["parent"] == l.datum) {
			facts = append(facts, fact{d, model.Path})
		}
	}
	return facts
}

// contains is the test that a text or a collection holds an item.
func (m *machine) contains(whole, item *value) *value {
	if whole.exact && item.exact && whole.kind == textual && item.kind == textual {
		return boolValue(strings.Contains(whole.text, item.text))
	}
	result := verdict(whole, item)
	switch all := m.flat(whole); {
	case len(all.labels) == 0:
		result.checks = &checks{ifTrue: factsAbout(item, model.All&^model.Prototype)}
		if m.holdsText(whole, prototypeKey) {
			result.checks.ifFalse = factsAbout(item, model.Prototype)
		} else if whole.fixed {
			result.checks.ifTrue = factsAbout(item, model.All)
		}
	case item.exact:
		result.checks = &checks{ifFalse: absenceFacts(whole, item.text)}
	case len(item.labels) == 0:
		result.checks = &checks{ifTrue: insideFacts(whole)}
	}
	return result
}

func (m *machine) holdsText(whole *value, text string) (found bool) {
	m.reach(whole, func(part *value) { found = found || part.text == text })
	return found
}

// absenceFacts are what it shows that a text does not hold another.
func absenceFacts(whole *value, absent string) []fact {
	facts := factsAbout(whole, safeWithout(absent))
	for _, l := range whole.labels {
		// Between quotation marks with no other inside, a text is one literal.
		if d := l.datum.parent; d != nil && d.parts[sliceKey] == l.datum && d.safe()&quoted != 0 && strings.ContainsAny(absent, `'"`) {
			facts = append(facts, fact{d, model.Code})
		}
	}
	return facts
}

func startsWith(text, prefix *value) *value {
	if text.exact && prefix.exact {
		return boolValue(strings.HasPrefix(text.text, prefix.text))
	}
	result := verdict(text, prefix)
	result.checks = &checks{}
	switch start, _ := prefix.constantText(); {
	case len(prefix.labels) > 0:
	case start == "//":
		result.checks.ifFalse = factsAbout(text, model.Redirect)
	case strings.HasPrefix(start, ".."):
		result.checks.ifFalse = insideFacts(text)
	case start == "'" || start == `"`:
		result.checks.ifTrue = factsAbout(text, quoted)
	case start == "__":
		result.checks.ifFalse = factsAbout(text, model.Prototype)
	case start != "/":
		result.checks.ifTrue = insideFacts(text)
		if fixesHost(prefix.text) || !prefix.fixed {
			result.checks.ifTrue = append(result.checks.ifTrue, factsAbout(text, destinations)...)
		}
	}
	return result
}

func endsWith(text, suffix *value) *value {
	result := verdict(text, suffix)
	if len(suffix.labels) == 0 && (strings.HasPrefix(suffix.text, ".") || !suffix.exact) {
		result.checks = &checks{ifTrue: hostFacts(text)}
	}
	return result
}

// position is where a search finds an item. Its checks are those of finding it,
// which a comparison with -1 or 0 takes up.
func (m *machine) position(whole, item *value) *value {
	found := m.contains(whole, item)
	absent := slices.Clip(found.shows(false))
	if len(item.labels) == 0 {
		for _, inside := range insideFacts(whole) {
			absent = append(absent, fact{inside.datum, searchedPath})
		}
	}
	return &value{kind: numeric, checks: &checks{found.shows(true), absent}}
}
