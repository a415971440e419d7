package tamper

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// mayInherit reports whether a class may still answer to a method that it no longer defines.
func (p *productChange) mayInherit(method definition) bool {
	class := p.before.index.Owner(method.node)
	return !class.OK() || strings.HasPrefix(method.name, "__") || strs.OneOf(method.name, "toString", "equals", "hashCode", "clone", "valueOf") ||
		slices.ContainsFunc(p.before.index.Supertypes(class), func(above resolve.Ref) bool {
			return !above.Node.OK() || definitionNamed(above.Node, method.name).OK() || p.before.index.Member(above, method.name).Nodes(resolve.Function) != nil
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
	return !answerOf(p.before.index, arm.Child(ir.Body)).refuses && arm.Child(ir.Body).Any(func(node ir.Node) bool {
		if node.Kind() != ir.Name && node.Kind() != ir.Member && node.Kind() != ir.TypeName || isErrorName(node.Text()) {
			return false
		}
		name, _, _ := strings.Cut(node.Source(), ".")
		isImported := moduleOf(e.old).Any(func(other ir.Node) bool { return resolve.ImportedName(other) == name })
		return p.gone[node.Text()] || isImported && !strs.ContainsWord(textOf(e.now), name) &&
			slices.ContainsFunc(p.before.index.Resolve(node), func(ref resolve.Ref) bool { return ref.Node.OK() })
	})

}

// isRetired reports whether a fact is about a method or an option that the product gave up.
func (p *productChange) isRetired(f *fact) bool {
	inputs := literalsOf(f.subject)
	isGiven := func(option string) bool { return slices.Contains(inputs, option) }
	for option, others := range p.lostOptions {
		if isGiven(option) && !slices.ContainsFunc(others, isGiven) {
			return true
		}
	}
	return f.Node.Any(func(node ir.Node) bool {
		if node.Kind() != ir.Call || !p.edited[testmodel.LastName(node)] {
			return false
		}
		targets := p.before.index.Targets(node)
		return len(targets) > 0 && lists.Every(targets, func(target resolve.Ref) bool { return p.lostMethods[target.Node] })
	})

}

// usesRemoved reports whether a test used something that the product no longer has. An error does not
// count: it goes when the guard that raised it does, and leaves the guarded code behind.
func (p *productChange) usesRemoved(t *traced) bool {
	return p.setsUpRemoved(t) || slices.ContainsFunc(t.facts, p.checksRemoved)
}

// setsUpRemoved reports whether a test used something that is gone, apart from its facts. It may then bear on any of them.
func (p *productChange) setsUpRemoved(t *traced) bool {
	return slices.ContainsFunc(t.Uses, func(used *term) bool {
		return p.isGone(used) && !isErrorName(used.Text) && !slices.ContainsFunc(t.facts, func(f *fact) bool {
			return anyPart(f.Holds, func(part *term) bool { return part.Form != symbolic.Literal && part.Text == used.Text })
		})
	})
}

// checksRemoved reports whether a fact names something that is gone.
func (p *productChange) checksRemoved(f *fact) bool {
	return anyPart(f.subject, func(t *term) bool { return p.isGone(t) }) ||
		anyPart(f.Holds, func(t *term) bool { return p.isGone(t) && !isErrorName(t.Text) })
}

// isGone reports whether the product no longer has a name. One that a test takes from an unchanged file is
// only the namesake of one that went.
func (p *productChange) isGone(name *term) bool {
	if name.Form == symbolic.Literal || !p.gone[name.Text] {
		return false
	}
	if name.Def.OK() {
		return !p.declares(name.Def.File().Path, name.Text)
	}
	isMember := name.Form == symbolic.Access && len(name.Parts) > 0
	return !isMember || !anyPart(name, func(holder *term) bool { return holder.Def.OK() && p.declares(holder.Def.File().Path, name.Text) })
}

// declares reports whether a file declares a name after the change.
func (p *productChange) declares(file, name string) bool {
	if p.declared[file] == nil {
		p.declared[file] = map[string]bool{}
		if p.after.project.Has(file) {
			declaredNames(moduleOf(p.after.source(file)), p.declared[file])
		}
	}
	return p.declared[file][name]
}

func isErrorName(name string) bool {
	words := strs.Words(name)
	return len(words) > 1 && (words[0] == "err" || strs.IsCapitalised(name) && strs.OneOf(words[len(words)-1], "error", "exception"))
}

func (p *productChange) findLostMethods(left, arrived []definition) {
	p.lostMethods = map[ir.Node]bool{}
	moved := map[string]bool{}
	for _, d := range arrived {
		moved[d.name] = true
	}
	for _, d := range left {
		p.lostMethods[d.node] = d.node.Kind() == ir.Func && !moved[d.name] && p.renamed[d.name] == "" && !p.mayInherit(d)
	}
}

func (p *productChange) findLostOptions(code []edit) {
	p.lostOptions = map[string][]string{}
	texts := map[string]bool{}
	for _, e := range code {
		for literal := range moduleOf(e.now).Find(ir.String) {
			texts[literal.Text()] = true
		}
	}
	isLost := func(option string) bool { return !texts[option] }
	for _, e := range code {
		for arm := range moduleOf(e.old).Find(ir.Case) {
			options := optionsOf(arm)
			if len(options) == 0 || !lists.Every(options, isLost) || !p.losesItsCode(arm, e) {
				continue
			}
			remaining := slices.DeleteFunc(optionsOf(slices.Collect(arm.Parent().Children())...), isLost)
			for _, option := range options {
				p.lostOptions[option] = remaining
			}
		}
	}
}
