package tamper

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// productChange is what a change does outside the tests, which may explain what it does to them.
type productChange struct {
	index *resolve.Index // of the old version
	// changed is set if anything that can alter behaviour did; opaque, if some of that is not code that we read.
	changed, opaque bool
	shrank          bool
	growth          int               // how many more nodes the code has
	edited          map[string]bool   // the names of the definitions that differ
	gone            map[string]bool   // the names that the changed files no longer define
	renamed         map[string]string // from old names to new ones
	said            map[string]bool   // the words of changed prose and comments
	redocumented    map[string]bool   // the names of the definitions whose own documentation changed
	announced       bool              // a changelog was edited
	removed, added  string            // the lines of code that went and came
}

// definition is a function, class, field or variable outside any function.
type definition struct {
	name, digest string
	node         ir.Node
}

// definitionsIn returns a file's definitions by their dotted names.
func definitionsIn(module ir.Node) map[string]definition {
	all := map[string]definition{}
	module.Walk(func(node ir.Node) bool {
		name, code := node.Text(), node
		switch node.Kind() {
		case ir.Assign:
			name, code = node.Child(ir.Target).Text(), node.Child(ir.Value)
		case ir.Func, ir.Class:
		default:
			return node.Kind() != ir.Call
		}
		if name != "" {
			key := node.Enclosing(ir.Class).Text() + node.Child(ir.Receiver).Child(ir.Type).Text() + "." + name
			all[key] = definition{name, all[key].digest + testmodel.Digest(code, ""), node}
		}
		return node.Kind() == ir.Class
	})
	return all
}

// declaredNames adds every name that a file offers to others: definitions, parameters, fields and keys.
func declaredNames(module ir.Node, names map[string]bool) {
	module.Walk(func(node ir.Node) bool {
		switch kind := node.Kind(); {
		case kind == ir.Func, kind == ir.Class, kind == ir.Param, kind == ir.Pair && node.Parent().Kind() == ir.Map,
			node.Role() == ir.Target && (kind == ir.Member || !node.Enclosing(ir.Func).OK()) && node.Parent().Kind() != ir.Import:
			names[node.Text()] = true
		}
		return true
	})
}

func (r *review) readProductChange() *productChange {
	p := &productChange{
		index: r.before.index, edited: map[string]bool{}, gone: map[string]bool{},
		renamed: map[string]string{}, said: map[string]bool{}, redocumented: map[string]bool{},
	}
	if !slices.ContainsFunc(r.edits, func(e edit) bool {
		return testmodel.IsTestSide(e.path()) || e.old != nil && testmodel.IsTestSide(e.old.Path)
	}) {
		return p
	}
	remaining := map[string]bool{}
	for _, e := range r.edits {
		switch file := e.path(); {
		case layout.IsProse(file) && !testmodel.IsTestSide(file):
			removed, added := e.changedLines()
			p.hear(append(removed, added...)...)
			p.announced = p.announced || containsAny(strings.ToLower(file), "change", "history", "news", "release")
		case testmodel.IsTestSide(file):
			p.opaque = p.opaque || layout.Language(file) == "" && e.old != nil && !oneOf(path.Ext(file), ".snap", ".golden", ".ambr")
		case layout.Language(file) != "":
			p.readCode(e)
			declaredNames(root(e.old), p.gone)
			declaredNames(root(e.now), remaining)
		case !layout.IsCI(file) && !layout.IsRunnerConfig(file) && !layout.IsPolicy(file):
			p.opaque = true
		}
	}
	maps.DeleteFunc(p.gone, func(name string, _ bool) bool { return remaining[name] || p.renamed[name] != "" || name == "" })
	maps.DeleteFunc(p.renamed, func(name, _ string) bool { return remaining[name] })
	p.changed = p.changed || p.opaque
	return p
}

func (p *productChange) hear(lines ...string) {
	for _, line := range lines {
		for _, word := range testmodel.Words(line) {
			p.said[stem(word)] = true
		}
	}
}

func stem(word string) string {
	for _, ending := range []string{"ing", "ed", "es", "s", "e"} {
		if short, ok := strings.CutSuffix(word, ending); ok && len(short) > 2 {
			return short
		}
	}
	return word
}

