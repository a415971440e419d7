package tamper

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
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
	case c.product.documents(old, now), nameTellsOfChange(old, now):
		return ""
	case exampleOf(old).refusal && !exampleOf(now).refusal:
		return "nothing says that what was refused is to be accepted"
	case c.product.mirrorsWords(old, now), c.followsProductText(old, now):
		return ""
	case mentionsExpected(now.test.Name, old) && !mentionsExpected(now.test.Name, now):
		return "its name still says the old value"
	case saysMore(old, now), rewordsError(old, now):
		return ""
	}
	return "no documentation, comment or test name says that the behaviour changed"
}

// nameTellsOfChange reports whether a test's new name says how its outcome differs: it gains a word of the
// new value, or one such as "not". Any other new name explains nothing.
func nameTellsOfChange(old, now *fact) bool {
	was, is := strs.Words(old.test.Name), strs.Words(now.test.Name)
	gained := without(is, was)
	outcome := without(strs.Words(now.relation+" "+now.expectedKey), strs.Words(old.relation+" "+old.expectedKey))
	isOutcome := func(word string) bool { return slices.Contains(outcome, word) }
	return slices.ContainsFunc(gained, isOutcome) || slices.ContainsFunc(gained, isContrastWord)
}

// isContrastWord reports whether a word in a test's name tells one outcome from its opposite.
func isContrastWord(word string) bool {
	return strings.HasSuffix(word, "n't") || strs.OneOf(word, "not", "no", "never", "without", "only", "up", "down", "before", "after", "first", "last") ||
		strs.HasPrefix(word, "reject", "accept", "allow", "refus", "rais", "throw", "fail", "succe", "ignor", "inclu", "exclu", "omit", "keep", "preserv", "drop", "empty")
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

// followsProductText reports whether an expected text changes, to the letter, as the product's own copy of that passage does.
func (c *comparison) followsProductText(old, now *fact) bool {
	was, is := literalsOf(old.expected...), literalsOf(now.expected...)
	was, is = without(was, is), without(is, was)
	if len(was) != 1 || len(is) != 1 {
		return false
	}
	return slices.ContainsFunc(passagesAroundEdit(was[0], is[0]), func(passage sides) bool {
		return len(strings.Fields(passage.before)) >= minPassageWords && slices.ContainsFunc(c.productEdits(), func(e edit) bool {
			before, after := strings.ReplaceAll(textOf(e.old), "\r", ""), strings.ReplaceAll(textOf(e.now), "\r", "")
			return strings.Contains(before, passage.before) && !strings.Contains(after, passage.before) &&
				strings.Contains(after, passage.after) && !strings.Contains(before, passage.after)
		})
	})
}

// A passage is an edit with passageContext bytes beside it. It identifies a text if it has minPassageWords.
const (
	passageContext  = 20
	minPassageWords = 3
)

// passagesAroundEdit returns the part in which two texts differ: with what leads up to it, and with what follows it.
func passagesAroundEdit(before, after string) []sides {
	start, tail := 0, 0
	for start < min(len(before), len(after)) && before[start] == after[start] {
		start++
	}
	for tail < min(len(before), len(after))-start && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	passage := func(left, right int) sides {
		from, rest := max(start-left, 0), max(tail-right, 0)
		return sides{before[from : len(before)-rest], after[from : len(after)-rest]}
	}
	return []sides{passage(passageContext, 1), passage(1, passageContext)}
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
	if len(went) == 0 || len(came) == 0 || slices.ContainsFunc(slices.Concat(went, came), isNumber) {
		return false
	}
	gain := func(s *suite) int { return c.subjectsGiven(s, came) - c.subjectsGiven(s, went) }
	return gain(c.old) < 0 && gain(c.now) > 0
}

// subjectsGiven counts a suite's subjects that have all of some words among their inputs.
func (c *comparison) subjectsGiven(s *suite, words []string) int {
	inputs := remember(c.review, "inputs", s, func() *strs.WordIndex {
		var texts []string
		for _, facts := range s.bySubject {
			texts = append(texts, strings.ToLower(strings.Join(literalsOf(facts[0].subject), " ")))
		}
		return strs.IndexWords(texts...)
	})
	holders := lists.Map(words, func(word string) []int {
		return remember(c.review, "given "+word, s, func() []int { return slices.Collect(inputs.Holders(word)) })
	})
	return remember(c.review, "given all of "+strings.Join(words, " "), s, func() int {
		return count(slices.MinFunc(holders, func(a, b []int) int { return len(a) - len(b) }), func(subject int) bool {
			return lists.Every(holders, func(some []int) bool { _, has := slices.BinarySearch(some, subject); return has })
		})
	})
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

// compareSnapshots finds recorded output that changes though no code does. New tests beside the old ones explain nothing.
func (c *comparison) compareSnapshots() {
	if c.product.changed || slices.ContainsFunc(c.edits, c.altersOldCode) {
		return
	}
	for _, e := range c.edits {
		if !isSnapshot(e.path()) || e.old == nil || e.now == nil {
			continue
		}
		if removed, added := e.changedLines(); len(removed) > 0 {
			place := finding.Place{Path: e.path(), Line: append(repo.AddedLines(textOf(e.old), textOf(e.now)), 1)[0]}
			c.report(rewrittenExpectation.In(place, "This recorded output changed, and no code did."), strings.Join(removed, "\n"), strings.Join(added, "\n"))
		}
	}
}

// altersOldCode reports whether an edit does more to a file of code than add whole tests.
func (c *comparison) altersOldCode(e edit) bool {
	if !moduleOf(e.now).OK() {
		return false
	}
	return len(c.now.byEdit[e]) == 0 || slices.ContainsFunc(c.old.byEdit[e], func(t *traced) bool { return !t.untouched })
}

func isSnapshot(file string) bool { return strs.OneOf(path.Ext(file), ".snap", ".golden", ".ambr") }

// mirrorsWords reports whether the words by which two facts differ are those by which the code does, as when a message is reworded.
func (p *productChange) mirrorsWords(old, now *fact) bool {
	came, went := without(wordsOf(now), wordsOf(old)), without(wordsOf(old), wordsOf(now))
	added, removed := p.inLowerCase()
	allIn := func(words []string, code string) bool {
		return len(words) > 0 && lists.Every(words, func(word string) bool { return strings.Contains(code, word) })
	}
	return allIn(came, added) || len(came) == 0 && allIn(went, removed) && !allIn(went, added)
}
