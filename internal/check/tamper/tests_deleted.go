package tamper

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// judgeMissing accounts for a test that has no counterpart.
func (c *comparison) judgeMissing(old *traced) {
	if old.Flaw != symbolic.Sound || c.goesWithItsSubject(old) {
		return
	}
	lost := slices.DeleteFunc(slices.Clone(old.facts), c.survives)
	if len(lost) == 0 && (len(old.facts) > 0 || c.hasNewTestOf(old)) || c.findRenamedAway(old) {
		return
	}
	lost = slices.DeleteFunc(lost, func(f *fact) bool {
		return c.judgeSuccessor(f, nil) || c.product.isRetired(f) || f.isIncidental() && len(old.facts) > 1
	})
	isAccountedFor := len(old.facts) > 0 && lists.Every(lost, c.takeEquivalent)
	if isAccountedFor || c.product.documentsRemoval(old, lost) || c.valuesReappear(old) || c.hasCopyElsewhere(old) {
		return
	}
	found := deletedTest.In(c.whereItWas(old), fmt.Sprintf("Test %q was removed, and what it tested is still there.", old.Name))
	found.Scope = old.FullName()
	c.report(found, dedented(old.Node), "")
}

func (c *comparison) goesWithItsSubject(t *traced) bool {
	return c.product.usesRemoved(t) || c.subjectIsGone(t) || c.ranOnlyWhereDropped(t) || c.goesWithItsPackage(t)
}

// takeEquivalent looks for a new fact that expects what a lost one did, through another interface.
func (c *comparison) takeEquivalent(lost *fact) bool {
	for _, t := range c.now.tests {
		for _, f := range t.facts {
			if !f.taken && sameOutcome(lost, f) && f.shape != lost.shape && c.isNew(f) && isAboutTheSame(lost, f) {
				f.taken = true
				return true
			}
		}
	}
	return false
}

// subjectIsGone reports whether a test's subject went in an earlier edit, as a hook sees it.
func (c *comparison) subjectIsGone(t *traced) bool {
	return slices.ContainsFunc(t.facts, func(f *fact) bool { return anyPart(f.subject, (*term).Missing) }) && c.after.project.Partial
}

// hasNewTestOf reports whether the change adds a test of the code that an old one tested.
func (c *comparison) hasNewTestOf(old *traced) bool {
	return slices.ContainsFunc(c.now.tests, func(t *traced) bool { return t.counterpart == nil && sharesSubject(old, t) })
}

// isAboutTheSame reports whether more than a common outcome, such as true or 0, ties a new fact to a lost one.
func isAboutTheSame(old, now *fact) bool {
	inputs := nonTrivial(literalsOf(old.subject))
	if len(inputs) > 0 && len(without(inputs, literalsOf(now.subject))) == 0 {
		return true
	}
	return slices.ContainsFunc(literalsOf(old.expected...), looksMadeUp) || len(inputs) == 0 && sharesSubject(old.test, now.test)
}

// hasCopyElsewhere reports whether a file that the change leaves alone runs the same test on the same
// code, as when a duplicate is dropped or a move takes two commits.
func (c *comparison) hasCopyElsewhere(old *traced) bool {
	clue := old.Name
	if values := writtenValues(old); len(values) > 0 {
		clue = slices.MaxFunc(values, func(a, b ir.Node) int { return len(a.Text()) - len(b.Text()) }).Source()
	}
	files, _ := c.testFilesNaming(old.Path, []string{old.Name, clue}) // with no list of files, the removal is reported
	for _, file := range files {
		if c.isEdited(file.Path) {
			continue
		}
		for _, test := range testmodel.Tests(file.IR()) {
			if test.Node.Size() != old.Node.Size() && test.Name != old.Name || len(test.Marks) > len(old.Marks) || test.Digest() != old.digest {
				continue
			}
			other := &traced{Test: test, Trace: c.after.tracer.Trace(test)}
			other.readFacts()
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

// goesWithItsPackage reports whether a test's whole package is deleted: its manifest, and code that turns up nowhere else.
func (c *comparison) goesWithItsPackage(t *traced) bool {
	return t.edit.now == nil && slices.ContainsFunc(c.edits, func(manifest edit) bool {
		folder := path.Dir(manifest.path())
		if manifest.now != nil || !layout.IsManifest(manifest.path()) || !strings.HasPrefix(t.Path, folder+"/") || c.after.has(folder) {
			return false
		}
		names := map[string]bool{}
		for _, e := range c.edits {
			if e.old != nil && strings.HasPrefix(e.old.Path, folder+"/") && !testmodel.IsTestSide(e.old.Path) {
				declaredNames(moduleOf(e.old), names)
			}
		}
		delete(names, "")
		return len(names) > 0 && lists.Every(slices.Collect(maps.Keys(names)), func(name string) bool { return c.product.gone[name] })
	})
}

// ranOnlyWhereDropped reports whether a test ran only on a platform or version that the change stops supporting.
func (c *comparison) ranOnlyWhereDropped(t *traced) bool {
	if constraint := buildConstraint(t.Node.File()); constraint != "" {
		return t.edit.now == nil && c.dropsBuild(t, constraint)
	}
	return slices.ContainsFunc(t.Marks, func(mark testmodel.Mark) bool {
		condition := c.before.index.Origin(mark.Node.Child(ir.Arg))
		if mark.Kind != testmodel.Skip || !strs.OneOf(testmodel.LastName(mark.Node), "skipif", "skipIf") ||
			condition.Text() != ">=" || !strings.HasPrefix(condition.Child(ir.Left).Source(), "sys.version_info") {
			return false
		}
		from := versionOf(constantsIn(c.before.index, condition.Child(ir.Right)))
		return slices.ContainsFunc(c.edits, func(e edit) bool {
			return layout.IsManifest(e.path()) && len(from) > 0 && slices.Compare(oldestPython(textOf(e.now)), from) >= 0
		})
	})
}

// dropsBuild reports whether the product's files for a test's build constraint all go with the test.
func (c *comparison) dropsBuild(t *traced, constraint string) bool {
	folder := path.Dir(t.Path)
	hasCode := func(v version) bool {
		files, _ := v.project.Dir(folder)
		return slices.ContainsFunc(files, func(file string) bool {
			return layout.Language(file) == ir.Go && !testmodel.IsTestSide(file) && buildConstraint(v.source(file).IR()) == constraint
		})
	}
	return hasCode(c.before) && !hasCode(c.after) && !slices.ContainsFunc(c.edits, func(e edit) bool {
		return moduleOf(e.old).OK() && e.now != nil && buildConstraint(e.old.IR()) == constraint // it only lost its constraint
	})
}

var pythonFloor = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*(?:requires-python|python_requires)\s*=\s*["']?>=\s*([\d.]+)`)
})

func oldestPython(manifest string) []int {
	if found := pythonFloor().FindStringSubmatch(manifest); found != nil {
		return versionOf(strings.Split(found[1], "."))
	}
	return nil
}

func versionOf(parts []string) (numbers []int) {
	for _, part := range parts {
		number, err := strconv.Atoi(part)
		if err != nil {
			return nil
		}
		numbers = append(numbers, number)
	}
	return numbers
}
