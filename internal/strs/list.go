package strs

import "strings"

// List is a long set of choices, written as one constant with a space between them.
type List string

// Has reports whether word is in the list.
func (l List) Has(word string) bool {
	for from := 0; word != ""; from++ {
		next := strings.Index(string(l[from:]), word)
		if next < 0 {
			break
		}
		from += next
		if end := from + len(word); (from == 0 || l[from-1] == ' ') && (end == len(l) || l[end] == ' ') {
			return !strings.Contains(word, " ")
		}
	}
	return false
}

// HasPrefixOf reports whether text starts with one of the list's words.
func (l List) HasPrefixOf(text string) bool {
	return l.Any(func(word string) bool { return strings.HasPrefix(text, word) })
}

// HasSuffixOf reports whether text ends with one of the list's words.
func (l List) HasSuffixOf(text string) bool {
	return l.Any(func(word string) bool { return strings.HasSuffix(text, word) })
}

// OccursIn reports whether one of the list's words is anywhere in text.
func (l List) OccursIn(text string) bool {
	return text != "" && l.Any(func(word string) bool { return strings.Contains(text, word) })
}

// OccursInFold is [List.OccursIn] for text in any case. The list must be in lower case.
func (l List) OccursInFold(text string) bool { return l.OccursIn(strings.ToLower(text)) }

// Any reports whether one of the list's words passes a test.
func (l List) Any(test func(word string) bool) bool {
	for word := range strings.SplitSeq(string(l), " ") {
		if word != "" && test(word) {
			return true
		}
	}
	return false
}

// ContainsFold is [Contains] for text in any case. The parts must be in lower case.
func ContainsFold(text string, parts ...string) bool {
	return Contains(strings.ToLower(text), parts...)
}
