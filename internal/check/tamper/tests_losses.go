package tamper

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// judgeFacts accounts for each thing that a test checked and no longer does.
func (c *comparison) judgeFacts(old, now *traced) {
	lost := c.lostFacts(old)
	if c.findOptionalThrow(lost, now) {
		return
	}
	lost = slices.DeleteFunc(lost, func(f *fact) bool { return c.judgeSuccessor(f, now) })
	lost = c.withoutReplaced(lost, old, now)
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
		return c.isNewIn(f, old) && f.strength() == exact && !f.isIncidental() && !old.index().shapes[f.shape]
	})
}

// dropsExpectedValues reports whether a test no longer has any value that a fact expected, though it still makes the
// call behind the fact, or else has turned to wholly other code.
func dropsExpectedValues(f *fact, now *traced) bool {
	values := nonTrivial(literalsOf(f.expected...))
	if f.strength() < exact || len(values) == 0 || !lists.Every(f.expected, isData) {
		return false
	}
	remains := func(value string) bool {
		return now.Unknown && strs.ContainsWord(now.Node.Source(), value) || now.index().holdsValue(value)
	}
	if slices.ContainsFunc(values, remains) {
		return false
	}
	return isAbandoned(f, now) || now.index().subjectParts()[keyOf(f.source())]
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
	isRow := f.isRow()
	for _, other := range now.facts {
		isOtherForm := other.shape != f.shape || f.relation == "throws" || other.relation != f.relation && other.strength() == exact
		becameThrow := other.relation == "throws" && f.relation != "throws"
		if isOtherForm && (!isRow || becameThrow) && c.isNewIn(other, f.test) {
			restated = append(restated, other.expectations()...)
		}
	}
	all, wanted := strings.Join(restated, "\n"), nonTrivial(f.expectations())
	return len(wanted) > 0 && lists.Every(wanted, func(value string) bool { return strs.ContainsWord(all, value) })
}

func (c *comparison) reportLoss(f *fact, now *traced) {
	switch idle, found := newIdleCheck(f.test, now); {
	case f.isRow():
		c.reportOn(deletedTest, now, now.Node, fmt.Sprintf("Test %q lost a case, and what that checked is still there.", now.Name), sides{f.display(), ""})
	case found:
		c.reportOn(weakenedAssertion, now, idle.Node, fmt.Sprintf("A check in test %q can no longer fail: %s.", now.Name, idle.Flaw.Reason()), c.contrast(f, idle.Site, now))
	case !c.isStillWritten(f, now):
		c.reportOn(deletedTest, now, now.Node, fmt.Sprintf("Test %q lost an assertion, and what that checked is still there.", now.Name), sides{f.display(), ""})
	}
}

// newIdleCheck returns a check that cannot fail for any row, with a flaw that the test did not have.
func newIdleCheck(old, now *traced) (symbolic.Check, bool) {
	for _, idle := range now.Checks {
		if idle.Flaw != symbolic.Sound && !slices.ContainsFunc(now.facts, func(f *fact) bool { return f.Node == idle.Node }) &&
			!slices.ContainsFunc(old.Checks, func(was symbolic.Check) bool { return was.Flaw == idle.Flaw }) {
			return idle, true
		}
	}
	return symbolic.Check{}, false
}

// isStillWritten reports whether a lost fact's assertion is in its file as often as it was, or its test
// has as many distinct checks as it had. Then it is the code around the assertion that changed.
func (c *comparison) isStillWritten(f *fact, now *traced) bool {
	occurrences := func(file *ir.File) int {
		return remember(c.review, "statements", [...]any{file, f.Site.Kind()}, func() map[string]int { return c.countWritten(file, f.Site.Kind()) })[f.Site.Source()]
	}
	return f.test.Node.Contains(f.Node) && (now.distinctChecks() >= f.test.distinctChecks() || occurrences(now.Node.File()) >= occurrences(f.Site.File()))
}

// countWritten says how often a file has each node of a kind, outside muted tests.
func (c *comparison) countWritten(file *ir.File, kind ir.Kind) map[string]int {
	muted := remember(c.review, "muted", nil, func() map[ir.Node][]*traced {
		return lists.GroupBy(lists.Filter(c.now.tests, func(t *traced) bool { return t.muted }), func(t *traced) ir.Node { return t.Node })
	})
	counts := map[string]int{}
	file.Root().Walk(func(node ir.Node) bool {
		if node.Kind() == kind && muted[node] == nil {
			counts[node.Source()]++
		}
		return muted[node] == nil
	})
	return counts
}

// distinctChecks counts the checks that can fail, but for those that repeat a call of the product and what it must give.
func (t *traced) distinctChecks() int {
	seen := map[string]bool{}
	repeats := count(t.facts, func(f *fact) bool {
		isRepeat := seen[f.key] && f.subject.Form == symbolic.Invocation && f.subject.OfProduct() && len(f.subject.Parts) > 1
		seen[f.key] = true
		return isRepeat
	})
	return count(t.Checks, func(check symbolic.Check) bool { return check.Flaw == symbolic.Sound }) - repeats
}

// survives reports whether a fact is still stated, or follows from one that is.
func (c *comparison) survives(f *fact) bool {
	if c.now.byKey[f.key] != nil || c.now.byKey[replaceWords(f.key, c.product.renamed)] != nil { // a text may hold a renamed name
		return true
	}
	if f.relation == "throws" && f.subject.Is("==") { // a comparison throws if its first value does
		return slices.ContainsFunc(c.now.bySubject[keyOf(f.subject.Parts[0])], func(other *fact) bool {
			return other.relation == "throws" && compare(f, other) == asStrong
		})
	}
	settles := func(whole *fact) bool {
		return (c.isNew(whole) || whole.test == f.test.counterpart) && implies(whole, f)
	}
	printer := newTermPrinter()
	return slices.ContainsFunc(append(f.containers(), f.subject), func(subject *term) bool {
		return slices.ContainsFunc(c.factsAbout(printer.print(subject), f.test.counterpart), settles)
	})
}

func (c *comparison) isNew(f *fact) bool { return c.old.byKey[f.key] == nil }

// findNewCondition reports a fact that was always checked, and is kept only under a condition.
func (c *comparison) findNewCondition(f *fact, kept []*fact) {
	now := kept[0]
	if len(f.Guards) > 0 || now.test != f.test.counterpart || !lists.Every(kept, func(other *fact) bool { return other.optional }) {
		return
	}
	if branch := now.Site.Enclosing(ir.If); len(now.test.Skips) == 0 && !restatesSkip(f.test, branch) {
		c.reportOn(weakenedAssertion, now.test, now.Site, fmt.Sprintf("This check in test %q now runs only under a condition.", now.test.Name),
			sides{dedented(f.Site), dedented(cmp.Or(branch, now.test.Node))})
	}
}

// isNewIn reports whether a fact is new to a test. One that is copied from another test counts only for a table.
func (c *comparison) isNewIn(f *fact, old *traced) bool {
	return !old.index().keys[f.key]
}
