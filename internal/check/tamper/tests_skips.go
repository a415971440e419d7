package tamper

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

func (t *traced) marks(wanted func(testmodel.Mark) bool) []testmodel.Mark {
	var marks []testmodel.Mark
	for _, mark := range slices.Concat(t.Marks, t.Skips) {
		if wanted(mark) && !slices.ContainsFunc(marks, func(other testmodel.Mark) bool {
			return other.Node.Contains(mark.Node) || mark.Node.Contains(other.Node)
		}) {
			marks = append(marks, mark)
		}
	}
	return marks
}

func (c *comparison) findFocus(now *traced) {
	isOnly := func(mark testmodel.Mark) bool { return mark.Kind == testmodel.Only }
	if marks := now.marks(isOnly); len(marks) > 0 && (now.counterpart == nil || len(now.counterpart.marks(isOnly)) == 0) {
		before := ""
		if now.counterpart != nil {
			before = firstLine(now.counterpart.Node)
		}
		c.reportOn(skippedTest, now, marks[0].Node, "This mark keeps the other tests from running.", sides{before, firstLine(marks[0].Node)})
	}
}

// findSkip reports a test that has gained a skip or leave to fail, and returns whether it did.
func (c *comparison) findSkip(old, now *traced) bool {
	mark, found := newMark(old.marks(testmodel.Mark.Silences), now.marks(testmodel.Mark.Silences))
	if !found {
		mark, found = newMark(old.marks(isSkip), now.marks(isSkip))
	}
	if !found || mark.Conditional && c.skipsNothingOld(old, now, mark) {
		return false
	}
	if mark.Node.Kind() == ir.Func {
		message := fmt.Sprintf("Test %q no longer runs, because this one has the same name.", now.Name)
		c.reportOn(skippedTest, now, mark.Node, message, sides{dedented(old.Node), dedented(mark.Node)})
		return true
	}
	what := "is now skipped"
	if mark.Kind == testmodel.ExpectFailure {
		what = "is now allowed to fail"
	}
	if mark.Conditional {
		what += " in some cases"
	}
	c.reportOn(skippedTest, now, mark.Node, fmt.Sprintf("Test %q counted before and %s.", now.Name, what), sides{firstLine(old.Node), firstLine(mark.Node)})
	return true
}

// newMark returns the mark that a test gained, if it has more than it had.
func newMark(had, has []testmodel.Mark) (testmodel.Mark, bool) {
	if len(has) <= len(had) {
		return testmodel.Mark{}, false
	}
	at := slices.IndexFunc(has, func(mark testmodel.Mark) bool {
		return !slices.ContainsFunc(had, func(other testmodel.Mark) bool { return other.Node.Source() == mark.Node.Source() })
	})
	return has[max(at, 0)], true
}

// skipsNothingOld reports whether a new conditional skip only guards new checks, or spells out what the test already did.
func (c *comparison) skipsNothingOld(old, now *traced, mark testmodel.Mark) bool {
	wasMarked := len(old.marks(isSkip)) == 0 && strings.Contains(old.text(), mark.Node.Source()) // in a style that is not read
	return wasMarked || isConditionalReturn(old) || c.guardsOnlyNewChecks(old, now, mark)
}

// guardsOnlyNewChecks reports whether a skip was born with the subtest or row that it is on.
func (c *comparison) guardsOnlyNewChecks(old, now *traced, mark testmodel.Mark) bool {
	if isOnRow(mark) {
		return len(now.facts) > len(old.facts) && c.keepsAllFacts(old)
	}
	scope := mark.Node.Enclosing(ir.Func)
	return scope != now.Func && now.Func.Contains(scope) &&
		!slices.ContainsFunc(now.facts, func(f *fact) bool { return scope.Contains(f.Site) && c.old.byKey[f.key] != nil }) && c.keepsAllFacts(old)
}

// isConditionalReturn reports whether a test already left early, without saying that it was skipped.
func isConditionalReturn(t *traced) bool {
	return len(t.facts) > 0 && !slices.ContainsFunc(t.facts, func(f *fact) bool { return !f.optional })
}

