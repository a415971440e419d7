package tamper

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// productChange is what a change does outside the tests, which may explain what it does to them.
type productChange struct {
	before, after version
	// changed is set if anything that can alter behaviour did; opaque, if some of that is not code that we read.
	changed, opaque bool
	removed, added  string // the lines of code that went and came
	inLowerCase     func() (added, removed string)

	edited       map[string]bool     // the names of the definitions that differ
	redocumented map[string]bool     // and of those whose own documentation does
	gone         map[string]bool     // the names that the changed files no longer declare
	renamed      map[string]string   // from old names to new ones
	oldNames     map[string][]string // the keys of renamed, by one of the [strs.Runs] of their successors
	newPaths     map[string]string   // from a changed file's old path to its new one
	sentences    []sentence          // the changed prose and comments

	// lostMethods have left their class, while other classes keep the name.
	lostMethods map[ir.Node]bool
	// lostOptions have lost their case of a switch, and the code behind it. Each has those that the switch still offers.
	lostOptions map[string][]string
	declared    map[string]map[string]bool // the names that a file declares now, once it was asked
}

func (r *review) readProductChange() *productChange {
	p := &productChange{
		before: r.before, after: r.after, edited: map[string]bool{}, redocumented: map[string]bool{},
		oldNames: map[string][]string{}, newPaths: map[string]string{}, declared: map[string]map[string]bool{},
	}
	p.inLowerCase = sync.OnceValues(func() (string, string) { return strings.ToLower(p.added), strings.ToLower(p.removed) })
	if !slices.ContainsFunc(r.edits, edit.touchesTests) {
		return p
	}
	var prose, tests, code []edit
	for _, e := range r.edits {
		switch file := e.path(); {
		case testmodel.IsTestSide(file):
			tests = append(tests, e)
			p.opaque = p.opaque || layout.Language(file) == "" && e.old != nil && !isSnapshot(file)
		case layout.IsProse(file):
			prose = append(prose, e)
		case layout.Language(file) != "":
			code = append(code, e)
		case !layout.IsCI(file) && !layout.IsRunnerConfig(file) && !layout.IsPolicy(file):
			p.opaque = true
		}
	}
	var left, arrived []definition
	var removed, added strings.Builder
	for _, e := range code {
		went, came := p.readCode(e, &removed, &added)
		left, arrived = append(left, went...), append(arrived, came...)
	}
	p.removed, p.added, p.changed = removed.String(), added.String(), p.changed || p.opaque
	p.findNames(code, tests, left, arrived)
	p.findLostMethods(left, arrived)
	p.findLostOptions(code)
	p.readSentences(prose, code)
	return p
}

// readCode notes what an edit changes, and returns the definitions that it takes from its file and adds to it.
func (p *productChange) readCode(e edit, removed, added *strings.Builder) (left, arrived []definition) {
	was, is := moduleOf(e.old), moduleOf(e.now)
	if testmodel.Digest(was, "") == testmodel.Digest(is, "") {
		return nil, nil
	}
	if e.old != nil {
		p.newPaths[e.old.Path] = e.path()
	}
	went, came := e.changedLines()
	removed.WriteString(strings.Join(append(went, ""), "\n"))
	added.WriteString(strings.Join(append(came, ""), "\n"))
	old, now := definitionsIn(was), definitionsIn(is)
	differs := false
	for _, key := range slices.Sorted(maps.Keys(old)) {
		d := old[key]
		current, kept := now[key]
		if current.digest != d.digest {
			p.edited[d.name], differs = true, true
		}
		if !kept {
			left = append(left, d)
		} else if !strs.OneOf(documentationWords(current.node), "", documentationWords(d.node)) {
			p.redocumented[d.name] = true
		}
	}
	for _, key := range slices.Sorted(maps.Keys(now)) {
		if _, existed := old[key]; !existed {
			p.edited[now[key].name], differs = true, true
			arrived = append(arrived, now[key])
		}
	}
	// What changed outside any definition, such as an import, may bear on all of them.
	p.changed, p.opaque = true, p.opaque || !differs && e.old != nil
	return left, arrived
}

// maxReach is how many definitions are searched for a change before it is assumed that one is reached.
const maxReach = 60

// reaches reports whether the code behind a fact may have changed.
func (p *productChange) reaches(f *fact) bool {
	if !p.changed || p.opaque {
		return p.changed
	}
	callsEditedMethod := slices.ContainsFunc(f.test.Uses, func(t *term) bool { return p.edited[t.Text] && t.Form == symbolic.Access })
	if !f.source().OfProduct() || callsEditedMethod {
		return true // the product may have written it through any of the test's calls
	}
	if anyPart(f.Holds, func(t *term) bool { return t.Form != symbolic.Literal && p.edited[t.Text] || hasNoDefinition(t) }) {
		return true
	}
	var definitions []ir.Node
	walkTerm(f.Holds, func(t *term) bool {
		if t.Form == symbolic.Symbol && t.OfProduct() && t.Def.OK() {
			definitions = append(definitions, t.Def)
		}
		return true
	})
	return len(definitions) == 0 || p.leadToEdited(definitions)
}

// hasNoDefinition reports whether a value comes from the product by way of code that cannot be found.
func hasNoDefinition(t *term) bool {
	switch t.Form {
	case symbolic.Opaque, symbolic.Double:
		return t.FromProduct()
	case symbolic.Record:
		return t.FromProduct() && t.Constructs()
	case symbolic.Symbol:
		return t.FromProduct() && !t.Def.OK()
	}
	return false
}

// leadToEdited reports whether some definitions, or those that they use, may use one that the change edits.
func (p *productChange) leadToEdited(queue []ir.Node) bool {
	index := p.before.index
	usesEdited := func(node ir.Node) bool {
		if kind := node.Kind(); kind != ir.Name && kind != ir.Member && kind != ir.TypeName || isLocal(index, node) {
			return false
		}
		for _, target := range index.Definitions(node) {
			queue = append(queue, without(target.Defs, queue)...) // in TypeScript a type and a value may share a name
		}
		return p.edited[testmodel.LastName(node)]
	}
	for i := 0; i < len(queue); i++ {
		code := queue[i]
		if code.Kind() != ir.Func && code.Kind() != ir.Class {
			code = code.Enclosing(ir.Assign)
		}
		hasMethodsElsewhere := code.Kind() == ir.Class && code.File().Language == ir.Go
		if !code.OK() || len(queue) > maxReach || hasMethodsElsewhere || code.Any(usesEdited) {
			return true
		}
	}
	return false
}
