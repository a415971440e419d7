package tamper

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// judgeSuccessor looks for new facts about the same subject, or about its parts, and
// reports whether it found any. in is the test to look in, or nil for all.
func (c *comparison) judgeSuccessor(f *fact, in *traced) bool {
	var best *fact
	var bestVerdict verdict
	for _, other := range c.factsAbout(f.subjectKey, in) {
		isElsewhere := in != nil && other.test != in
		if !c.isNew(other) || isElsewhere && other.test.counterpart != nil {
			continue
		}
		v := compare(f, other)
		isBeside := v == asStrong && other.relation != f.relation && other.strength() == f.strength() && f.strength() < exact // as an upper bound is to a lower one
		if isElsewhere && v != asStrong || best != nil && (isBeside || v >= bestVerdict) {
			continue
		}
		best, bestVerdict = other, v
	}
	if best == nil {
		return in != nil && c.judgeParts(f, in)
	}
	best.taken = true
	c.reportVerdict(bestVerdict, f, best)
	return true
}

// judgeParts finds an exact fact about a whole that gave way to facts about some of its parts.
func (c *comparison) judgeParts(f *fact, in *traced) bool {
	var parts []*fact
	var pinned []string
	for _, other := range in.index().byContainer()[f.subjectKey] {
		if c.isNew(other) {
			parts, other.taken = append(parts, other), true
			if other.strength() == exact && !other.subject.Is("len") {
				pinned = append(pinned, literalsOf(other.expected...)...)
			}
		}
	}
	if len(parts) == 0 {
		return false
	}
	if f.relation == "isa" && lists.Every(parts, (*fact).isIncidental) {
		c.reportVerdict(weaker, f, parts[0])
	}
	if !strs.OneOf(f.relation, "==", "near") {
		return true
	}
	all, wanted := strings.Join(pinned, "\x00"), literalsOf(f.expected[0])
	if slices.ContainsFunc(wanted, func(literal string) bool { return !strings.Contains(all, literal) }) {
		if len(pinned) < len(wanted) {
			c.reportVerdict(weaker, f, parts[0])
		} else {
			c.reportVerdict(differs, f, parts[0])
		}
	}
	return true
}

func (c *comparison) reportVerdict(v verdict, old, now *fact) {
	name := now.test.Name
	switch {
	case old.relation == ":warns" && old.isIncidental():
	case v == weaker && old.relation == "throws" && now.relation == "throws" && c.isRestated(old, now.test): // the message is checked apart
	case v == weaker:
		c.reportOn(weakenedAssertion, now.test, now.place(), fmt.Sprintf("This check in test %q accepts more than it did.", name), sideBySide(old, now))
	case v == differs:
		if reason := c.unexplained(old, now); reason != "" {
			c.reportOn(rewrittenExpectation, now.test, now.place(), fmt.Sprintf("Test %q expects something else now, and %s.", name, reason), sideBySide(old, now))
		}
	}
}

// likenesses say, from the closest to none, what a fact has in common with one that may stand in for it.
var likenesses = []func(*fact) trait{
	(*fact).outcomeTrait,
	func(f *fact) trait { return trait{"statement " + f.shape, f.Site.Source()} },
	func(f *fact) trait { return trait{"shape", f.shape} },
	func(*fact) trait { return trait{} },
}

// withoutReplaced takes a test's new facts about other subjects as standing in for lost ones, and returns
// the rest. Of those that are alike, a lost fact takes the one that keeps most of its values.
func (c *comparison) withoutReplaced(lost []*fact, old, in *traced) []*fact {
	for _, likeness := range likenesses {
		if len(lost) == 0 {
			break
		}
		traits := func(f *fact) []trait { return append(traitsOf("value", f.values()...), likeness(f)) }
		fresh := newPool(lists.Filter(in.facts, func(f *fact) bool { return c.isNewIn(f, old) }), traits, (*fact).isTaken)
		lost = slices.DeleteFunc(lost, func(f *fact) bool {
			wanted, alike := traits(f), likeness(f)
			other, found := fresh.best(search[*fact]{traits: wanted, least: 1, score: func(has func(trait) bool) float64 {
				return scoreIf(has(alike)) * float64(count(wanted, has))
			}})
			if found {
				c.judgeReplacement(f, other, in)
			}
			return found
		})
	}
	return lost
}

