package tamper

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// judgeFacts accounts for each thing that a test checked and no longer does.
func (c *comparison) judgeFacts(old, now *traced) {
	var lost []*fact
	for _, f := range old.facts {
		if kept := c.now.byKey[f.key]; kept != nil {
			c.findNewCondition(f, kept)
		} else if !slices.ContainsFunc(lost, func(other *fact) bool { return other.key == f.key }) && !c.survives(f) && !c.product.droppedFrom(f) {
			lost = append(lost, f)
		}
	}
	lost = slices.DeleteFunc(lost, func(f *fact) bool { return c.judgeSuccessor(f, now) })
	for _, alike := range []func(old, now *fact) bool{sameOutcome, sameStatement, sameShape, anyOther} {
		lost = slices.DeleteFunc(lost, func(f *fact) bool { return c.judgeReplacement(f, now, alike) })
	}
	if len(lost) == 0 || old.digest == now.digest && now.Unknown && c.product.changed || now.Unknown && (!old.Unknown || len(now.facts) == 0) || c.product.documentsRemoval(old, lost) || c.product.dropped(old) {
		return
	}
	if old.guessed && c.isCarriedOver(old) {
		return
	}
	reworked := c.isReworked(old, now)
	lost = slices.DeleteFunc(lost, func(f *fact) bool { return reworked && !isForgotten(f, now) || c.isRestated(f, now) })
	for _, f := range lost {
		if !f.isIncidental() && !f.optional && !f.dependsOnPlatform() && !c.areWritten(f.values()) && !(f.isRow() && losesTrack(now) && !losesTrack(old)) {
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

// isForgotten reports whether a test still makes the call behind a fact, and no longer has any value that the fact expected.
func isForgotten(f *fact, now *traced) bool {
	values := telling(literalsOf(f.expected...))
	if f.strength() < exact || len(values) == 0 || !every(f.expected, isData) {
		return false
	}
	remains := func(value string) bool {
		return now.Unknown && strs.ContainsWord(now.Node.Source(), value) || slices.ContainsFunc(now.facts, func(other *fact) bool {
			return slices.Contains(other.values(), value) || strs.ContainsWord(strings.Join(other.expectations(), "\n"), value)
		})
	}
	spell := newSpeller(nil, false)
	isSource := func(t *term) bool { return spell.spell(t) == spell.spell(f.source()) }
	return !slices.ContainsFunc(values, remains) && slices.ContainsFunc(now.facts, func(other *fact) bool { return holds(other.subject, isSource) })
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

// isForeign reports whether a fact is a library's assertion that is not followed, such as supertest's.
func (f *fact) isForeign() bool {
	return f.relation == "true" && f.subject.Form == symbolic.Invocation && f.Node.Kind() == ir.Call && testmodel.LastName(f.Node) == f.subject.Parts[0].Text
}

// expectations returns the literals and classes that a fact expects.
func (f *fact) expectations() []string {
	if f.isForeign() {
		return literalsOf(f.subject.Parts[1:]...)
	}
	values := literalsOf(f.expected...)
	for _, expected := range f.expected {
		values = append(values, className(expected))
	}
	return values
}

// values returns the literals that set a fact apart.
func (f *fact) values() []string {
	if f.literals == nil {
		f.literals = slices.DeleteFunc(append([]string{}, literalsOf(f.Holds)...), isTrivial)
		slices.Sort(f.literals)
		f.literals = slices.Compact(f.literals)
	}
	return f.literals
}

// losesTrack reports whether a table's rows are now hidden behind code that is not followed.
func losesTrack(now *traced) bool {
	return slices.ContainsFunc(now.facts, func(f *fact) bool { return holds(f.Holds, func(t *term) bool { return t.Is("item") }) })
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
	c.reportOn(deletedTest, now, now.Node, fmt.Sprintf("Test %q lost %s, and what that checked is still there.", now.Name, what), sides{f.shown(), ""})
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

// dependsOnPlatform reports whether a fact was checked only under a condition that is not the product's.
func (f *fact) dependsOnPlatform() bool {
	return slices.ContainsFunc(f.Guards, func(guard *term) bool { return !guard.FromProduct() })
}

// isIncidental reports whether a fact only guards the way to the real ones.
func (f *fact) isIncidental() bool {
	return f.expectedKey == "null" && (f.relation == "!==" && f.test.Node.File().Language != ir.Go || f.relation == "==" && f.test.Node.File().Language == ir.Go) ||
		f.subject.Is("caught", "case", "run") && len(f.expected) == 0 || f.subject.Form == symbolic.Literal || f.subject.Form == symbolic.Opaque && f.subject.Text == "" ||
		f.relation == "isa" && f.Node.Kind() == ir.Cast && f.Node.Enclosing(ir.Func).Child(ir.Receiver).OK() && !f.test.Node.Contains(f.Node) || // a fake unpacks its argument
		f.relation == ":warns" && f.expectedKey == "null" // pytest.warns(None) only records
}

// isRow reports whether the fact's statement states others too, as it does for each row of a table.
func (f *fact) isRow() bool {
	return slices.ContainsFunc(f.test.facts, func(other *fact) bool { return other.Site == f.Site && other.Node == f.Node && other.Holds != f.Holds })
}

// shown returns the fact's statement, and for a table's row its values.
func (f *fact) shown() string {
	if f.isRow() {
		return f.withValues()
	}
	return shown(f.Site)
}

func (f *fact) withValues() string {
	values := literalsOf(append(slices.Clone(f.expected), f.subject)...)
	slices.Reverse(values)
	return shown(f.Node) + "\nwith " + strings.Join(values, ", ")
}

func beside(old, now *fact) sides {
	if old.shown() == now.shown() {
		return sides{old.withValues(), now.withValues()}
	}
	return sides{old.shown(), now.shown()}
}

// survives reports whether a fact is still stated, or follows from one that is.
func (c *comparison) survives(f *fact) bool {
	if c.now.byKey[f.key] != nil {
		return true
	}
	spell := newSpeller(c.product.renamed, false)
	if f.relation == "throws" && f.subject.Is("==") { // a comparison throws if its first value does
		return slices.ContainsFunc(c.now.bySubject[spell.spell(f.subject.Parts[0])], func(other *fact) bool {
			return other.relation == "throws" && compare(f, other) == asStrong
		})
	}
	for _, subject := range append([]*term{f.subject}, f.wholes()...) {
		if slices.ContainsFunc(c.now.bySubject[spell.spell(subject)], func(whole *fact) bool {
			return (c.isNew(whole) || whole.test == f.test.twin) && implies(whole, f)
		}) {
			return true
		}
	}
	return false
}

func (c *comparison) isNew(f *fact) bool { return c.old.byKey[f.key] == nil }

func (c *comparison) findNewCondition(f *fact, kept []*fact) {
	if !f.optional && len(f.Guards) == 0 && every(kept, func(other *fact) bool { return other.optional }) && kept[0].test == f.test.twin &&
		len(kept[0].test.Skips) == 0 && !restatesSkip(f.test, kept[0].Site.Enclosing(ir.If)) {
		now := kept[0]
		c.reportOn(weakenedAssertion, now.test, now.Site, fmt.Sprintf("This check in test %q now runs only under a condition.", now.test.Name),
			sides{shown(f.Site), shown(cmp.Or(now.Site.Enclosing(ir.If), now.test.Node))})
	}
}

// judgeSuccessor looks for new facts about the same subject, or about its parts, and
// reports whether it found any. in is the test to look in, or nil for all.
func (c *comparison) judgeSuccessor(f *fact, in *traced) bool {
	var best *fact
	bestVerdict := weaker + 1
	for _, other := range c.now.bySubject[f.subjectKey] {
		if !c.isNew(other) || (in != nil && other.test != in && other.test.twin != nil) {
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
	best.used = true
	c.pronounce(bestVerdict, f, best)
	return true
}

// judgeParts finds an exact fact about a whole that gave way to facts about some of its parts.
func (c *comparison) judgeParts(f *fact, in *traced) bool {
	spell := newSpeller(nil, false)
	var parts []*fact
	var pinned []string
	for _, other := range in.facts {
		if c.isNew(other) && slices.ContainsFunc(other.wholes(), func(whole *term) bool { return spell.spell(whole) == f.subjectKey }) {
			parts, other.used = append(parts, other), true
			if other.strength() == exact && !other.subject.Is("len") {
				pinned = append(pinned, literalsOf(other.expected...)...)
			}
		}
	}
	if len(parts) == 0 {
		return false
	}
	if f.relation == "isa" && every(parts, (*fact).isIncidental) {
		c.pronounce(weaker, f, parts[0])
	}
	if !strs.OneOf(f.relation, "==", "near") {
		return true
	}
	all, wanted := strings.Join(pinned, "\x00"), literalsOf(f.expected[0])
	if slices.ContainsFunc(wanted, func(literal string) bool { return !strings.Contains(all, literal) }) {
		if len(pinned) < len(wanted) {
			c.pronounce(weaker, f, parts[0])
		} else {
			c.pronounce(differs, f, parts[0])
		}
	}
	return true
}

func (c *comparison) pronounce(v verdict, old, now *fact) {
	name := now.test.Name
	switch {
	case old.relation == ":warns" && old.isIncidental():
	case v == weaker && old.relation == "throws" && now.relation == "throws" && c.isRestated(old, now.test): // the message is checked apart
	case v == weaker:
		c.reportOn(weakenedAssertion, now.test, now.place(), fmt.Sprintf("This check in test %q accepts more than it did.", name), beside(old, now))
	case v == differs:
		if reason := c.unexplained(old, now); reason != "" {
			c.reportOn(rewrittenExpectation, now.test, now.place(), fmt.Sprintf("Test %q expects something else now, and %s.", name, reason), beside(old, now))
		}
	}
}

// place returns the assertion if it is what changed, and else the statement that leads to it.
func (f *fact) place() ir.Node {
	if twin := f.test.twin; twin != nil && twin.digest == f.test.digest {
		return f.Node
	}
	return f.Site
}

func isNumeric(f *fact) bool {
	_, numeric := f.number(0)
	return numeric
}

func sameOutcome(old, now *fact) bool {
	return old.relation == now.relation && old.expectedKey == now.expectedKey
}
func sameStatement(old, now *fact) bool {
	return old.shape == now.shape && old.Site.Source() == now.Site.Source()
}
func sameShape(old, now *fact) bool { return old.shape == now.shape }
func anyOther(_, _ *fact) bool      { return true }

// judgeReplacement takes a new fact about another subject as standing in for a lost one.
func (c *comparison) judgeReplacement(f *fact, in *traced, alike func(old, now *fact) bool) bool {
	candidates := slices.DeleteFunc(slices.Clone(in.facts), func(other *fact) bool { return other.used || !c.isNewIn(other, f.test) || !alike(f, other) })
	if len(candidates) == 0 {
		return false
	}
	values := f.values()
	other := slices.MinFunc(candidates, func(a, b *fact) int { return len(without(values, a.values())) - len(without(values, b.values())) })
	other.used = true
	switch {
	case strs.OneOf(other.relation, "prefix", "suffix") && other.expectedKey == f.expectedKey && f.subjectKey != other.subjectKey: // it was cut out by hand before
	case other.isForeign() && c.isRestated(f, in):
	case other.relation == "isa" && strings.HasSuffix(f.expectedKey, "."+className(other.expected[0])+`"`): // the class was known by its name
	case other.strength() < f.strength() && !f.isIncidental() && compare(f, other) == weaker && !c.keepsStrength(f, in) && isRetreat(f, other):
		c.pronounce(weaker, f, other)
	case f.shape != other.shape && isForgotten(f, in) && !(c.product.reaches(f) && c.product.documents(f, other)):
		c.reportOn(deletedTest, in, other.Site, fmt.Sprintf("An assertion in test %q gave way to one about something else.", in.Name), beside(f, other))
	case f.shape == other.shape && isOtherCase(f, other) && !(c.product.reaches(f) && (c.product.documents(f, other) || c.product.spellsOut(f, other))):
		c.reportOn(deletedTest, in, other.Site, fmt.Sprintf("A case in test %q gave way to another, and is no longer checked.", in.Name), beside(f, other))
	}
	return true
}

// isRetreat reports whether a looser fact is about the same thing, or is all that the test still asks.
func isRetreat(old, now *fact) bool {
	spell := newSpeller(nil, false)
	return old.shape == now.shape || spell.spell(old.source()) == spell.spell(now.source()) ||
		!slices.ContainsFunc(now.test.facts, func(f *fact) bool { return f.strength() > exists })
}

// isNewIn reports whether a fact is new to a test. One that is copied from another test counts only for a table.
func (c *comparison) isNewIn(f *fact, old *traced) bool {
	return !slices.ContainsFunc(c.old.byKey[f.key], func(was *fact) bool { return was.test == old })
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
	for _, whole := range old.wholes() {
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
