package redact

import "strings"

func isLower(b byte) bool  { return 'a' <= b && b <= 'z' }
func isUpper(b byte) bool  { return 'A' <= b && b <= 'Z' }
func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isLetter(b byte) bool { return isLower(b | 0x20) }
func isAlnum(b byte) bool  { return isLetter(b) || isDigit(b) }
func isQuote(b byte) bool  { return b == '"' || b == '\'' || b == '`' }
func isHex(b byte) bool    { return isDigit(b) || 'a' <= b|0x20 && b|0x20 <= 'f' }
func isBase64(b byte) bool { return isAlnum(b) || b == '+' || b == '/' || b == '=' }

// inName reports whether a byte can be a part of a variable's or setting's name.
func inName(b byte) bool { return isAlnum(b) || b == '_' || b == '-' || b == '.' }

func fold(b byte) byte {
	if isUpper(b) {
		return b | 0x20
	}
	return b
}

// lower folds ASCII only, so that offsets hold for the original too.
func lower(text string) string {
	folded := []byte(text)
	for i, b := range folded {
		folded[i] = fold(b)
	}
	return string(folded)
}

// span returns the length of the prefix whose bytes all pass.
func span(text string, pass func(byte) bool) int {
	for i := range len(text) {
		if !pass(text[i]) {
			return i
		}
	}
	return len(text)
}

func all(text string, pass func(byte) bool) bool { return span(text, pass) == len(text) }

func some(text string, pass func(byte) bool) bool {
	return !all(text, func(b byte) bool { return !pass(b) })
}

// list is a set of words with a space between them. It costs nothing at start-up.
type list string

func (l list) has(word string) bool {
	return l.any(word, func(a, b string) bool { return a == b })
}

func (l list) in(text string) bool     { return l.any(text, strings.Contains) }
func (l list) opens(text string) bool  { return l.any(text, strings.HasPrefix) }
func (l list) closes(text string) bool { return l.any(text, strings.HasSuffix) }

func (l list) any(text string, match func(text, word string) bool) bool {
	for word := range strings.SplitSeq(string(l), " ") {
		if match(text, word) {
			return true
		}
	}
	return false
}

// words splits a name at punctuation, digits and humps, into lower case.
func words(name string) []string {
	var found []string
	for start := 0; start < len(name); {
		if !isLetter(name[start]) {
			start++
			continue
		}
		capitals := span(name[start:], isUpper)
		size := capitals + span(name[start+capitals:], isLower)
		if capitals > 1 && size > capitals {
			size = capitals - 1 // the last capital opens the next word: APIKey
		}
		found = append(found, strings.ToLower(name[start:start+size]))
		start += size
	}
	return found
}