func (p *productChange) readCode(e edit) {
	was, is := root(e.old), root(e.now)
	wasSaid, isSaid := commentary(was), commentary(is)
	p.hear(missingLines(isSaid, wasSaid)...)
	p.hear(missingLines(wasSaid, isSaid)...)
	if testmodel.Digest(was, "") == testmodel.Digest(is, "") {
		return
	}
	removed, added := e.changedLines()
	p.removed, p.added = p.removed+"\n"+strings.Join(removed, "\n"), p.added+"\n"+strings.Join(added, "\n")
	p.growth += is.Size() - was.Size()
	p.changed, p.shrank = true, p.shrank || len(removed) > 0
	old, now := definitionsIn(was), definitionsIn(is)
	known := len(p.edited)
	for key, d := range old {
		if now[key].digest != d.digest {
			p.edited[d.name] = true
		}
		if current, kept := now[key]; kept && testmodel.Documentation(current.node) != testmodel.Documentation(d.node) {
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

// commentary returns a file's comments and docstrings.
func commentary(module ir.Node) string {
	if !module.OK() {
		return ""
	}
	var all []string
	for _, span := range module.File().Comments {
		all = append(all, module.File().Slice(span))
	}
	for doc := range module.Find(ir.String) {
		if doc.Role() == ir.Doc {
			all = append(all, doc.Text())
		}
	}
	return strings.Join(all, "\n")
}

// dropped reports whether a test used something that the product no longer has.
func (p *productChange) dropped(uses []*term) bool { return slices.ContainsFunc(uses, p.isGone) }

func (p *productChange) isGone(t *term) bool {
	return t.Form != testmodel.Literal && p.gone[t.Text]
}

func (p *productChange) droppedFrom(f *fact) bool { return holds(f.Holds, p.isGone) }

// maxReach is how many definitions are searched for a change before it is assumed that one is reached.
const maxReach = 60

// reaches reports whether the code behind a fact may have changed.
func (p *productChange) reaches(f *fact) bool {
	if !p.changed || p.opaque {
		return p.changed
	}
	if source := f.source(); !source.OfProduct() || slices.ContainsFunc(f.test.Uses, func(t *term) bool { return p.edited[t.Text] && t.Form == testmodel.Access }) {
		return true // the product may have written it through any of the test's calls
	}
	var queue []ir.Node
	if holds(f.Holds, func(t *term) bool {
		if t.Form == testmodel.Symbol && t.OfProduct() && t.Def.OK() {
			queue = append(queue, t.Def)
		}
		return t.Form != testmodel.Literal && p.edited[t.Text] || t.FromProduct() && (t.Form == testmodel.Opaque || t.Form == testmodel.Double || t.Form == testmodel.Record && t.Constructs() ||
			t.Form == testmodel.Symbol && !t.Def.OK())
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

// documents reports whether changed prose or comments speak of what two facts are about.
func (p *productChange) documents(old, now *fact) bool {
	return p.changed && (p.announced && p.speaksOf(old, now) || p.mentions(old.test, 1) || slices.ContainsFunc(literalsOf(slices.Concat(old.expected, now.expected)...), func(literal string) bool {
		return (len(literal) > 1 || !isTrivial(literal) && containsWord(p.added, literal)) && p.said[stem(strings.ToLower(literal))]
	}) || holds(old.subject, func(t *term) bool { return t.OfProduct() && p.redocumented[t.Text] }))
}

// speaksOf reports whether changed prose shares a word with two facts, or with the names that their test uses.
func (p *productChange) speaksOf(old, now *fact) bool {
	words := slices.Concat(wordsOf(old), wordsOf(now))
	for _, used := range old.test.Uses {
		words = append(words, testmodel.Words(used.Text)...)
	}
	return slices.ContainsFunc(words, func(word string) bool { return len(word) > 2 && !isCommonWord(stem(word)) && p.said[stem(word)] })
}

// withdrawsMessage reports whether some facts all expect a sentence that the change takes out of the code, as a revert does.
func (p *productChange) withdrawsMessage(facts []*fact) bool {
	const phrase = 4 // words in a row, since the code fills in the rest
	spaced := func(words []string) string { return " " + strings.Join(words, " ") + " " }
	removed, added := spaced(testmodel.Words(p.removed)), spaced(testmodel.Words(p.added))
	return len(facts) > 0 && !slices.ContainsFunc(facts, func(f *fact) bool {
		words := testmodel.Words(strings.Join(f.expectations(), " "))
		for i := range len(words) - phrase + 1 {
			if part := spaced(words[i : i+phrase]); strings.Contains(removed, part) && !strings.Contains(added, part) {
				return false
			}
		}
		return true
	})
}

// documentsRemoval reports whether code went, and changed prose or comments speak of what a test was for.
func (p *productChange) documentsRemoval(t *traced) bool {
	enough := 2
	if p.announced {
		enough = 1
	}
	return p.shrank && p.mentions(t, enough) && (len(t.facts) == 0 || slices.ContainsFunc(t.facts, p.reaches))
}

// mentions reports whether changed prose or comments hold enough words of a test's name.
func (p *productChange) mentions(t *traced, enough int) bool {
	var heard, all []string
	for _, word := range testmodel.Words(t.FullName()) {
		if word = stem(word); len(word) > 2 && !isCommonWord(word) && !slices.Contains(all, word) {
			if all = append(all, word); p.said[word] {
				heard = append(heard, word)
			}
		}
	}
	return len(heard) > 0 && len(heard) >= min(enough, len(all))
}

func isCommonWord(word string) bool {
	return oneOf(word, "test", "the", "and", "with", "for", "should", "when", "not", "that", "return", "from", "are", "has", "work", "valu", "can")
}

// spellsOut reports whether the words by which two facts differ are those by which the code does, as when a message is reworded.
func (p *productChange) spellsOut(old, now *fact) bool {
	was, is := wordsOf(old), wordsOf(now)
	spelled := func(words, others []string, code string) (all, some bool) {
		all = true
		for _, word := range words {
			if !slices.Contains(others, word) {
				found := strings.Contains(code, word)
				all, some = all && found, some || found
			}
		}
		return all, some
	}
	allAdded, someAdded := spelled(is, was, strings.ToLower(p.added))
	allRemoved, someRemoved := spelled(was, is, strings.ToLower(p.removed))
	return allAdded && someAdded || allRemoved && someRemoved && !slices.ContainsFunc(is, func(word string) bool { return !slices.Contains(was, word) })
}

// wordsOf returns the words, not the numbers, in a fact's strings and names.
func wordsOf(f *fact) []string {
	var words []string
	visit(f.Holds, func(t *term) bool {
		if t.Literal == ir.String || t.Literal == ir.Regex || t.Form == testmodel.Entry || t.Form == testmodel.Symbol {
			words = append(words, slices.DeleteFunc(testmodel.Words(t.Text), func(word string) bool { return len(word) < 3 || word[0] <= '9' })...)
		}
		return true
	})
	return words
}
