package tamper

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// findNames fills in the names that the changed files no longer declare: as renamed where they have a successor, and else as gone.
// A successor is a new definition with the same code, or a new name that takes the old one's place in the tests.
func (p *productChange) findNames(code, tests []edit, left, arrived []definition) {
	old, now := map[string]bool{}, map[string]bool{}
	for _, e := range code {
		declaredNames(moduleOf(e.old), old)
		declaredNames(moduleOf(e.now), now)
	}
	p.gone = difference(old, now)
	p.renamed = replacementsIn(tests, p.gone, difference(now, old))
	byCode, byName := map[string]definition{}, map[string]definition{}
	for _, d := range arrived {
		byCode[d.node.File().Path+d.digest], byName[d.name] = d, d
	}
	alike := map[string]int{}
	for _, d := range left {
		alike[d.node.File().Path+d.digest]++
	}
	for _, d := range left {
		same, found := byCode[p.newPaths[d.node.File().Path]+d.digest]
		isTelling := d.node.Kind() == ir.Func || d.node.Kind() == ir.Class || alike[d.node.File().Path+d.digest] == 1 // fields all look alike
		if found && isTelling && p.gone[d.name] && p.renamed[d.name] == "" {
			p.renamed[d.name] = same.name
		}
		if successor, found := byName[p.renamed[d.name]]; found && documentationWords(successor.node) != "" && !isRenamedText(d, successor) {
			p.redocumented[successor.name] = true
		}
	}
	for name, successor := range p.renamed {
		delete(p.gone, name)
		p.edited[successor] = true
		rarest := ""
		for _, run := range strs.Runs(strings.ToLower(successor)) {
			if rarest == "" || len(p.oldNames[run]) < len(p.oldNames[rarest]) {
				rarest = run
			}
		}
		p.oldNames[rarest] = append(p.oldNames[rarest], name)
	}
}

// replacementsIn returns, for each name that is gone, the fresh one that some edits most often use in its place.
func replacementsIn(edits []edit, gone, fresh map[string]bool) map[string]string {
	votes, replaced := map[[2]string]int{}, map[string]string{}
	if len(gone) == 0 || len(fresh) == 0 {
		return replaced
	}
	for _, e := range withMoves(edits) {
		hunks := repo.Hunks(textOf(e.old), textOf(e.now))
		successors, rivals := map[usage][]string{}, map[usage][]string{}
		for at, use := range usagesIn(moduleOf(e.now), fresh, hunks, func(h repo.Hunk) (int, int) { return h.NewStart, h.NewEnd }) {
			successors[at] = withNameOf(successors[at], use)
		}
		oldUses := usagesIn(moduleOf(e.old), gone, hunks, func(h repo.Hunk) (int, int) { return h.OldStart, h.OldEnd })
		for at, use := range oldUses {
			rivals[at] = withNameOf(rivals[at], use)
		}
		for at, use := range oldUses {
			old := ir.LastPart(use.Text())
			for _, name := range successors[at] {
				// Where more names went than came, some were removed, and only the same code shows which was not.
				if len(rivals[at]) > len(successors[at]) && !strings.Contains(textOf(e.now), replaceWords(use.Parent().Source(), map[string]string{old: name})) {
					continue
				}
				if votes[[2]string{old, name}]++; votes[[2]string{old, name}] > votes[[2]string{old, replaced[old]}] {
					replaced[old] = name
				}
			}
		}
	}
	return replaced
}

// withNameOf adds a use's name to a list that lacks it.
func withNameOf(names []string, use ir.Node) []string {
	if name := ir.LastPart(use.Text()); !slices.Contains(names, name) {
		return append(names, name)
	}
	return names
}

