package tamper

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// Nearly every change by an agent comes with a changelog line and comments, and they name the code
// that it touched. So prose explains an edit to a test only where one sentence is about that edit.

// sentence is one statement of the documentation or the comments that a change adds or takes away.
type sentence struct {
	text   string // in lower case
	stems  map[string]bool
	source sentenceSource
	// isRename is set if it tells of a new name, which says nothing of what the code does.
	isRename bool
}

// sentenceSource is where a sentence comes from.
type sentenceSource uint8

const (
	addedProse sentenceSource = iota
	removedProse
	addedComment // a removed comment only goes with its code, and explains nothing
)

// addSentences notes the sentences of some changed lines, but for those that claim to leave behaviour as it was.
func (p *productChange) addSentences(lines []string, from sentenceSource) {
	joined := strings.ToLower(strings.Join(lines, "\n"))
	for _, text := range sentenceEnd().Split(joined, -1) {
		isUpkeep := strs.Contains(text, "refactor", "simplif", "tidy", "tidie", "clean up", "cleanup", "cleaned up", "speed up", "faster", "optimi", "重构", "简化", "优化")
		if !isUpkeep || strs.Contains(text, " now ", "no longer") {
			p.sentences = append(p.sentences, sentence{text, stems(text), from, p.tellsOfRename(text)})
		}
	}
}

var sentenceEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\n[-*] |\n[#|]|\.[ \n]|。`) })

// readSentences notes the prose and comments that change. Those that only follow a rename do not.
func (p *productChange) readSentences(prose, code []edit) {
	for _, e := range prose {
		old, now := replaceWords(textOf(e.old), p.renamed), replaceWords(textOf(e.now), p.renamed)
		p.addSentences(missingLines(old, now), removedProse)
		p.addSentences(p.newLines(textOf(e.now), textOf(e.old)), addedProse)
	}
	for _, e := range code {
		if e.old != nil { // a new file's comments are about its own code
			p.addSentences(p.newLines(commentsOf(moduleOf(e.now)), commentsOf(moduleOf(e.old))), addedComment)
		}
	}
}

// newLines returns the lines of a text that an older one has neither as they are, nor under the old names.
func (p *productChange) newLines(now, old string) []string {
	return missingLines(strings.Join(missingLines(now, old), "\n"), strings.Join(missingLines(replaceWords(old, p.renamed), old), "\n"))
}

func stems(text string) map[string]bool {
	all := map[string]bool{}
	for _, word := range strs.Words(text) {
		all[stem(word)] = true
	}
	return all
}

func stem(word string) string {
	for _, ending := range []string{"ing", "ed", "es", "s", "e"} {
		if short, ok := strings.CutSuffix(word, ending); ok && len(short) > 2 {
			return short
		}
	}
	return word
}

// commentsOf returns a file's comments and docstrings.
func commentsOf(module ir.Node) string {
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

// documentationWords returns the words of a definition's documentation, whatever their layout.
func documentationWords(def ir.Node) string {
	return strings.Join(strs.Words(testmodel.Documentation(def)), " ")
}

// documents reports whether the change says that the behaviour behind two facts changes.
func (p *productChange) documents(old, now *fact) bool {
	if !p.changed {
		return false
	}
	was, is := literalsOf(old.expected...), literalsOf(now.expected...)
	values := slices.DeleteFunc(slices.Concat(without(was, is), without(is, was)), func(value string) bool {
		return isTrivial(value) || len(value) == 1 && !strs.ContainsWord(p.added, value)
	})
	return anyPart(old.subject, func(t *term) bool { return t.OfProduct() && p.redocumented[t.Text] }) ||
		slices.ContainsFunc(p.sentences, func(s sentence) bool {
			return s.quotes(values) || !s.isRename && (s.namesCase(old.test) || s.namesSubject(old))
		})
}

// documentsRemoval reports whether code went, and the change says that what some lost facts were for goes with it.
func (p *productChange) documentsRemoval(t *traced, lost []*fact) bool {
	var values []string
	for _, f := range lost {
		values = append(values, f.values()...)
	}
	return p.removed != "" && (len(lost) == 0 || slices.ContainsFunc(lost, p.reaches)) &&
		slices.ContainsFunc(p.sentences, func(s sentence) bool { return p.withdraws(s) && (s.namesCase(t) || s.quotes(values)) })
}

// withdraws reports whether documentation takes something back: in so many words, or by going without a successor.
func (p *productChange) withdraws(s sentence) bool {
	if s.source == removedProse {
		return !slices.ContainsFunc(p.sentences, func(other sentence) bool { return other.source == addedProse && other.rewords(s) })
	}
	return s.source == addedProse && strs.Contains(s.text, "remov", "drop", "delet", "no longer", "anymore", "any more", "revert", "删除", "移除", "不再")
}

// rewords reports whether a sentence keeps all but a few words of another.
func (s sentence) rewords(old sentence) bool {
	kept := 0
	for word := range old.stems {
		if s.stems[word] {
			kept++
		}
	}
	return 5*kept >= 4*len(old.stems)
}

func (s sentence) quotes(values []string) bool {
	return slices.ContainsFunc(values, func(value string) bool { return strs.ContainsWord(s.text, strings.ToLower(value)) })
}

// namesCase reports whether a sentence has the words that set a test apart from others of the same code: two, or the only one.
func (s sentence) namesCase(t *traced) bool {
	own := stems(t.Name)
	for _, used := range t.Uses {
		if isKeyword := used.Form == symbolic.Access && len(used.Parts) == 0; !isKeyword {
			for word := range stems(used.Text) {
				delete(own, word)
			}
		}
	}
	heard, all := 0, 0
	for word := range own {
		if len(word) > 2 && !isCommonWord(word) {
			if all++; s.stems[word] {
				heard++
			}
		}
	}
	return heard >= 2 || heard == 1 && (all == 1 || slices.ContainsFunc(t.Uses, s.mentions))
}

// namesSubject reports whether a sentence names the product's code that a fact is about.
func (s sentence) namesSubject(f *fact) bool {
	if !f.source().OfProduct() {
		return slices.ContainsFunc(f.test.Uses, s.mentions)
	}
	return anyPart(f.subject, func(t *term) bool { return t.OfProduct() && s.mentions(t) })
}

// mentions reports whether a sentence has each word of a name.
func (s sentence) mentions(name *term) bool {
	words := slices.DeleteFunc(strs.Words(name.Text), func(word string) bool { return len(word) < 3 || isCommonWord(stem(word)) })
	return name.Form != symbolic.Literal && len(words) > 0 && lists.Every(words, func(word string) bool { return s.stems[stem(word)] })
}

func isCommonWord(word string) bool {
	return strs.OneOf(word, "test", "the", "and", "with", "for", "should", "when", "not", "that", "return", "from", "are", "has", "work", "valu", "can", "get", "new")
}
