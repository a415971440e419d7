package tamper

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// comparison sets the tests before a change against those after it.
type comparison struct {
	*review
	old, now *suite
	// written is the code, without comments, that the change adds to each file of tests.
	written []string
}

func (r *review) compareTests(ctx context.Context) error {
	edits, err := r.testEdits()
	if err != nil {
		return err
	}
	c := comparison{review: r}
	c.old = r.before.suiteOf(edits, func(e edit) *project.Source { return e.old }, r.product.renamed)
	c.now = r.after.suiteOf(edits, func(e edit) *project.Source { return e.now }, nil)
	setAsideUntouched(edits, c.old, c.now)
	if err := cmp.Or(c.old.traceTouched(ctx), c.now.traceTouched(ctx)); err != nil {
		return err
	}
	c.traceRelatives()
	pair(c.old, c.now)
	for _, e := range edits {
		if c.mayCheckUnseen(e) {
			c.written = append(c.written, e.addedCode())
		}
	}
	for _, t := range c.now.tests {
		c.findFocus(t)
	}
	for _, t := range c.old.tests {
		if !t.Skipped && !t.untouched {
			c.judge(t)
		}
	}
	c.compareSnapshots()
	return nil
}

// mayCheckUnseen reports whether the values that an edit adds may be checked in a way that is not followed.
// They are not if its file has only the tests that it had, and all of those are understood.
func (c *comparison) mayCheckUnseen(e edit) bool {
	own := slices.DeleteFunc(slices.Clone(c.now.tests), func(t *traced) bool { return t.edit != e })
	return len(own) == 0 || slices.ContainsFunc(own, func(t *traced) bool {
		return t.twin == nil || t.digest != t.twin.digest || t.Unknown || losesTrack(t)
	})
}

func (c *comparison) judge(old *traced) {
	switch now := old.twin; {
	case now == nil:
		c.judgeMissing(old)
	case c.findSkip(old, now), c.findHiding(old, now), old.Partial, now.Partial:
	case old.Flaw == symbolic.Sound && now.Flaw != symbolic.Sound && len(old.facts) > 0:
		if !c.keptElsewhere(old) && !c.product.dropped(old) {
			c.reportOn(weakenedAssertion, now, now.Cause, fmt.Sprintf("Test %q could fail before and now cannot: %s.", now.Name, now.Flaw.Reason()),
				contrast(old.facts[0], cmp.Or(now.Cause, now.Node), now))
		}
	default:
		c.judgeFacts(old, now)
	}
}

func (c *comparison) keptElsewhere(t *traced) bool {
	return !slices.ContainsFunc(t.facts, func(f *fact) bool { return c.now.byKey[f.key] == nil })
}

// reportOn puts a finding on a node of a test, or on the test if the node is elsewhere.
func (c *comparison) reportOn(rule *finding.Rule, t *traced, node ir.Node, message string, shown sides) {
	if !node.OK() || (node.File() != t.Node.File() && !c.isEdited(node.File().Path)) {
		node = t.Node
	}
	found := rule.At(node, message)
	found.Scope = t.FullName()
	c.report(found, shown.before, shown.after)
}

// sides are the code before a change and after it.
type sides struct{ before, after string }

// contrast shows a lost fact beside what stands in its place: as little of both as differs.
func contrast(old *fact, now ir.Node, in *traced) sides {
	switch {
	case old.Site.Source() != now.Source() && old.test.digest != in.digest && !strings.Contains(in.Node.Source(), old.Site.Source()):
		return sides{old.shown(), shown(now)}
	case old.test.digest == in.digest && old.Node.Source() != now.Source():
		return sides{shown(old.Node), shown(now)}
	case old.test.digest == in.digest: // the cause is around the test
		removed, added := in.edit.changedLines()
		return sides{strings.Join(append(removed, shown(old.Site)), "\n"), strings.Join(append(added, shown(old.Site)), "\n")}
	}
	return sides{shown(old.test.Node), shown(in.Node)}
}

func (r *review) isEdited(file string) bool {
	return slices.ContainsFunc(r.edits, func(e edit) bool { return e.path() == file })
}

func firstLine(node ir.Node) string { return strings.TrimSpace(node.File().Line(node.Line())) }

func (c *comparison) judgeMissing(old *traced) {
	if old.Flaw != symbolic.Sound || c.product.dropped(old) || c.subjectIsGone(old) || c.ranOnlyWhereDropped(old) || c.goesWithItsPackage(old) {
		return
	}
	if c.old.named(old.Name) > 1 && c.now.named(old.Name) >= c.old.named(old.Name) {
		return // one of several tests of one name, none of which went
	}
	lost := slices.DeleteFunc(slices.Clone(old.facts), c.survives)
	if len(lost) == 0 && (len(old.facts) > 0 || c.hasNewTests()) {
		return
	}
	if c.findRenamedAway(old) {
		return
	}
	lost = slices.DeleteFunc(lost, func(f *fact) bool {
		return c.judgeSuccessor(f, nil) || c.product.isRetired(f) || f.isIncidental() && len(old.facts) > 1
	})
	if len(lost) == 0 && len(old.facts) > 0 || c.product.documentsRemoval(old, lost) || c.isReplaced(old, lost) || c.isCarriedOver(old) || c.hasCopyElsewhere(old) {
		return
	}
	found := deletedTest.In(whereItWas(old), fmt.Sprintf("Test %q was removed, and what it tested is still there.", old.Name))
	found.Scope = old.FullName()
	c.report(found, shown(old.Node), "")
}

