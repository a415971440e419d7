package cleanup

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/lingflow/lingflow/internal/strs"
)

// words yields each run of letters, digits and underscores that opens with no digit, and its offset.
func words(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for end := 0; end < len(text); end++ {
			start := end
			for end < len(text) && inWord(text[end]) {
				end++
			}
			if end > start && text[start] > '9' && !yield(start, text[start:end]) {
				return
			}
		}
	}
}

func inWord(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' || c >= utf8.RuneSelf }

// occurrences yields each offset at which name stands in text as a whole word.
func occurrences(text, name string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; {
			next := strings.Index(text[from:], name)
			if next < 0 {
				return
			}
			start := from + next
			from = start + len(name)
			if (start == 0 || !inWord(text[start-1])) && (from == len(text) || !inWord(text[from])) && !yield(start) {
				return
			}
		}
	}
}

func hasWord(text, name string) bool {
	for range occurrences(text, name) {
		return true
	}
	return false
}

// compound reports whether a word is in snake or camel case, and so is no word of prose.
func compound(word string) bool {
	for index := 1; index < len(word); index++ {
		if word[index] == '_' || word[index-1] == '_' || (word[index]-'A' < 26 && word[index-1]-'a' < 26) {
			return true
		}
	}
	return false
}

// pathHas reports whether one of a file's folders, or its name up to the first dot, is among names.
func pathHas(file string, names strs.List) bool {
	for part := range strings.SplitSeq(file, "/") {
		if stem, _, _ := strings.Cut(part, "."); names.Has(stem) {
			return true
		}
	}
	return false
}
