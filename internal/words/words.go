// Package words matches names and text against lists of words, and splits
// identifiers into the words that they are made of.
//
// A [List] is a constant string, so a table of names costs nothing at start-up.
// The functions that match one take their arguments in the order of package strings.
package words

import (
	"slices"
	"strings"
)

// List is a set of words with one space between them.
type List string

// Any reports whether a test holds for one of the list's words.
func (l List) Any(test func(word string) bool) bool {
	for rest := string(l); rest != ""; {
		word := rest
		if space := strings.IndexByte(rest, ' '); space >= 0 {
			word, rest = rest[:space], rest[space+1:]
		} else {
			rest = ""
		}
		if word != "" && test(word) {
			return true
		}
	}
	return false
}

// OneOf reports whether word is in the list.
func OneOf(word string, list List) bool {
	for from := 0; word != ""; from++ {
		next := strings.Index(string(list[from:]), word)
		if next < 0 {
			break
		}
		from += next
		if end := from + len(word); (from == 0 || list[from-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return !strings.Contains(word, " ")
		}
	}
	return false
}

// HasPrefix reports whether text starts with one of the prefixes.
func HasPrefix(text string, prefixes List) bool {
	return prefixes.Any(func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// HasSuffix reports whether text ends with one of the suffixes.
func HasSuffix(text string, suffixes List) bool {
	return suffixes.Any(func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

// Contains reports whether one of the fragments is anywhere in text.
func Contains(text string, fragments List) bool {
	return text != "" && fragments.Any(func(fragment string) bool { return strings.Contains(text, fragment) })
}

// ContainsFold is [Contains] for text in any case. The fragments must be in lower case.
func ContainsFold(text string, fragments List) bool {
	return Contains(strings.ToLower(text), fragments)
}

// ContainsAny is [Contains] for fragments that may have spaces.
func ContainsAny(text string, fragments ...string) bool {
	return slices.ContainsFunc(fragments, func(fragment string) bool { return strings.Contains(text, fragment) })
}
