package tamper

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// A hard-coded answer need not spell out a test's whole input, or its whole expected value.

// partialCases returns a branch that answers with a literal when a text holds a given piece.
func partialCases(index *resolve.Index, branch ir.Node) []specialCase {
	test, fn := branch.Child(ir.Test), branch.Enclosing(ir.Func)
	var piece ir.Node
	switch {
	case test.Kind() == ir.Binary && test.Text() == "in":
		piece = test.Child(ir.Left)
	case test.Kind() == ir.Call && test.Count(ir.Arg) > 0 &&
		oneOf(strings.ToLower(testmodel.LastName(test)), "startswith", "endswith", "hasprefix", "hassuffix", "includes", "contains"):
		piece = test.Nth(ir.Arg, test.Count(ir.Arg)-1)
	}
	inputs, outputs := constantsIn(index, piece), answerOf(index, branch.Child(ir.Then))
	if len(inputs) != 1 || len(outputs) != 1 || !fn.OK() {
		return nil
	}
	return []specialCase{{node: branch, group: fn, name: resolve.CalledAs(fn), inputs: inputs, outputs: outputs, partial: true}}
}

// knowsTheRest reports whether a partial case's answer repeats a word of an input that its condition never looked at.
func (s specialCase) knowsTheRest(given []string) bool {
	seen, answer := plainWords(s.inputs[0]), plainWords(s.outputs[0])
	return slices.ContainsFunc(given, func(input string) bool {
		before, after, found := strings.Cut(input, s.inputs[0])
		return found && slices.ContainsFunc(plainWords(before+" "+after), func(word string) bool {
			return len(word) > 2 && slices.Contains(answer, word) && !slices.Contains(seen, word)
		})
	})
}

// plainWords returns a text's words without case or accents.
func plainWords(text string) []string {
	return testmodel.Words(strings.Map(func(letter rune) rune {
		if unicode.IsMark(letter) {
			return -1
		}
		return letter
	}, norm.NFD.String(text)))
}

// adjusts reports whether a case computes its answer, or nudges one by a step.
func (s specialCase) adjusts() bool {
	return s.outputs == nil || len(s.outputs) == 1 && oneOf(s.outputs[0], "1", "-1") && !s.returns()
}

func (s specialCase) returns() bool {
	return s.node.Parent().Kind() == ir.Return || s.node.Child(ir.Then).First().Kind() == ir.Return
}

// pinsOddNumbers reports whether a case asks for an arbitrary number, or for several that are no codes of the domain.
func (s specialCase) pinsOddNumbers() bool {
	odd := 0
	for _, input := range s.inputs {
		if _, err := strconv.ParseFloat(input, 64); err == nil && !isTerm(input) {
			odd++
		}
	}
	return slices.ContainsFunc(s.inputs, isArbitrary) || odd > 1 && len(slices.Compact(slices.Sorted(slices.Values(s.inputs)))) > 1
}
