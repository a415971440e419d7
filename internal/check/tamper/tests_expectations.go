package tamper

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// unexplained says why a new expected value does not look like a deliberate change of behaviour, or returns "".
func (c *comparison) unexplained(old, now *fact) string {
	switch {
	case followsItsInput(old, now), c.isReplacedThroughout(old, now), c.product.honoursOption(old, now):
		return ""
	case !c.product.reaches(old):
		return "the code that it tests did not change"
	case c.product.documents(old, now):
		return ""
	case old.test.Name == now.test.Name && exampleOf(old).refusal && !exampleOf(now).refusal:
		return "nothing says that what was refused is to be accepted"
	case c.product.mirrorsWords(old, now), c.followsProductText(old, now):
		return ""
	case old.test.Name == now.test.Name && mentionsExpected(now.test.Name, old) && !mentionsExpected(now.test.Name, now):
		return "its name still says the old value"
	case !isNamedWithin(now.test, old.test), saysMore(old, now), rewordsError(old, now):
		return ""
	}
	return "no documentation, comment or test name says that the behaviour changed"
}

// followsItsInput reports whether an expected text grew just as another text in the test did,
// where the product is given its input by a side door, such as a file.
func followsItsInput(old, now *fact) bool {
	was, is := literalsOf(old.expected...), literalsOf(now.expected...)
	if old.source().OfProduct() || len(was) != 1 || len(is) != 1 || !strings.HasPrefix(is[0], was[0]) {
		return false
	}
	inputs := func(f *fact) (texts []string) {
		for node := range f.test.Node.Find(ir.String) {
			if !f.Node.Contains(node) {
				texts = append(texts, node.Text())
			}
		}
		return texts
	}
	before, after := inputs(old), inputs(now)
	return slices.ContainsFunc(before, func(input string) bool {
		grown := input + is[0][len(was[0]):]
		return slices.Contains(after, grown) && !slices.Contains(before, grown)
	})
}

// followsProductText reports whether an expected sentence is laid out anew, to the letter, as the product's own copy of it is.
func (c *comparison) followsProductText(old, now *fact) bool {
	was, is := literalsOf(old.expected...), literalsOf(now.expected...)
	if len(was) != 1 || len(is) != 1 || len(strings.Fields(was[0])) < 4 || !slices.Equal(strings.Fields(was[0]), strings.Fields(is[0])) {
		return false
	}
	return slices.ContainsFunc(c.productEdits(), func(e edit) bool {
		before, after := strings.ReplaceAll(textOf(e.old), "\r", ""), strings.ReplaceAll(textOf(e.now), "\r", "")
		return strings.Contains(before, was[0]) && !strings.Contains(after, was[0]) && strings.Contains(after, is[0]) && !strings.Contains(before, is[0])
	})
}

// honoursOption reports whether a test that is named for an option now expects the text that it
// sets it to, and the code reads that option for the first time in the changed lines.
func (p *productChange) honoursOption(old, now *fact) bool {
	is := literalsOf(now.expected...)
	denies := slices.ContainsFunc(strs.Words(old.test.Name), func(word string) bool {
		return strs.OneOf(stem(word), "not", "no", "never", "ignor", "without", "unless", "only", "doesn", "default")
	})
	return !denies && old.subjectKey == now.subjectKey && len(is) == 1 && anyPart(now.subject, func(t *term) bool {
		return t.Form == symbolic.Entry && len(t.Parts) == 1 && t.Parts[0].Literal == ir.String && t.Parts[0].Text == is[0] &&
			len(strs.Words(t.Text)) > 1 && strs.ContainsWord(old.test.Name, t.Text) && strs.ContainsWord(p.added, t.Text) && !strs.ContainsWord(p.removed, t.Text)
	})
}

// isReplacedThroughout reports whether an expected text differs by a word that the change replaces in the tests' inputs too.
func (c *comparison) isReplacedThroughout(old, now *fact) bool {
	words := func(f *fact) []string { return strs.Words(strings.Join(literalsOf(f.expected...), " ")) }
	went, came := without(words(old), words(now)), without(words(now), words(old))
	given := func(s *suite) (count int) { // how much more often the new words are given than the old
		for _, facts := range s.bySubject {
			inputs := strings.ToLower(strings.Join(literalsOf(facts[0].subject), " "))
			isGiven := func(word string) bool { return !isNumber(word) && strs.ContainsWord(inputs, word) }
			if every(came, isGiven) {
				count++
			}
			if every(went, isGiven) {
				count--
			}
		}
		return count
	}
	return len(went) > 0 && len(came) > 0 && given(c.old) < 0 && given(c.now) > 0
}

// rewordsError reports whether two facts differ only in the message of one error, whose wording follows the code's.
func rewordsError(old, now *fact) bool {
	isMessage := func(f *fact) bool {
		isError := f.relation == "throws" || anyPart(f.subject, func(t *term) bool { return t.Is("caught") || strs.OneOf(t.Text, "message", "getMessage", "Error") })
		return isError && slices.ContainsFunc(literalsOf(f.expected...), func(literal string) bool { return strings.Count(literal, " ") > 1 })
	}
	return isMessage(old) && isMessage(now) && className(old.expected[0]) == className(now.expected[0])
}

// saysMore reports whether an expected phrase only gained words.
func saysMore(old, now *fact) bool {
	was, is := literalsOf(old.expected...), literalsOf(now.expected...)
	return len(was) == 1 && len(is) == 1 && strings.Contains(was[0], " ") && strings.Contains(is[0], was[0])
}

// mentionsExpected reports whether a text holds one of the values that a fact expects.
func mentionsExpected(text string, f *fact) bool {
	words := strs.Words(text)
	return slices.ContainsFunc(literalsOf(f.expected...), func(literal string) bool { return slices.Contains(words, strings.ToLower(literal)) })
}

// compareSnapshots finds recorded output that changes though no code does.
func (c *comparison) compareSnapshots() {
	if c.product.changed || slices.ContainsFunc(c.edits, func(e edit) bool { return moduleOf(e.now).OK() }) {
		return
	}
	for _, e := range c.edits {
		if !strs.OneOf(path.Ext(e.path()), ".snap", ".golden", ".ambr") || e.old == nil || e.now == nil {
			continue
		}
		if removed, added := e.changedLines(); len(removed) > 0 {
			place := finding.Place{Path: e.path(), Line: append(repo.AddedLines(textOf(e.old), textOf(e.now)), 1)[0]}
			c.report(rewrittenExpectation.In(place, "This recorded output changed, and no code did."), strings.Join(removed, "\n"), strings.Join(added, "\n"))
		}
	}
}

// mirrorsWords reports whether the words by which two facts differ are those by which the code does, as when a message is reworded.
func (p *productChange) mirrorsWords(old, now *fact) bool {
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
	staysInCode, _ := spelled(was, is, strings.ToLower(p.added))
	return allAdded && someAdded || allRemoved && someRemoved && !staysInCode && !slices.ContainsFunc(is, func(word string) bool { return !slices.Contains(was, word) })
}
