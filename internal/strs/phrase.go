package strs

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Phrase is the words of an identifier, a path or a sentence, in lower case.
type Phrase []string

// PhraseOf divides text at whatever is no letter, and at the humps of camel case:
// "resetAPIToken2" and "reset_api_token" both give reset, api, token.
func PhraseOf(text string) Phrase {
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
	return slices.ContainsFunc(p, list.Has)
}

// EndsWith reports whether the last word is in the list.
func (p Phrase) EndsWith(list List) bool { return len(p) > 0 && list.Has(p[len(p)-1]) }

// HasPair reports whether a word of the first list stands right before one of the second.
func (p Phrase) HasPair(first, second List) bool {
	for at := 1; at < len(p); at++ {
		if second.Has(p[at]) && first.Has(p[at-1]) {
			return true
		}
	}
	return false
}
