package cleanup

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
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

func capitalised(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first)
}

// list is a set of words, written with a space between them.
type list string

func (l list) has(word string) bool {
	for from := 0; word != ""; {
		next := strings.Index(string(l[from:]), word)
		if next < 0 {
			break
		}
		start := from + next
		from = start + len(word)
		if (start == 0 || l[start-1] == ' ') && (from == len(l) || l[from] == ' ') {
			return true
		}
	}
	return false
}

func (l list) any(holds func(word string) bool) bool {
	for word := range strings.SplitSeq(string(l), " ") {
		if word != "" && holds(word) {
			return true
		}
	}
	return false
}

func (l list) starts(text string) bool {
	return l.any(func(word string) bool { return strings.HasPrefix(text, word) })
}

func (l list) ends(text string) bool {
	return l.any(func(word string) bool { return strings.HasSuffix(text, word) })
}

func (l list) occursIn(text string) bool {
	return l.any(func(word string) bool { return strings.Contains(text, word) })
}

// namesPartOf reports whether the list has one of a file's folders, or its name up to the first dot.
func (l list) namesPartOf(file string) bool {
	for part := range strings.SplitSeq(file, "/") {
		if stem, _, _ := strings.Cut(part, "."); l.has(stem) {
			return true
		}
	}
	return false
}
