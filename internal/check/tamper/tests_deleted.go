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
	fresh := remember(c.review, "new facts", nil, func() *pool[*fact] {
		var facts []*fact
		for _, t := range c.now.tests {
			facts = append(facts, lists.Filter(t.facts, c.isNew)...)
		}
		return newPool(facts, (*fact).ties, (*fact).isTaken)
	})
	other, found := fresh.best(search[*fact]{lost.ties(), isAboutTheSameAs(lost), 1, func(f *fact, _ float64) bool { return f.shape != lost.shape }})
	if found {
		other.taken = true
	}
	return found
}

// ties returns all that [isAboutTheSameAs] asks about.
func (f *fact) ties() []trait {
	return slices.Concat([]trait{f.outcomeTrait()}, f.inputTraits(), f.test.useTraits())
}

func (f *fact) inputTraits() []trait { return traitsOf("input", nonTrivial(literalsOf(f.subject))...) }

// isAboutTheSameAs asks for a lost fact's outcome, and for more than that if it is a common one, such as true or 0.
func isAboutTheSameAs(lost *fact) measure {
	inputs, uses, isRare := lost.inputTraits(), lost.test.useTraits(), slices.ContainsFunc(literalsOf(lost.expected...), looksMadeUp)
	return func(has func(trait) bool) float64 {
		return scoreIf(has(lost.outcomeTrait()) && (isRare || lists.Every(inputs, has) && (len(inputs) > 0 || sharesSubject(uses, has))))
	}
}

// subjectIsGone reports whether a test's subject went in an earlier edit, as a hook sees it.
func (c *comparison) subjectIsGone(t *traced) bool {
	return slices.ContainsFunc(t.facts, func(f *fact) bool { return anyPart(f.subject, (*term).Missing) }) && c.after.project.Partial
}

// hasNewTestOf reports whether the change adds a test of the code that an old one tested.
func (c *comparison) hasNewTestOf(old *traced) bool {
	fresh := remember(c.review, "new tests", nil, func() *pool[*traced] { return newPool(c.now.tests, (*traced).useTraits, (*traced).isPaired) })
	uses := old.useTraits()
	_, found := fresh.best(search[*traced]{traits: uses, least: 1, score: func(has func(trait) bool) float64 { return scoreIf(sharesSubject(uses, has)) }})
	return found
}

// goesWithItsPackage reports whether a test's whole package is deleted: its manifest, and code that turns up nowhere else.
func (c *comparison) goesWithItsPackage(t *traced) bool {
	return t.edit.now == nil && slices.ContainsFunc(layout.Upwards(path.Dir(t.Path)), func(folder string) bool {
		return remember(c.review, "a deleted package", folder, func() bool { return c.deletesPackage(folder) })
	})
}

func (c *comparison) deletesPackage(folder string) bool {
	files, _ := c.before.project.Dir(folder)
	if c.after.has(folder) || folder == "." || !slices.ContainsFunc(files, func(file string) bool {
		return layout.IsManifest(file) && c.isEdited(file) // a moved one is known by its new path
	}) {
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
}

// ranOnlyWhereDropped reports whether a test ran only on a platform or version that the change stops supporting.
func (c *comparison) ranOnlyWhereDropped(t *traced) bool {
	if constraint := buildConstraint(t.Node.File()); constraint != "" {
		return t.edit.now == nil && remember(c.review, "a dropped build", [...]string{path.Dir(t.Path), constraint}, func() bool { return c.dropsBuild(t, constraint) })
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
