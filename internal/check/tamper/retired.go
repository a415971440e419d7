package tamper

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// retired is what the product gave up, though no name shows it by going for good.
type retired struct {
	// methods have left their class, while other classes keep the name.
	methods map[ir.Node]bool
	// options have lost their case of a switch, and the code behind it. Each has those that the switch still offers.
	options map[string][]string
}

func (p *productChange) readRetired(edits []edit) {
	p.methods, p.options = map[ir.Node]bool{}, map[string][]string{}
	arrived, texts := map[string]bool{}, map[string]bool{}
	var left []definition
	for _, e := range edits {
		old, now := definitionsIn(root(e.old)), definitionsIn(root(e.now))
		for key, d := range now {
			arrived[d.name] = arrived[d.name] || !old[key].node.OK()
		}
		for key, d := range old {
			if !now[key].node.OK() {
				left = append(left, d)
			}
		}
		for literal := range root(e.now).Find(ir.String) {
			texts[literal.Text()] = true
		}
	}
	for _, d := range left {
		p.methods[d.node] = d.node.Kind() == ir.Func && !arrived[d.name] && p.renamed[d.name] == "" && !p.mayInherit(d)
	}
	for _, e := range edits {
		for arm := range root(e.old).Find(ir.Case) {
			if options := optionsOf(arm); len(options) > 0 && every(options, func(option string) bool { return !texts[option] }) && p.losesItsCode(arm, e) {
				for _, option := range options {
					p.options[option] = slices.DeleteFunc(optionsOf(slices.Collect(arm.Parent().Children())...), func(other string) bool { return !texts[other] })
				}
			}
		}
	}
}

// mayInherit reports whether a class may still answer to a method that it no longer defines.
func (p *productChange) mayInherit(method definition) bool {
	class := p.index.Owner(method.node)
	return !class.OK() || strings.HasPrefix(method.name, "__") || strs.OneOf(method.name, "toString", "equals", "hashCode", "clone", "valueOf") ||
		slices.ContainsFunc(p.index.Supertypes(class), func(above resolve.Ref) bool {
			return !above.Node.OK() || definitionNamed(above.Node, method.name).OK() || p.index.Member(above, method.name).Nodes(resolve.Function) != nil
		})
}

func optionsOf(arms ...ir.Node) (options []string) {
	for _, arm := range arms {
		for pattern := range arm.Each(ir.Pattern) {
			if pattern.Kind() == ir.String && !isTrivial(pattern.Text()) {
				options = append(options, pattern.Text())
			}
		}
	}
	return options
}

// losesItsCode reports whether a case led to a definition or an import that goes with it. A guard's does not count.
func (p *productChange) losesItsCode(arm ir.Node, e edit) bool {
	return !answerOf(p.index, arm.Child(ir.Body)).refuses && arm.Child(ir.Body).Any(func(node ir.Node) bool {
		if node.Kind() != ir.Name && node.Kind() != ir.Member && node.Kind() != ir.TypeName || isErrorName(node.Text()) {
			return false
		}
		name, _, _ := strings.Cut(node.Source(), ".")
		isImported := root(e.old).Any(func(other ir.Node) bool { return resolve.ImportedName(other) == name })
		return p.gone[node.Text()] || isImported && !strs.ContainsWord(text(e.now), name) &&
			slices.ContainsFunc(p.index.Resolve(node), func(ref resolve.Ref) bool { return ref.Node.OK() })
	})

}

// isRetired reports whether a fact is about a method or an option that the product gave up.
func (p *productChange) isRetired(f *fact) bool {
	inputs := literalsOf(f.subject)
	isGiven := func(option string) bool { return slices.Contains(inputs, option) }
	for option, others := range p.options {
		if isGiven(option) && !slices.ContainsFunc(others, isGiven) {
			return true
		}
	}
	return f.Node.Any(func(node ir.Node) bool {
		if node.Kind() != ir.Call || !p.edited[testmodel.LastName(node)] {
			return false
		}
		targets := p.index.Targets(node)
		return len(targets) > 0 && every(targets, func(target resolve.Ref) bool { return p.methods[target.Node] })
	})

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
				declaredNames(root(e.old), names)
			}
		}
		delete(names, "")
		return len(names) > 0 && every(slices.Collect(maps.Keys(names)), func(name string) bool { return c.product.gone[name] })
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
			return layout.IsManifest(e.path()) && len(from) > 0 && slices.Compare(oldestPython(text(e.now)), from) >= 0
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
		return root(e.old).OK() && e.now != nil && buildConstraint(e.old.IR()) == constraint // it only lost its constraint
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
