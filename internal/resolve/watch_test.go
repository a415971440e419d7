package resolve_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lingflow/lingflow/internal/check/checktest"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/resolve"
)

var edits = flag.Int("edits", 40, "how many random edits each fixture gets")

type watchedAnswer struct {
	text     string
	premises []resolve.Premise
}

// describe says all that a holder of a node may see of it, and now and then goes into its body.
func describe(node ir.Node, deeply bool) string {
	if !node.OK() {
		return ""
	}
	text := fmt.Sprint(node.File().Path, finding.ScopeOf(node), node.Kind(), node.Flags(), node.Text(), node.Count(ir.Parameter))
	if deeply {
		for item := range node.Child(ir.Body).Children() {
			text += fmt.Sprint(item.Kind(), item.Text())
		}
	}
	return text
}

func askAbout(index *resolve.Index, node ir.Node, deeply bool) string {
	var text strings.Builder
	refs := index.Resolve(node)
	var nodes []ir.Node
	switch node.Kind() {
	case ir.Call:
		refs = slices.Concat(refs, index.Callees(node))
	case ir.Func:
		nodes = slices.Concat(index.Callers(node), index.MethodsNamed(node, node.Text()))
	case ir.Class:
		refs, nodes = index.Supertypes(node), index.Subtypes(node)
	default:
		fmt.Fprintln(&text, fmt.Sprint(index.Constant(node)))
		for _, variable := range index.Definitions(node) {
			nodes = append(nodes, variable.Defs...)
		}
	}
	for _, ref := range refs {
		fmt.Fprintln(&text, ref.Kind, ref.Name, ref.Path, ref.Exact, describe(ref.Node, deeply))
	}
	for _, found := range nodes {
		fmt.Fprintln(&text, describe(found, deeply))
	}
	return text.String()
}

// askAll watches each question alone, while all share what the index remembers.
func askAll(p *project.Project) map[string][]watchedAnswer {
	answers, watcher := map[string][]watchedAnswer{}, resolve.NewWatcher(p)
	paths, _ := p.List()
	for _, path := range paths {
		source := p.Source(path)
		for id := 0; source.IR() != nil && id < source.IR().Len(); id++ {
			if node := source.IR().Node(id); slices.Contains([]ir.Kind{ir.Call, ir.Func, ir.Class, ir.Name, ir.Member}, node.Kind()) {
				var answer watchedAnswer
				answer.premises = watcher.Watch(source, func() { answer.text = askAbout(resolve.Of(watcher.Project), node, id%3 == 0) })
				answers[path] = append(answers[path], answer)
			}
		}
	}
	return answers
}

func outdatedBetween(before, after map[string]string) []resolve.Premise {
	outdated := resolve.Relisted(slices.Sorted(maps.Keys(before)), slices.Sorted(maps.Keys(after)))
	outline := func(files map[string]string, path string) resolve.Outline {
		if p := project.New(repo.Memory(files)); p.Has(path) {
			return resolve.Of(p).Outline(p.Source(path))
		}
		return ""
	}
	for _, path := range slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after)) {
		if before[path] != after[path] {
			outdated = append(append(outdated, resolve.Content(path)), resolve.Outdated(outline(before, path), outline(after, path))...)
		}
	}
	return outdated
}

func TestAnAnswerHoldsWhileItsPremisesDo(t *testing.T) {
	eachFixture(t, func(t *testing.T, files map[string]string, _ []probe) {
		random, before, changed := rand.New(rand.NewPCG(1, 2)), askAll(project.New(repo.Memory(files))), 0
		for range *edits {
			edited := checktest.Edit(random, files)
			outdated := outdatedBetween(files, edited)
			for path, answers := range askAll(project.New(repo.Memory(edited))) {
				for at, answer := range answers {
					if files[path] != edited[path] || before[path][at].text == answer.text {
						continue
					}
					if changed++; !slices.ContainsFunc(before[path][at].premises, func(p resolve.Premise) bool { return slices.Contains(outdated, p) }) {
						t.Fatalf("an answer about %s changed unnoticed:\n%s\nafter this edit:\n%s", path, cmp.Diff(before[path][at].text, answer.text), cmp.Diff(files, edited))
					}
				}
			}
		}
		if changed == 0 {
			t.Error("no edit changed an answer about another file")
		}
	})
}