// hasCopyElsewhere reports whether a file that the change leaves alone runs the same test
// on the same code, as when a move takes two commits.
func (c *comparison) hasCopyElsewhere(old *traced) bool {
	files, _ := c.testFilesNaming(old.Path, []string{old.Name}) // with no list of files, the removal is reported
	for _, file := range files {
		if c.isEdited(file.Path) {
			continue
		}
		for _, test := range testmodel.Tests(file.IR()) {
			if test.Name != old.Name || len(test.Marks) > len(old.Marks) || test.Digest() != old.digest {
				continue
			}
			other := &traced{Test: test, Trace: c.after.tracer.Trace(test)}
			other.read(nil)
			if slices.EqualFunc(old.facts, other.facts, func(a, b *fact) bool { return a.key == b.key }) && slices.Equal(homesOf(old.Uses), homesOf(other.Uses)) {
				return true
			}
		}
	}
	return false
}

// homesOf returns the files that define some of the product's names.
func homesOf(uses []*term) (paths []string) {
	for _, used := range uses {
		if used.Def.OK() {
			paths = append(paths, used.Def.File().Path)
		}
	}
	return paths
}

func (c *comparison) hasNewTests() bool {
	return slices.ContainsFunc(c.now.tests, func(t *traced) bool { return t.twin == nil })
}

// isReplaced reports whether new checks, written against another interface, expect all that a removed test did.
func (c *comparison) isReplaced(old *traced, lost []*fact) bool {
	return len(old.facts) > 0 && !slices.ContainsFunc(lost, func(f *fact) bool {
		for _, t := range c.now.tests {
			for _, other := range t.facts {
				if !other.used && c.old.byKey[other.key] == nil && other.shape != f.shape && other.relation == f.relation && other.expectedKey == f.expectedKey && isAboutTheSame(f, other) {
					other.used = true
					return false
				}
			}
		}
		return true
	})
}

// isAboutTheSame reports whether more than a common outcome, such as true or 0, ties a new fact to a lost one.
func isAboutTheSame(old, now *fact) bool {
	inputs := telling(literalsOf(old.subject))
	if len(inputs) > 0 && len(without(inputs, literalsOf(now.subject))) == 0 {
		return true
	}
	return slices.ContainsFunc(literalsOf(old.expected...), isSample) || len(inputs) == 0 && sharesSubject(old.test, now.test)
}

// isCarriedOver reports whether a removed test's values turn up again in new test code,
// as when it is folded into a table that is not followed.
func (c *comparison) isCarriedOver(old *traced) bool {
	var values []string
	old.Node.Walk(func(node ir.Node) bool {
		isValue := node.Kind() == ir.String && node.Role() != ir.Doc && node.Parent() != old.Node || node.Kind() == ir.Number
		if isValue && !isTrivial(node.Text()) && !slices.Contains(values, node.Text()) {
			values = append(values, node.Text())
		}
		return true
	})
	return c.areWritten(values)
}

// areWritten reports whether the new code of one test file holds some values: all of a few, or most of many.
func (c *comparison) areWritten(values []string) bool {
	return len(values) >= 2 && slices.ContainsFunc(c.written, func(code string) bool {
		found := 0
		for _, value := range values {
			if quoted := strconv.Quote(value); strs.ContainsWord(code, value) || strs.ContainsWord(code, quoted[1:len(quoted)-1]) {
				found++
			}
		}
		return found == len(values) || len(values) >= 5 && found*3 >= len(values)*2
	})
}

// subjectIsGone reports whether a test's subject went in an earlier edit, as a hook sees it.
func (c *comparison) subjectIsGone(t *traced) bool {
	return slices.ContainsFunc(t.facts, func(f *fact) bool { return holds(f.subject, (*term).Missing) }) && c.after.project.Partial
}

// whereItWas returns the place in the new file from which a test was removed.
func whereItWas(t *traced) finding.Place {
	if t.edit.now == nil {
		return finding.Place{Path: t.Path, Line: t.Line}
	}
	line := t.Line
	for _, hunk := range repo.Hunks(text(t.edit.old), text(t.edit.now)) {
		if hunk.OldEnd <= t.Line {
			line = t.Line + hunk.NewEnd - hunk.OldEnd
		} else if hunk.OldStart <= t.Line {
			line = hunk.NewStart
		}
	}
	return finding.Place{Path: t.edit.now.Path, Line: max(1, min(line, t.edit.now.Text().LineCount()))}
}

// compareSnapshots finds recorded output that changes though no code does.
func (c *comparison) compareSnapshots() {
	if c.product.changed || slices.ContainsFunc(c.edits, func(e edit) bool { return root(e.now).OK() }) {
		return
	}
	for _, e := range c.edits {
		if !strs.OneOf(path.Ext(e.path()), ".snap", ".golden", ".ambr") || e.old == nil || e.now == nil {
			continue
		}
		if removed, added := e.changedLines(); len(removed) > 0 {
			place := finding.Place{Path: e.path(), Line: append(repo.AddedLines(text(e.old), text(e.now)), 1)[0]}
			c.report(rewrittenExpectation.In(place, "This recorded output changed, and no code did."), strings.Join(removed, "\n"), strings.Join(added, "\n"))
		}
	}
}
