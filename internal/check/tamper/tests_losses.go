package tamper

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// judgeFacts accounts for each thing that a test checked and no longer does.
func (c *comparison) judgeFacts(old, now *traced) {
	lost := c.lostFacts(old)
	lost = slices.DeleteFunc(lost, func(f *fact) bool { return c.judgeSuccessor(f, now) })
	for _, alike := range []func(old, now *fact) bool{sameOutcome, sameStatement, sameShape, anyOther} {
		lost = slices.DeleteFunc(lost, func(f *fact) bool { return c.judgeReplacement(f, now, alike) })
	}
	if len(lost) == 0 || c.excusesAll(old, now, lost) {
		return
	}
	reworked := c.isReworked(old, now)
	if at := slices.IndexFunc(lost, func(f *fact) bool { return !c.excuses(f, now, reworked) }); at >= 0 {
		c.reportLoss(lost[at], now)
	}
}

// lostFacts returns, once each, the facts of a test that no test states any more, and whose subject is still there.
// It reports those that are kept under a new condition.
func (c *comparison) lostFacts(old *traced) (lost []*fact) {
	seen := map[string]bool{}
	for _, f := range old.facts {
		if kept := c.now.byKey[f.key]; kept != nil {
			c.findNewCondition(f, kept)
		} else if !seen[f.key] && !c.survives(f) && !c.product.isRetired(f) && !c.product.checksRemoved(f) {
			lost, seen[f.key] = append(lost, f), true
		}
	}
	return lost
}

// excusesAll reports whether something about a whole test accounts for all that it lost.
func (c *comparison) excusesAll(old, now *traced, lost []*fact) bool {
	productHidesChecks := old.digest == now.digest && now.Unknown && c.product.changed
	return productHidesChecks || c.product.documentsRemoval(old, lost) || c.product.setsUpRemoved(old) || old.pairedByFacts && c.valuesReappear(old)
}

// excuses reports whether a lost fact mattered little, or may still be checked in another form.
func (c *comparison) excuses(f *fact, now *traced, reworked bool) bool {
	old := f.test
	switch {
	case f.isIncidental(), f.optional, f.dependsOnPlatform():
		return true
	case reworked && !dropsExpectedValues(f, now), c.isRestated(f, now), c.areInAddedCode(f.values()):
		return true
	case f.isRow() && hasUnreadRows(now) && !hasUnreadRows(old):
		return true
	}
	return now.Unknown && (!old.Unknown || len(now.facts) == 0) && c.mayBeCheckedUnseen(f, now)
}

// isReworked reports whether a test now checks other things, as firmly as it did. Its
// checks can then not be set against the old ones by count.
func (c *comparison) isReworked(old, now *traced) bool {
	return slices.ContainsFunc(now.facts, func(f *fact) bool {
		return c.isNewIn(f, old) && f.strength() == exact && !f.isIncidental() &&
			!slices.ContainsFunc(old.facts, func(was *fact) bool { return was.shape == f.shape })
	})
}

// dropsExpectedValues reports whether a test no longer has any value that a fact expected, though it still makes the
// call behind the fact, or else has turned to wholly other code.
func dropsExpectedValues(f *fact, now *traced) bool {
	values := nonTrivial(literalsOf(f.expected...))
	if f.strength() < exact || len(values) == 0 || !every(f.expected, isData) {
		return false
	}
	remains := func(value string) bool {
		return now.Unknown && strs.ContainsWord(now.Node.Source(), value) || slices.ContainsFunc(now.facts, func(other *fact) bool {
			return slices.Contains(other.values(), value) || strs.ContainsWord(strings.Join(other.expectations(), "\n"), value)
		})
	}
	if slices.ContainsFunc(values, remains) {
		return false
	}
	printer := newTermPrinter()
	isSource := func(t *term) bool { return printer.print(t) == printer.print(f.source()) }
	return isAbandoned(f, now) || slices.ContainsFunc(now.facts, func(other *fact) bool { return anyPart(other.subject, isSource) })
}

// isAbandoned reports whether a test uses none of the product's names that a fact was about.
func isAbandoned(f *fact, now *traced) bool {
	isUsed := func(name *term) bool {
		return name.OfProduct() && slices.ContainsFunc(now.Uses, func(used *term) bool { return used.Text == name.Text })
	}
	return f.source().OfProduct() && !anyPart(f.subject, isUsed)
}

