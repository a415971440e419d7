package sitter

import (
	"regexp"
	"sync"
)

// Gaps returns a [FrontEnd.Mask] that overwrites the first group of each match of a
// pattern with a filler, padded with spaces. Its arguments are patterns and fillers
// in turn. A match within a string is harmless, as texts come from the source.
func Gaps(patternsAndFillers ...string) func(input []byte, root Node) {
	compiled := sync.OnceValue(func() (patterns []*regexp.Regexp) {
		for i := 0; i < len(patternsAndFillers); i += 2 {
			patterns = append(patterns, regexp.MustCompile(patternsAndFillers[i]))
		}
		return patterns
	})
	return func(input []byte, _ Node) {
		for i, pattern := range compiled() {
			for _, match := range pattern.FindAllSubmatchIndex(input, -1) {
				Overwrite(input[match[2]:match[3]], patternsAndFillers[2*i+1])
			}
		}
	}
}

// Overwrite fills text with a filler and then spaces.
func Overwrite(text []byte, filler string) {
	for i := copy(text, filler); i < len(text); i++ {
		text[i] = ' '
	}
}
