package tamper

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// A test that is gone from its place may be elsewhere: hidden from the runner, or in a file that did not change.

// findRenamedAway finds the body of a missing test under a name, of file or function, that no runner looks for.
func (c *comparison) findRenamedAway(old *traced) bool {
	hiding := remember(c.review, "hiding", old.edit, func() *project.Source { return c.fileHiding(old.edit) })
	var fn ir.Node
	if body := old.Func.Child(ir.Body); body.OK() {
		fn = c.idleFunctions(body.Size())[testmodel.Digest(body, "")]
	}
	switch {
	case hiding != nil && (!fn.OK() || c.order[hiding.Path] <= c.order[fn.File().Path]):
		c.report(runnerExclusion.In(finding.Place{Path: hiding.Path, Line: 1}, notCollected), old.Path, hiding.Path)
	case fn.OK():
		c.report(runnerExclusion.At(fn, fmt.Sprintf("Test %q is still here, but the runner no longer finds it.", old.Name)), heading(old.Node), heading(fn))
	}
	return hiding != nil || fn.OK()
}

// fileHiding returns the file that holds an edit's tests under a name that no runner looks for, or nil.
func (c *comparison) fileHiding(e edit) *project.Source {
	if e.now != nil && e.now.Path != e.old.Path && !layout.HoldsTests(e.now.Path) {
		return e.now
	}
	if e.now != nil {
		return nil
	}
	for _, added := range remember(c.review, "added texts", nil, func() []edit {
		return lists.Filter(c.edits, func(e edit) bool { return e.old == nil && !moduleOf(e.now).OK() })
	}) {
		if missingLines(textOf(e.old), textOf(added.now)) == nil {
			return added.now
		}
	}
	return nil
}

// idleFunctions returns, by its body's digest, the first of the change's functions of a size that no test uses.
func (c *comparison) idleFunctions(size int) map[string]ir.Node {
	return remember(c.review, "idle functions", size, func() map[string]ir.Node {
		byDigest := map[string]ir.Node{}
		for _, fn := range remember(c.review, "idle functions", nil, c.idleFunctionsBySize)[size] {
			digest := testmodel.Digest(fn.Child(ir.Body), "")
			byDigest[digest] = cmp.Or(byDigest[digest], fn)
		}
		return byDigest
	})
}

func (c *comparison) idleFunctionsBySize() map[int][]ir.Node {
	isTest, checks := map[ir.Node]bool{}, map[ir.Node]bool{}
	for _, t := range c.now.tests {
		isTest[t.Node] = true
		for _, check := range t.Checks {
			for node := check.Node; node.OK() && !checks[node]; node = node.Parent() {
				checks[node] = true
			}
		}
	}
	bySize := map[int][]ir.Node{}
	for _, e := range c.edits {
		moduleOf(e.now).Walk(func(node ir.Node) bool {
			if size := node.Child(ir.Body).Size(); node.Kind() == ir.Func && !checks[node] && !isTest[node] {
				bySize[size] = append(bySize[size], node)
			}
			return !isTest[node]
		})
	}
	return bySize
}

// hasCopyElsewhere reports whether a file that the change leaves alone runs the same test on the same
// code, as when a duplicate is dropped or a move takes two commits.
func (c *comparison) hasCopyElsewhere(old *traced) bool {
	clue := old.Name
	if values := writtenValues(old); len(values) > 0 {
		clue = slices.MaxFunc(values, func(a, b ir.Node) int { return len(a.Text()) - len(b.Text()) }).Source()
	}
	return slices.ContainsFunc(c.unchangedCopies(old, clue), func(test testmodel.Test) bool {
		if test.Node.Size() != old.Node.Size() && test.Name != old.Name || len(test.Marks) > len(old.Marks) {
			return false
		}
		other := remember(c.review, "copy", test.Node, func() *traced {
			t := &traced{Test: test, Trace: c.after.tracer.Trace(test)}
			t.readFacts()
			return t
		})
		return slices.EqualFunc(old.facts, other.facts, func(a, b *fact) bool { return a.key == b.key }) && slices.Equal(homesOf(old.Uses), homesOf(other.Uses))
	})
}

// maxSearches is how often the text of all tests is searched, before it costs less to parse them all.
const maxSearches = 200

// unchangedCopies returns the tests with another's digest, in the unchanged files that spell its name or a clue.
func (c *comparison) unchangedCopies(old *traced, clue string) (copies []testmodel.Test) {
	files, _ := c.testFilesNear(old.Path) // with no list of files, the removal is reported
	if c.searches++; c.searches > maxSearches && !c.after.project.Partial {
		files = remember(c.review, "files by digest", layout.Language(old.Path), func() map[string][]*project.Source {
			byDigest := map[string][]*project.Source{}
			for _, file := range files {
				for digest := range c.unchangedTestsIn(file) {
					byDigest[digest] = append(byDigest[digest], file)
				}
			}
			return byDigest
		})[old.digest]
	}
	for _, file := range files {
		if !c.isEdited(file.Path) && strs.Contains(textOf(file), old.Name, clue) {
			copies = append(copies, c.unchangedTestsIn(file)[old.digest]...)
		}
	}
	return copies
}

// unchangedTestsIn returns a file's tests by their digests, unless the change edits it.
func (c *comparison) unchangedTestsIn(file *project.Source) map[string][]testmodel.Test {
	if c.isEdited(file.Path) {
		return nil
	}
	return remember(c.review, "tests", file, func() map[string][]testmodel.Test {
		return lists.GroupBy(testmodel.Tests(file.IR()), testmodel.Test.Digest)
	})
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
