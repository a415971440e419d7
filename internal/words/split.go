package words

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Phrase is the words of an identifier, a path or a sentence, in lower case.
type Phrase []string

// Split divides text at whatever is no letter, and at the humps of camel case:
// "resetAPIToken2" and "reset_api_token" both give reset, api, token.
func Split(text string) Phrase {
	var phrase Phrase
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		start, afterCapital := 0, false
		for at, r := range run {
			capital := unicode.IsUpper(r)
			if capital && at > 0 && (!afterCapital || startsLower(run[at+utf8.RuneLen(r):])) {
				phrase, start = append(phrase, strings.ToLower(run[start:at])), at
			}
			afterCapital = capital
		}
		phrase = append(phrase, strings.ToLower(run[start:]))
	}
	return phrase
}

func startsLower(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(first)
}

// Has reports whether one of the words is in the list.
func (p Phrase) Has(list List) bool {
	return slices.ContainsFunc(p, func(word string) bool { return OneOf(word, list) })
}

// EndsWith reports whether the last word is in the list.
func (p Phrase) EndsWith(list List) bool { return len(p) > 0 && OneOf(p[len(p)-1], list) }

// HasPair reports whether a word of the first list stands right before one of the second.
func (p Phrase) HasPair(first, second List) bool {
	for at := 1; at < len(p); at++ {
		if OneOf(p[at], second) && OneOf(p[at-1], first) {
			return true
		}
	}
	return false
}

// Capitalised reports whether a name starts with a capital letter.
func Capitalised(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}
