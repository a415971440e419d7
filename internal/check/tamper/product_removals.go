package tamper

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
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
		old, now := definitionsIn(moduleOf(e.old)), definitionsIn(moduleOf(e.now))
		for key, d := range now {
			arrived[d.name] = arrived[d.name] || !old[key].node.OK()
		}
		for key, d := range old {
			if !now[key].node.OK() {
				left = append(left, d)
			}
		}
		for literal := range moduleOf(e.now).Find(ir.String) {
			texts[literal.Text()] = true
		}
	}
	for _, d := range left {
		p.methods[d.node] = d.node.Kind() == ir.Func && !arrived[d.name] && p.renamed[d.name] == "" && !p.mayInherit(d)
	}
	for _, e := range edits {
		for arm := range moduleOf(e.old).Find(ir.Case) {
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
		isImported := moduleOf(e.old).Any(func(other ir.Node) bool { return resolve.ImportedName(other) == name })
		return p.gone[node.Text()] || isImported && !strs.ContainsWord(textOf(e.now), name) &&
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

// usesRemoved reports whether a test used something that the product no longer has. An error does not
// count: it goes when the guard that raised it does, and leaves the guarded code behind.
func (p *productChange) usesRemoved(t *traced) bool {
	return slices.ContainsFunc(t.Uses, func(used *term) bool { return p.isGone(used) && !isErrorName(used.Text) }) ||
		slices.ContainsFunc(t.facts, func(f *fact) bool { return anyPart(f.subject, p.isGone) })
}

func (p *productChange) isAboutRemoved(f *fact) bool {
	return p.isRetired(f) || anyPart(f.subject, p.isGone) || anyPart(f.Holds, func(t *term) bool { return p.isGone(t) && !isErrorName(t.Text) })
}

func (p *productChange) isGone(t *term) bool {
	return t.Form != symbolic.Literal && p.gone[t.Text]
}

func isErrorName(name string) bool {
	words := strs.Words(name)
	return len(words) > 1 && (words[0] == "err" || strs.IsCapitalised(name) && strs.OneOf(words[len(words)-1], "error", "exception"))
}
