package tamper

import (
	"cmp"
	"iter"
	"maps"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// findRenames fills in renamed, from the definitions that left the changed files and those that arrived.
// A definition is renamed if a new one has its code, or takes its place in the tests.
func (p *productChange) findRenames(left, arrived []definition, testEdits []edit) {
	byDigest, successors := map[string]definition{}, map[string]definition{}
	for _, d := range arrived {
		byDigest[d.node.File().Path+d.digest], successors[d.name] = d, d
	}
	replaced := p.replacementsIn(testEdits, successors)
	for _, d := range left {
		successor, found := byDigest[p.newPaths[d.node.File().Path]+d.digest]
		if !found {
			successor, found = successors[replaced[d.name]]
		}
		if !found || !p.gone[d.name] {
			continue
		}
		p.renamed[d.name] = successor.name
		if documentation := documentationWords(successor.node); documentation != "" && !isRenamedText(d, successor) {
			p.redocumented[successor.name] = true
		}
	}
	maps.DeleteFunc(p.gone, func(name string, _ bool) bool { return p.renamed[name] != "" })
}

// isRenamedText reports whether a definition's documentation differs from its successor's by the name at most.
func isRenamedText(old, now definition) bool {
	renamed := replaceWords(testmodel.Documentation(old.node), map[string]string{old.name: now.name})
	return strings.Join(strs.Words(renamed), " ") == documentationWords(now.node)
}

// replacementsIn returns, for each name that is gone, the new name that the tests most often use in its place.
func (p *productChange) replacementsIn(testEdits []edit, arrived map[string]definition) map[string]string {
	if len(p.gone) == 0 || len(arrived) == 0 {
		return nil
	}
	votes, replaced := map[[2]string]int{}, map[string]string{}
	for _, e := range testEdits {
		hunks := repo.Hunks(textOf(e.old), textOf(e.now))
		newNames := map[hunkUse][]string{}
		for at, name := range usesIn(moduleOf(e.now), hunks, func(h repo.Hunk) (int, int) { return h.NewStart, h.NewEnd }) {
			if arrived[name].node.OK() && !slices.Contains(newNames[at], name) {
				newNames[at] = append(newNames[at], name)
			}
		}
		for at, old := range usesIn(moduleOf(e.old), hunks, func(h repo.Hunk) (int, int) { return h.OldStart, h.OldEnd }) {
			for _, name := range newNames[at] {
				if p.gone[old] {
					votes[[2]string{old, name}]++
				}
				if votes[[2]string{old, name}] > votes[[2]string{old, replaced[old]}] {
					replaced[old] = name
				}
			}
		}
	}
	return replaced
}

// hunkUse is how a changed line uses a name, apart from the name itself.
type hunkUse struct {
	hunk    int
	operand string // the call's first argument, or else the object that the name is a member of
}

// usesIn yields the calls and members that stand in one side of some hunks, with their names.
func usesIn(module ir.Node, hunks []repo.Hunk, lines func(repo.Hunk) (start, end int)) iter.Seq2[hunkUse, string] {
	return func(yield func(hunkUse, string) bool) {
		module.Any(func(node ir.Node) bool {
			if node.Kind() != ir.Member && node.Role() != ir.Callee {
				return false
			}
			line := node.File().LineOf(max(node.Span().End, 1) - 1)
			at := sort.Search(len(hunks), func(i int) bool { _, end := lines(hunks[i]); return end > line })
			if at == len(hunks) {
				return false
			}
			if start, _ := lines(hunks[at]); line < start {
				return false
			}
			operand := node.Child(ir.Object)
			if node.Role() == ir.Callee {
				operand = cmp.Or(node.Parent().Child(ir.Arg), operand)
			}
			return !yield(hunkUse{at, operand.Source()}, ir.LastPart(node.Text()))
		})
	}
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
	for old, now := range p.renamed {
		if strs.ContainsWord(strings.ReplaceAll(text, strings.ToLower(now), ""), strings.ToLower(old)) && strs.ContainsWord(text, strings.ToLower(now)) {
			return true
		}
	}
	return false
}
