package tamper

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// productChange is what a change does outside the tests, which may explain what it does to them.
type productChange struct {
	index *resolve.Index // of the old version
	// changed is set if anything that can alter behaviour did; opaque, if some of that is not code that we read.
	changed, opaque bool
	shrank          bool
	edited          map[string]bool   // the names of the definitions that differ
	gone            map[string]bool   // the names that the changed files no longer define
	renamed         map[string]string // from old names to new ones
	sentences       []sentence        // the changed prose and comments
	redocumented    map[string]bool   // the names of the definitions whose own documentation changed
	removed, added  string            // the lines of code that went and came
	retired
}

func (r *review) readProductChange() *productChange {
	p := &productChange{
		index: r.before.index, edited: map[string]bool{}, gone: map[string]bool{},
		renamed: map[string]string{}, redocumented: map[string]bool{},
	}
	if !slices.ContainsFunc(r.edits, func(e edit) bool {
		return testmodel.IsTestSide(e.path()) || e.old != nil && testmodel.IsTestSide(e.old.Path)
	}) {
		return p
	}
	remaining := map[string]bool{}
	var code []edit
	for _, e := range r.edits {
		switch file := e.path(); {
		case layout.IsProse(file) && !testmodel.IsTestSide(file):
			removed, added := e.changedLines()
			p.addSentences(removed, removedProse)
			p.addSentences(added, addedProse)
		case testmodel.IsTestSide(file):
			p.opaque = p.opaque || layout.Language(file) == "" && e.old != nil && !strs.OneOf(path.Ext(file), ".snap", ".golden", ".ambr")
		case layout.Language(file) != "":
			p.readCode(e)
			code = append(code, e)
			declaredNames(moduleOf(e.old), p.gone)
			declaredNames(moduleOf(e.now), remaining)
		case !layout.IsCI(file) && !layout.IsRunnerConfig(file) && !layout.IsPolicy(file):
			p.opaque = true
		}
	}
	maps.DeleteFunc(p.gone, func(name string, _ bool) bool { return remaining[name] || p.renamed[name] != "" || name == "" })
	maps.DeleteFunc(p.renamed, func(name, _ string) bool { return remaining[name] })
	p.readRetired(code)
	p.changed = p.changed || p.opaque
	return p
}

func (p *productChange) readCode(e edit) {
	was, is := moduleOf(e.old), moduleOf(e.now)
	if was.OK() { // a new file's comments are about its own code
		p.addSentences(missingLines(commentsOf(is), commentsOf(was)), addedComment)
	}
	if testmodel.Digest(was, "") == testmodel.Digest(is, "") {
		return
	}
	removed, added := e.changedLines()
	p.removed, p.added = p.removed+"\n"+strings.Join(removed, "\n"), p.added+"\n"+strings.Join(added, "\n")
	p.changed, p.shrank = true, p.shrank || len(removed) > 0
	old, now := definitionsIn(was), definitionsIn(is)
	known := len(p.edited)
	for key, d := range old {
		if now[key].digest != d.digest {
			p.edited[d.name] = true
		}
		if current, kept := now[key]; kept && !strs.OneOf(documentationWords(current.node), "", documentationWords(d.node)) {
			p.redocumented[d.name] = true
		}
	}
	p.opaque = p.opaque || (len(p.edited) == known && len(now) == len(old) && e.old != nil)
	p.readRenames(old, now)
	for key, d := range now {
		if _, existed := old[key]; !existed {
			p.edited[d.name] = true
		}
	}
}

// readRenames finds definitions that have a new name and the same code.
func (p *productChange) readRenames(old, now map[string]definition) {
	fresh := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(now)) {
		if _, existed := old[key]; !existed {
			fresh[now[key].digest] = now[key].name
		}
	}
	for key, d := range old {
		if _, kept := now[key]; !kept && fresh[d.digest] != "" && fresh[d.digest] != d.name {
			p.renamed[d.name] = fresh[d.digest]
		}
	}
}

// maxReach is how many definitions are searched for a change before it is assumed that one is reached.
const maxReach = 60

// reaches reports whether the code behind a fact may have changed.
func (p *productChange) reaches(f *fact) bool {
	if !p.changed || p.opaque {
		return p.changed
	}
	if source := f.source(); !source.OfProduct() || slices.ContainsFunc(f.test.Uses, func(t *term) bool { return p.edited[t.Text] && t.Form == symbolic.Access }) {
		return true // the product may have written it through any of the test's calls
	}
	var queue []ir.Node
	if anyPart(f.Holds, func(t *term) bool {
		if t.Form == symbolic.Symbol && t.OfProduct() && t.Def.OK() {
			queue = append(queue, t.Def)
		}
		return t.Form != symbolic.Literal && p.edited[t.Text] || t.FromProduct() && (t.Form == symbolic.Opaque || t.Form == symbolic.Double || t.Form == symbolic.Record && t.Constructs() ||
			t.Form == symbolic.Symbol && !t.Def.OK())
	}) || len(queue) == 0 {
		return true
	}
	for i := 0; i < len(queue); i++ {
		code := queue[i]
		if code.Kind() != ir.Func && code.Kind() != ir.Class {
			code = code.Enclosing(ir.Assign)
		}
		found := len(queue) > maxReach || code.Kind() == ir.Class && code.File().Language == ir.Go || !code.OK()
		code.Walk(func(node ir.Node) bool {
			if kind := node.Kind(); !found && (kind == ir.Name || kind == ir.Member || kind == ir.TypeName) {
				variable := p.index.Variable(node)
				if variable != nil && variable.Local() {
					return true
				}
				found = p.edited[testmodel.LastName(node)]
				for _, target := range p.index.Definitions(node) {
					for _, def := range target.Defs { // in TypeScript a type and a value may share a name
						if !slices.Contains(queue, def) {
							queue = append(queue, def)
						}
					}
				}
			}
			return !found
		})
		if found {
			return true
		}
	}
	return false
}