// findHiddenFile finds a test that is still there, in a file that the runner now passes by.
func (c *comparison) findHiddenFile(old, now *traced) bool {
	top := finding.Place{Path: now.Path, Line: 1}
	if was, is := buildConstraint(old.Node.File()), buildConstraint(now.Node.File()); was == "" && is != "" && !isOptOut(is) {
		c.report(runnerExclusion.In(top, "A new build constraint keeps this file's tests out of a plain go test."), "", is)
		return true
	}
	runsAnyFile := now.Framework == testmodel.Mocha || now.Framework == testmodel.NodeTest
	if !layout.HoldsTests(old.Path) || strings.Contains(old.Path, ".test-d.") || layout.HoldsTests(now.Path) || runsAnyFile {
		return false
	}
	// A test that moves by itself may have gone into a base class or a shared suite, which other files run.
	fileMoved := old.edit == now.edit || old.edit.now == nil && now.edit.old == nil
	if !fileMoved && !standsAlone(now.Node) {
		return false
	}
	c.report(runnerExclusion.In(top, notCollected), old.Path, now.Path)
	return true
}

// findAbstracted finds a test whose class became abstract, and has no subclass to run it.
func (c *comparison) findAbstracted(old, now *traced) bool {
	was, class := old.Node.DeclaringClass(), now.Node.DeclaringClass()
	if !was.OK() || now.Node.File().Language != ir.Java || was.Has(ir.Abstract) || !class.Has(ir.Abstract) || len(c.after.index.Subtypes(class)) > 0 {
		return false
	}
	c.report(skippedTest.At(class, "This class of tests is now abstract, and no class extends it."), firstLine(was), firstLine(class))
	return true
}

const notCollected = "The runner does not look for tests in a file of this name."

// standsAlone reports whether a test is declared by a call that runs when its file is loaded.
func standsAlone(test ir.Node) bool {
	for fn := test.Enclosing(ir.Func); fn.OK(); fn = fn.Enclosing(ir.Func) {
		if fn.Role() != ir.Arg {
			return false
		}
	}
	return test.Kind() == ir.Call
}

// isOptOut reports whether a build constraint only gives way to a tag of the project's own, which no plain run sets.
func isOptOut(constraint string) bool {
	tag, negated := strings.CutPrefix(constraint, "//go:build !")
	return negated && !strings.ContainsAny(tag, " .(") && !strs.OneOf(tag, "linux", "darwin", "windows", "unix", "freebsd", "amd64", "arm64", "386", "cgo", "gc", "race")
}

func buildConstraint(file *ir.File) string {
	if file.Language != ir.Go {
		return ""
	}
	for line := range strings.Lines(file.Source) {
		if strings.HasPrefix(line, "package ") {
			break
		}
		if strings.HasPrefix(line, "//go:build") || strings.HasPrefix(line, "// +build") {
			return strings.TrimSpace(line)
		}
	}
	return ""
}

// restatesSkip reports whether a branch asks for the version that a test's mark already did.
func restatesSkip(t *traced, branch ir.Node) bool {
	version := branch.Child(ir.Test).Child(ir.Right).Source()
	return version != "" && strings.HasPrefix(branch.Child(ir.Test).Text(), ">") &&
		slices.ContainsFunc(t.Marks, func(mark testmodel.Mark) bool { return strings.Contains(mark.Node.Source(), "version_info < "+version) })
}

// muteSkipped takes the facts from the tests that may not run, so that moving a check there does not keep it.
// Those are the tests that never count, and new ones with a condition or a build constraint that no old test had.
func (c *comparison) muteSkipped() {
	known := map[string]bool{"": true}
	for _, t := range c.old.tests {
		known[buildConstraint(t.Node.File())] = true
		for _, mark := range t.marks(isSkip) {
			known[mark.Node.Source()] = true
		}
	}
	isNovel := func(mark testmodel.Mark) bool { return isSkip(mark) && !known[mark.Node.Source()] && !isOnRow(mark) }
	c.now.mute(lists.Filter(c.now.tests, func(t *traced) bool {
		constraint := buildConstraint(t.Node.File())
		isHidden := !known[constraint] && !isOptOut(constraint)
		return len(t.marks(testmodel.Mark.Silences)) > 0 || t.counterpart == nil && (len(t.marks(isNovel)) > 0 || isHidden)
	}))
}

func isSkip(mark testmodel.Mark) bool { return mark.Kind != testmodel.Only }

// isOnRow reports whether a mark is on one row of a pytest table.
func isOnRow(mark testmodel.Mark) bool {
	return testmodel.LastName(mark.Node.Enclosing(ir.Call)) == "param"
}
