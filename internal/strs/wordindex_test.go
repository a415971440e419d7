package strs

import (
	"slices"
	"testing"
)

func TestAWordIndexAnswersAsContainsWordDoes(t *testing.T) {
	texts := []string{"a_b ab, 1.50 -3", "", "ab ab 你好 x->y", "11.5 a_bc"}
	index := IndexWords(texts...)
	for _, whole := range texts {
		for start := range len(whole) {
			for end := start; end <= len(whole); end++ {
				var want []int
				for at, text := range texts {
					if ContainsWord(text, whole[start:end]) {
						want = append(want, at)
					}
				}
				if got := slices.Collect(index.Holders(whole[start:end])); !slices.Equal(got, want) {
					t.Errorf("%q: got %v, want %v", whole[start:end], got, want)
				}
			}
		}
	}
}
