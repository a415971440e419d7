package redact

import "strings"

// list is a set of words with a space between them. It costs nothing at start-up.
type list string

func (l list) has(word string) bool {
	return l.any(word, func(a, b string) bool { return a == b })
}

// foundIn, prefixOf and suffixOf report whether any word of the list is that of a text.
func (l list) foundIn(text string) bool  { return l.any(text, strings.Contains) }
func (l list) prefixOf(text string) bool { return l.any(text, strings.HasPrefix) }
func (l list) suffixOf(text string) bool { return l.any(text, strings.HasSuffix) }

func (l list) any(text string, match func(text, word string) bool) bool {
	for word := range strings.SplitSeq(string(l), " ") {
		if match(text, word) {
			return true
		}
	}
	return false
}