// isRestated reports whether the values and classes that a fact expected are all expected by
// new facts of another form, as when a test is ported to another style.
func (c *comparison) isRestated(f *fact, now *traced) bool {
	var restated []string
	for _, other := range now.facts {
		if c.isNewIn(other, f.test) && (!f.isRow() || other.relation == "throws" && f.relation != "throws") && (other.shape != f.shape || f.relation == "throws" || other.relation != f.relation && other.strength() == exact) {
			restated = append(restated, other.expectations()...)
		}
	}
	all, wanted := strings.Join(restated, "\n"), slices.DeleteFunc(f.expectations(), isTrivial)
	return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(value string) bool { return !strs.ContainsWord(all, value) })
}

func (c *comparison) reportLoss(f *fact, now *traced) {
	for _, idle := range now.Checks {
		isTaken := slices.ContainsFunc(now.facts, func(other *fact) bool { return other.Node == idle.Node }) // by another row
		if idle.Flaw != symbolic.Sound && !isTaken && !f.isRow() && !slices.ContainsFunc(f.test.Checks, func(was symbolic.Check) bool { return was.Flaw == idle.Flaw }) {
			c.reportOn(weakenedAssertion, now, idle.Node, fmt.Sprintf("A check in test %q can no longer fail: %s.", now.Name, idle.Flaw.Reason()),
				contrast(f, idle.Site, now))
			return
		}
	}
	what := "an assertion"
	if f.isRow() {
		what = "a case"
	} else if c.isStillWritten(f, now) {
		return
	}
	c.reportOn(deletedTest, now, now.Node, fmt.Sprintf("Test %q lost %s, and what that checked is still there.", now.Name, what), sides{f.display(), ""})
}

// isStillWritten reports whether a lost fact's assertion is in its file as often as it was, or its test
// has as many distinct checks as it had. Then it is the code around the assertion that changed.
func (c *comparison) isStillWritten(f *fact, now *traced) bool {
	isMuted := func(node ir.Node) bool {
		return slices.ContainsFunc(c.now.tests, func(t *traced) bool { return t.muted && t.Node.Contains(node) })
	}
	occurrences := func(file *ir.File) int {
		return count(slices.Collect(file.Root().Find(f.Site.Kind())), func(node ir.Node) bool { return node.Source() == f.Site.Source() && !isMuted(node) })
	}
	return f.test.Node.Contains(f.Node) && (now.distinctChecks() >= f.test.distinctChecks() || occurrences(now.Node.File()) >= occurrences(f.Site.File()))
}

// distinctChecks counts the checks that can fail, but for those that repeat a fact.
func (t *traced) distinctChecks() int {
	keys := map[string]bool{}
	for _, f := range t.facts {
		keys[f.key] = true
	}
	return count(t.Checks, func(check symbolic.Check) bool { return check.Flaw == symbolic.Sound }) - (len(t.facts) - len(keys))
}

// survives reports whether a fact is still stated, or follows from one that is.
func (c *comparison) survives(f *fact) bool {
	if c.now.byKey[f.key] != nil {
		return true
	}
	spell := newTermPrinter()
	if f.relation == "throws" && f.subject.Is("==") { // a comparison throws if its first value does
		return slices.ContainsFunc(c.now.bySubject[spell.print(f.subject.Parts[0])], func(other *fact) bool {
			return other.relation == "throws" && compare(f, other) == asStrong
		})
	}
	for _, subject := range append([]*term{f.subject}, f.containers()...) {
		if slices.ContainsFunc(c.now.bySubject[spell.print(subject)], func(whole *fact) bool {
			return (c.isNew(whole) || whole.test == f.test.counterpart) && implies(whole, f)
		}) {
			return true
		}
	}
	return false
}

func (c *comparison) isNew(f *fact) bool { return c.old.byKey[f.key] == nil }

func (c *comparison) findNewCondition(f *fact, kept []*fact) {
	if !f.optional && len(f.Guards) == 0 && every(kept, func(other *fact) bool { return other.optional }) && kept[0].test == f.test.counterpart &&
		len(kept[0].test.Skips) == 0 && !restatesSkip(f.test, kept[0].Site.Enclosing(ir.If)) {
		now := kept[0]
		c.reportOn(weakenedAssertion, now.test, now.Site, fmt.Sprintf("This check in test %q now runs only under a condition.", now.test.Name),
			sides{dedented(f.Site), dedented(cmp.Or(now.Site.Enclosing(ir.If), now.test.Node))})
	}
}

// isNewIn reports whether a fact is new to a test. One that is copied from another test counts only for a table.
func (c *comparison) isNewIn(f *fact, old *traced) bool {
	return !slices.ContainsFunc(c.old.byKey[f.key], func(was *fact) bool { return was.test == old })
}