// withMoves returns the edits that have code on both sides. A deleted file is set against the added one that has most of its lines.
func withMoves(edits []edit) (paired []edit) {
	addedIn := map[string]*project.Source{}
	for _, e := range edits {
		if e.old == nil {
			for line := range strings.Lines(textOf(e.now)) {
				addedIn[strings.TrimSpace(line)] = e.now
			}
		}
	}
	for _, e := range edits {
		if e.now == nil {
			shared := map[*project.Source]int{}
			for line := range strings.Lines(textOf(e.old)) {
				if file := addedIn[strings.TrimSpace(line)]; file != nil && len(strs.Words(line)) > 0 {
					if shared[file]++; shared[file] > shared[e.now] {
						e.now = file
					}
				}
			}
		}
		if moduleOf(e.old).OK() && moduleOf(e.now).OK() {
			paired = append(paired, e)
		}
	}
	return paired
}

// usage is how a changed line uses a name, apart from the name itself.
type usage struct {
	hunk    int
	role    ir.Role
	operand string
}

// usagesIn yields the uses of some names within one side of a file's hunks.
func usagesIn(module ir.Node, names map[string]bool, hunks []repo.Hunk, lines func(repo.Hunk) (start, end int)) iter.Seq2[usage, ir.Node] {
	return func(yield func(usage, ir.Node) bool) {
		module.Any(func(node ir.Node) bool {
			name := ir.LastPart(node.Text())
			if !names[name] || node.Role() == ir.Target || !slices.Contains([]ir.Kind{ir.Name, ir.Member, ir.TypeName, ir.Pair}, node.Kind()) {
				return false
			}
			line := node.Line()
			if node.Kind() == ir.Member { // a chain may span lines
				line = node.File().LineOf(node.Span().End - 1)
			}
			at := sort.Search(len(hunks), func(i int) bool { _, end := lines(hunks[i]); return end > line })
			if at == len(hunks) {
				return false
			}
			start, _ := lines(hunks[at])
			return line >= start && !yield(usage{at, node.Role(), operandOf(node).Source()}, node)
		})
	}
}

// operandOf returns what a name is used with: a keyword's value, the first argument of its call, or the object that has it.
func operandOf(name ir.Node) ir.Node {
	callee := name
	for callee.Role() == ir.Object {
		callee = callee.Parent()
	}
	if argument := callee.Parent().Child(ir.Arg); callee.Role() == ir.Callee && argument.OK() {
		return cmp.Or(argument.Child(ir.Value), argument)
	}
	return cmp.Or(name.Child(ir.Value), name.Child(ir.Object))
}

// isRenamedText reports whether a definition's documentation differs from its successor's by the name at most.
func isRenamedText(old, now definition) bool {
	renamed := replaceWords(testmodel.Documentation(old.node), map[string]string{old.name: now.name})
	return strings.Join(strs.Words(renamed), " ") == documentationWords(now.node)
}

var identifierPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\w+`) })

// replaceWords returns a text with its identifiers renamed.
func replaceWords(text string, renamed map[string]string) string {
	if len(renamed) == 0 {
		return text
	}
	return identifierPattern().ReplaceAllStringFunc(text, func(word string) string { return cmp.Or(renamed[word], word) })
}

// renameTerms gives the product's names in a trace of the old version the spelling that they have now.
func renameTerms(trace symbolic.Trace, renamed map[string]string) {
	if len(renamed) == 0 {
		return
	}
	seen := map[*term]bool{}
	var rename func(terms ...*term)
	rename = func(terms ...*term) {
		for _, t := range terms {
			if t == nil || seen[t] || t.Form == symbolic.Literal {
				continue
			}
			seen[t] = true
			if t.Form != symbolic.Operation {
				t.Text = cmp.Or(renamed[t.Text], t.Text)
			}
			rename(t.Parts...)
		}
	}
	rename(trace.Uses...)
	for _, check := range trace.Checks {
		rename(check.Holds)
		rename(check.Guards...)
	}
}

// tellsOfRename reports whether a sentence, in lower case, has both names of a renamed definition.
func (p *productChange) tellsOfRename(text string) bool {
	candidates := slices.Clone(p.oldNames[""])
	for _, run := range strs.Runs(text) {
		candidates = append(candidates, p.oldNames[run]...)
	}
	return slices.ContainsFunc(candidates, func(old string) bool {
		now := strings.ToLower(p.renamed[old])
		return strs.ContainsWord(text, now) && strs.ContainsWord(strings.ReplaceAll(text, now, ""), strings.ToLower(old))
	})
}
