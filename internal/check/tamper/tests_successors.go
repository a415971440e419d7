package tamper

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// judgeSuccessor looks for new facts about the same subject, or about its parts, and
// reports whether it found any. in is the test to look in, or nil for all.
func (c *comparison) judgeSuccessor(f *fact, in *traced) bool {
	var best *fact
	bestVerdict := weaker + 1
	for _, other := range c.now.bySubject[f.subjectKey] {
		if !c.isNew(other) || (in != nil && other.test != in && other.test.counterpart != nil) {
			continue
		}
		v := compare(f, other)
		if v == asStrong && other.relation != f.relation && other.strength() == f.strength() && f.strength() < exact && best != nil {
			continue
		}
		if v < bestVerdict && (in == nil || other.test == in || v == asStrong) {
			best, bestVerdict = other, v
		}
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
	spell := newTermPrinter()
	var parts []*fact
	var pinned []string
	for _, other := range in.facts {
		if c.isNew(other) && slices.ContainsFunc(other.containers(), func(whole *term) bool { return spell.print(whole) == f.subjectKey }) {
			parts, other.taken = append(parts, other), true
			if other.strength() == exact && !other.subject.Is("len") {
				pinned = append(pinned, literalsOf(other.expected...)...)
			}
		}
	}
	if len(parts) == 0 {
		return false
	}
	if f.relation == "isa" && every(parts, (*fact).isIncidental) {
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

func sameOutcome(old, now *fact) bool {
	return old.relation == now.relation && old.expectedKey == now.expectedKey
}

func sameStatement(old, now *fact) bool {
	return old.shape == now.shape && old.Site.Source() == now.Site.Source()
}

func sameShape(old, now *fact) bool { return old.shape == now.shape }

func anyOther(_, _ *fact) bool { return true }

// judgeReplacement takes a new fact about another subject as standing in for a lost one.
func (c *comparison) judgeReplacement(f *fact, in *traced, alike func(old, now *fact) bool) bool {
	candidates := slices.DeleteFunc(slices.Clone(in.facts), func(other *fact) bool { return other.taken || !c.isNewIn(other, f.test) || !alike(f, other) })
	if len(candidates) == 0 {
		return false
	}
	values := f.values()
	other := slices.MinFunc(candidates, func(a, b *fact) int { return len(without(values, a.values())) - len(without(values, b.values())) })
	other.taken = true
	switch {
	case strs.OneOf(other.relation, "prefix", "suffix") && other.expectedKey == f.expectedKey && f.subjectKey != other.subjectKey: // it was cut out by hand before
	case other.isLibraryAssertion() && c.isRestated(f, in), isMatcherFor(f, other):
	case other.relation == "isa" && strings.HasSuffix(f.expectedKey, "."+className(other.expected[0])+`"`): // the class was known by its name
	case other.strength() < f.strength() && !f.isIncidental() && compare(f, other) == weaker && !c.keepsStrength(f, in) && isLooserOnSameSubject(f, other):
		c.reportVerdict(weaker, f, other)
	case f.shape != other.shape && dropsExpectedValues(f, in) && !(c.product.reaches(f) && c.product.documents(f, other)):
		c.reportOn(deletedTest, in, other.Site, fmt.Sprintf("An assertion in test %q gave way to one about something else.", in.Name), sideBySide(f, other))
	case f.shape == other.shape && isOtherCase(f, other) && !(c.product.reaches(f) && (c.product.documents(f, other) || c.product.mirrorsWords(f, other))):
		c.reportOn(deletedTest, in, other.Site, fmt.Sprintf("A case in test %q gave way to another, and is no longer checked.", in.Name), sideBySide(f, other))
	}
	return true
}

// isLooserOnSameSubject reports whether a looser fact is about the same thing, or is all that the test still asks.
func isLooserOnSameSubject(old, now *fact) bool {
	spell := newTermPrinter()
	return old.shape == now.shape || spell.print(old.source()) == spell.print(now.source()) ||
		!slices.ContainsFunc(now.test.facts, func(f *fact) bool { return f.strength() > exists })
}

// keepsStrength reports whether a reworked test has as many strong facts as it had.
func (c *comparison) keepsStrength(f *fact, now *traced) bool {
	count := func(t *traced) (strong int) {
		for _, other := range t.facts {
			if other.strength() >= f.strength() {
				strong++
			}
		}
		return strong
	}
	return count(now) >= count(f.test)
}

// isOtherCase reports whether the inputs of a direct call were exchanged for others. A
// new name or address in the setting of a test is not another case.
func isOtherCase(old, now *fact) bool {
	call := old.subject
	for _, whole := range old.containers() {
		if call.Form != symbolic.Invocation || len(call.Parts) < 2 {
			call = whole
		}
	}
	if call.Form != symbolic.Invocation || !call.OfProduct() || old.isIncidental() || call != old.subject && !old.isRow() && old.expectedKey != now.expectedKey && !isNumeric(old) {
		return false
	}
	remaining := literalsOf(now.subject)
	return slices.ContainsFunc(call.Parts[1:], func(arg *term) bool {
		return isData(arg) && (arg.Literal == ir.Number || old.isRow() || old.expectedKey != now.expectedKey && old.relation == "==") &&
			slices.ContainsFunc(literalsOf(arg), func(literal string) bool { return !slices.Contains(remaining, literal) })
	})
}

func isNumeric(f *fact) bool {
	_, numeric := f.number(0)
	return numeric
}

// isMatcherFor reports whether a matcher is named for the predicate that a fact called, as isNaN() is for Double.isNaN(x).
func isMatcherFor(old, now *fact) bool {
	matcher, ok := strings.CutPrefix(now.relation, strings.TrimSuffix(old.relation, "true")+":")
	return ok && matcher != "" && strings.HasSuffix(strings.ToLower(calleeOf(old.subject)), matcher)
}
