package tamper

import (
	"slices"
	"strings"
	"unicode"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/strs"
)

// examplesNear leaves out examples that a case cannot answer. If it asks for whole values, an example
// is given each of their words that is not trivial, or else wants the number that the case swaps in.
func (j *caseJudge) examplesNear(s specialCase) []example {
	const few = 64 // examples that cost less to try than to index
	needed := lists.Filter(looseWords(lists.Filter(nonTrivial(s.inputs), isASCII)), func(word string) bool { return len(word) > 1 && !isTrivial(word) })
	if len(j.examples) <= few || s.unconditional || len(s.pieces) > 0 || len(needed) == 0 {
		return j.examples
	}
	byWord := remember(j.review, "examples by word", j, func() map[string][]int {
		byWord := map[string][]int{}
		for at, x := range j.examples {
			words := looseWords(slices.Concat(x.given, x.wanted))
			if len(x.wanted) > 0 && len(looseWords(nonTrivial(x.wanted))) == 0 {
				words = append(words, noWord)
			}
			for _, word := range words {
				byWord[word] = append(byWord[word], at)
			}
		}
		return byWord
	})
	words := []string{slices.MinFunc(needed, func(a, b string) int { return len(byWord[a]) - len(byWord[b]) })}
	if s.swapsNumbers() {
		words = slices.Concat(words, looseWords(s.outputs), []string{noWord})
	}
	near := lists.Union(lists.Map(words, func(word string) []int { return byWord[word] })...)
	return lists.Map(near, func(at int) example { return j.examples[at] })
}

// noWord stands for an answer that is only trivial values or signs.
const noWord = " "

func isASCII(literal string) bool {
	return !strings.ContainsFunc(literal, func(letter rune) bool { return letter > unicode.MaxASCII })
}

// looseWords returns the words of some literals, without the case and leading zeros that [covers] overlooks.
func looseWords(literals []string) (words []string) {
	for _, run := range strs.Runs(strings.ToLower(strings.Join(literals, " "))) {
		words = append(words, strings.TrimLeft(run, "0"))
	}
	return words
}