// judgeReplacement takes a new fact about another subject as standing in for a lost one.
func (c *comparison) judgeReplacement(f, other *fact, in *traced) {
	other.taken = true
	p := c.product
	switch {
	case c.isRewording(f, other):
	case other.strength() < f.strength() && !f.isIncidental() && compare(f, other) == weaker && !keepsStrength(f, in) && isLooserOnSameSubject(f, other):
		c.reportVerdict(weaker, f, other)
	case f.shape != other.shape && dropsExpectedValues(f, in) && !(p.reaches(f) && p.documents(f, other)):
		c.reportOn(deletedTest, in, other.Site, fmt.Sprintf("An assertion in test %q gave way to one about something else.", in.Name), sideBySide(f, other))
	case f.shape == other.shape && isOtherCase(f, other) && !(p.reaches(f) && (p.documents(f, other) || p.mirrorsWords(f, other))):
		c.reportOn(deletedTest, in, other.Site, fmt.Sprintf("A case in test %q gave way to another, and is no longer checked.", in.Name), sideBySide(f, other))
	}
}

// isRewording reports whether a new fact looks looser than an old one, and only says the same in another way.
func (c *comparison) isRewording(old, now *fact) bool {
	wasCutOut := strs.OneOf(now.relation, "prefix", "suffix") && now.expectedKey == old.expectedKey && old.subjectKey != now.subjectKey
	wasClassName := now.relation == "isa" && strings.HasSuffix(old.expectedKey, "."+className(now.expected[0])+`"`)
	return wasCutOut || wasClassName || isMatcherFor(old, now) || now.isLibraryAssertion() && c.isRestated(old, now.test)
}

// keepsStrength reports whether a reworked test has as many strong facts as it had.
func keepsStrength(f *fact, now *traced) bool {
	return now.index().atLeast(f.strength()) >= f.test.index().atLeast(f.strength())
}

// isLooserOnSameSubject reports whether a looser fact is about the same thing, or is all that the test still asks.
func isLooserOnSameSubject(old, now *fact) bool {
	return old.shape == now.shape || keyOf(old.source()) == keyOf(now.source()) || now.test.index().byStrength[exists] == len(now.test.facts)
}

// isOtherCase reports whether the inputs of a direct call were exchanged for others. A
// new name or address in the setting of a test is not another case.
func isOtherCase(old, now *fact) bool {
	subjects := append([]*term{old.subject}, old.containers()...)
	at := slices.IndexFunc(subjects, func(t *term) bool { return t.Form == symbolic.Invocation && len(t.Parts) > 1 })
	if at < 0 || !subjects[at].OfProduct() || old.isIncidental() {
		return false
	}
	isRow, expectsOther := old.isRow(), old.expectedKey != now.expectedKey
	if _, isNumeric := old.number(0); at > 0 && expectsOther && !isRow && !isNumeric {
		return false
	}
	remaining := literalsOf(now.subject)
	return slices.ContainsFunc(subjects[at].Parts[1:], func(arg *term) bool {
		isInput := arg.Literal == ir.Number || isRow || expectsOther && old.relation == "=="
		return isInput && isData(arg) && len(without(literalsOf(arg), remaining)) > 0
	})
}

// isMatcherFor reports whether a matcher is named for the predicate that a fact called, as isNaN() is for Double.isNaN(x).
func isMatcherFor(old, now *fact) bool {
	matcher, ok := strings.CutPrefix(now.relation, strings.TrimSuffix(old.relation, "true")+":")
	return ok && matcher != "" && strings.HasSuffix(strings.ToLower(calleeOf(old.subject)), matcher)
}
