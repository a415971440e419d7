package redact

import (
	"strings"
	"unicode"

	"github.com/lingflow/lingflow/internal/strs"
)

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

// prefixLength returns the length of the prefix whose bytes all pass.
func prefixLength(text string, pass func(byte) bool) int {
	for i := range len(text) {
		if !pass(text[i]) {
			return i
		}
	}
	return len(text)
}

func all(text string, pass func(byte) bool) bool { return prefixLength(text, pass) == len(text) }

func some(text string, pass func(byte) bool) bool {
	return !all(text, func(b byte) bool { return !pass(b) })
}

func countDigits(text string) int {
	count := 0
	for i := range len(text) {
		if isDigit(text[i]) {
			count++
		}
	}
	return count
}

// words returns the words of a name that are in ASCII, as all of our lists are.
func words(name string) []string {
	return strs.PhraseOf(strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return ' '
		}
		return r
	}, name))
}
