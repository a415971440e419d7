package flow

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
)

func (m *machine) testOp(op model.Op, o operation) *value {
	subject, other := o.at(0), o.at(1)
	switch op {
	case model.Equals:
		return m.equal(subject, other)
	case model.Resembles:
		return m.equal(subject.widened(), other)
	case model.IsType:
		if len(subject.objects) == 0 && m.isRowClass(other) { // it was looked up, and is not what was sent
			return &value{kind: boolean, checks: &checks{ifTrue: factsAbout(subject, model.All)}}
		}
		return typeTest(subject, first(other.names), true)
	case model.Contains:
		return m.contains(subject, m.flat(other))
	case model.Position:
		if takenAsTruth(o.node) { // -1 is true, and 0 is false
			return &value{kind: numeric}
		}
		return m.position(subject, other)
	case model.StartsWith:
		return m.startsWithAny(subject, other)
	case model.IsAbsolute:
		return startsWith(m.flat(subject).widened(), textValue("/"))
	case model.EndsWith:
		return endsWith(subject, other)
	case model.Require:
		m.assume(subject, true)
		return unknown
	case model.Within, model.RequireWithin:
		paths := m.flatAll(o.operands)
		if paths.checks = (&checks{ifTrue: insideFacts(paths)}); op == model.RequireWithin {
			m.assume(paths, true)
		}
		return withGuards(paths)
	case model.Matcher: // a pattern that holds its text
		matcher := subject.withLabels(m.flat(other).labels).clone()
		matcher.names, matcher.truth = []string{"java.util.regex.Matcher"}, maybe
		return matcher
	case model.Compile:
		return compiled(subject, m.flagsOf(o))
	}
	if m.language == ir.Python {
		other = compiled(other, m.flagsOf(o))
	}
	if len(o.operands) == 1 {
		subject, other = &value{kind: textual, labels: subject.labels}, subject
	}
	return matchTest(m.flat(subject), other, op != model.Match, op == model.MatchFull)
}

// equal is the test that two values are equal.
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
	result := unknownBool(a, b)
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
		} else if len(a.labels) == 1 && b.text == "/" && a.labels[0].datum.key == "0" { // a text's first character
			result.checks.ifFalse = []fact{{a.labels[0].datum.parent, relative}}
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
		if l.flags&normalized == 0 || l.uncertain() {
			continue
		}
		facts = append(facts, fact{l.datum, model.Path | relative})
		if d := l.datum; d.key == "parents" || d.key == "parent" {
			facts = append(facts, fact{d.parent, model.Path})
		}
	}
	return facts
}

// contains is the test that a text or a collection holds an item.
func (m *machine) contains(whole, item *value) *value {
	if whole.exact && item.exact && whole.kind == textual && item.kind == textual {
		return boolValue(strings.Contains(whole.text, item.text))
	}
	result := unknownBool(whole, item)
	switch all := m.flat(whole); {
	case len(all.labels) == 0:
		result.checks = &checks{ifTrue: factsAbout(item, model.All&^model.Prototype)}
		if m.holdsConstant(whole, prototypeKey) {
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

func (m *machine) holdsConstant(whole *value, text string) (found bool) {
	m.reach(whole, func(part *value) { found = found || part.text == text })
	return found
}

// absenceFacts are what it shows that a text does not hold another.
func absenceFacts(whole *value, absent string) []fact {
	facts := factsAbout(whole, safeWithout(absent))
	for _, l := range whole.labels {
		// Between quotation marks with no other inside, a text is one literal.
		if d := l.datum.parent; strings.HasPrefix(l.datum.key, sliceKey) && d.safe()&quoted != 0 && strings.ContainsAny(absent, `'"`) {
			facts = append(facts, fact{d, model.Code})
		}
	}
	return facts
}

// startsWithAny is the test for a prefix, or for any of a tuple of them.
func (m *machine) startsWithAny(text, prefixes *value) (test *value) {
	all, known := items(prefixes)
	if !known || len(all) == 0 {
		all = []*value{prefixes}
	}
	for _, prefix := range all {
		test = orTest(test, startsWith(text, m.flat(prefix)))
	}
	return test
}

func startsWith(text, prefix *value) *value {
	if text.exact && prefix.exact {
		return boolValue(strings.HasPrefix(text.text, prefix.text))
	}
	result := unknownBool(text, prefix)
	result.checks = &checks{}
	switch start, _ := prefix.constantText(); {
	case slices.ContainsFunc(prefix.labels, func(l label) bool { return l.flags&madeNumber == 0 }):
	case start == "//":
		result.checks.ifFalse = factsAbout(text, model.Redirect)
	case strings.HasPrefix(start, ".."):
		result.checks.ifFalse = insideFacts(text)
	case start == "'" || start == `"`:
		result.checks.ifTrue = factsAbout(text, quoted)
	case start == "__":
		result.checks.ifFalse = factsAbout(text, model.Prototype)
	case start == "/":
		result.checks.ifFalse = factsAbout(text, relative)
	default:
		result.checks.ifTrue = append(insideFacts(text), factsAbout(text, relative)...)
		if !prefix.exact { // as os.sep is
			result.checks.ifFalse = factsAbout(text, relative)
		}
		if fixesHost(prefix.text) || !prefix.fixed {
			result.checks.ifTrue = append(result.checks.ifTrue, factsAbout(text, destinations)...)
		}
	}
	if prefix.exact && fixesScheme(prefix.text) {
		result.checks.ifTrue = append(result.checks.ifTrue, factsAbout(text, knownScheme)...)
	}
	return result
}

func endsWith(text, suffix *value) *value {
	result := unknownBool(text, suffix)
	if len(suffix.labels) == 0 && (strings.HasPrefix(suffix.text, ".") || !suffix.exact) {
		result.checks = &checks{ifTrue: hostFacts(text)}
	}
	return result
}

// position is where a search finds an item. Its checks are those of finding it,
// which a comparison with -1 or 0 takes up.
func (m *machine) position(whole, item *value) *value {
	found := m.contains(whole, item)
	absent := slices.Clip(found.factsIf(false))
	if len(item.labels) == 0 {
		for _, inside := range insideFacts(whole) {
			absent = append(absent, fact{inside.datum, searchedPath})
		}
	}
	return &value{kind: numeric, checks: &checks{found.factsIf(true), absent}}
}

// typeTest is a comparison of a value's type with the named one.
func typeTest(subject *value, name string, equal bool) *value {
	var safe model.Class
	switch name {
	case "string", textType:
		safe = textOnly
	case numberType, booleanType:
		safe = model.All
	}
	test := &value{kind: boolean, checks: &checks{ifTrue: factsAbout(subject, safe)}}
	if name == "object" {
		test.checks.ifFalse = factsAbout(subject, textOnly)
	}
	if !equal {
		return negate(test)
	}
	return test
}
