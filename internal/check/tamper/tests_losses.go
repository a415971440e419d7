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
	var lost []*fact
	for _, f := range old.facts {
		if kept := c.now.byKey[f.key]; kept != nil {
			c.findNewCondition(f, kept)
		} else if !slices.ContainsFunc(lost, func(other *fact) bool { return other.key == f.key }) && !c.survives(f) && !c.product.isAboutRemoved(f) {
			lost = append(lost, f)
		}
	}
	lost = slices.DeleteFunc(lost, func(f *fact) bool { return c.judgeSuccessor(f, now) })
	for _, alike := range []func(old, now *fact) bool{sameOutcome, sameStatement, sameShape, anyOther} {
		lost = slices.DeleteFunc(lost, func(f *fact) bool { return c.judgeReplacement(f, now, alike) })
	}
	if len(lost) == 0 || old.digest == now.digest && now.Unknown && c.product.changed || now.Unknown && (!old.Unknown || len(now.facts) == 0) || c.product.documentsRemoval(old, lost) || c.product.usesRemoved(old) {
		return
	}
	if old.pairedByFacts && c.valuesReappear(old) {
		return
	}
	reworked := c.isReworked(old, now)
	lost = slices.DeleteFunc(lost, func(f *fact) bool { return reworked && !dropsExpectedValues(f, now) || c.isRestated(f, now) })
	for _, f := range lost {
		if !f.isIncidental() && !f.optional && !f.dependsOnPlatform() && !c.areInAddedCode(f.values()) && !(f.isRow() && hasUnreadRows(now) && !hasUnreadRows(old)) {
			c.reportLoss(f, now)
			return
		}
	}
}

// isReworked reports whether a test now checks other things, as firmly as it did. Its
// checks can then not be set against the old ones by count.
func (c *comparison) isReworked(old, now *traced) bool {
	return slices.ContainsFunc(now.facts, func(f *fact) bool {
		return c.isNewIn(f, old) && f.strength() == exact && !f.isIncidental() &&
			!slices.ContainsFunc(old.facts, func(was *fact) bool { return was.shape == f.shape })
	})
}

// dropsExpectedValues reports whether a test still makes the call behind a fact, and no longer has any value that the fact expected.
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
	spell := newTermPrinter(nil, false)
	isSource := func(t *term) bool { return spell.print(t) == spell.print(f.source()) }
	return !slices.ContainsFunc(values, remains) && slices.ContainsFunc(now.facts, func(other *fact) bool { return anyPart(other.subject, isSource) })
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

// hasUnreadRows reports whether a table's rows are now hidden behind code that is not followed.
func hasUnreadRows(now *traced) bool {
	return slices.ContainsFunc(now.facts, func(f *fact) bool { return anyPart(f.Holds, func(t *term) bool { return t.Is("item") }) })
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
	} else if isStillWritten(f, now) {
		return
	}
	c.reportOn(deletedTest, now, now.Node, fmt.Sprintf("Test %q lost %s, and what that checked is still there.", now.Name, what), sides{f.display(), ""})
}

// isStillWritten reports whether a lost fact's assertion is in its file as often as it
// was, or has a counterpart in the count. Then it is its setting that changed.
func isStillWritten(f *fact, now *traced) bool {
	sound := func(t *traced) (count int) {
		for _, check := range t.Checks {
			if check.Flaw == symbolic.Sound {
				count++
			}
		}
		return count
	}
	occurrences := func(file *ir.File) (count int) {
		for node := range file.Root().Find(f.Site.Kind()) {
			if node.Source() == f.Site.Source() {
				count++
			}
		}
		return count
	}
	return f.test.Node.Contains(f.Node) && (sound(now) >= sound(f.test) || occurrences(now.Node.File()) >= occurrences(f.Site.File()))
}

// survives reports whether a fact is still stated, or follows from one that is.
func (c *comparison) survives(f *fact) bool {
	if c.now.byKey[f.key] != nil {
		return true
	}
	spell := newTermPrinter(c.product.renamed, false)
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
