// Package strs holds the small questions about strings that package strings lacks:
// matching one of several choices, and finding the words of a name.
package strs

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// OneOf reports whether text equals one of the choices.
func OneOf(text string, choices ...string) bool { return slices.Contains(choices, text) }

// HasPrefix reports whether text starts with one of the prefixes.
func HasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// HasSuffix reports whether text ends with one of the suffixes.
func HasSuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

// Contains reports whether text holds one of the parts.
func Contains(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// ContainsWord reports whether text holds word with no ASCII letter or digit on either
// side. No text holds the empty word.
func ContainsWord(text, word string) bool {
	for from := 0; word != ""; from++ {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		from += at
		end := from + len(word)
		if (from == 0 || !isAlphanumeric(text[from-1])) && (end == len(text) || !isAlphanumeric(text[end])) {
			return true
		}
	}
	return false
}

func isAlphanumeric(b byte) bool {
	return '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
}

// Words splits a name or a sentence into lower-case words: "isn't a userID" gives
// isn't, a, user and id.
func Words(text string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, letter := range text {
		if unicode.IsUpper(letter) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(letter))
		previous = letter
	}
	return strings.FieldsFunc(spaced.String(), func(letter rune) bool {
		return !unicode.IsLetter(letter) && !unicode.IsDigit(letter) && letter != '\''
	})
}

// IsCapitalised reports whether a name starts with a capital letter.
func IsCapitalised(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}

// FirstLine returns text up to its first line break, without the space around it.
func FirstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return strings.TrimSpace(line)
}

// Indent returns the spaces and tabs that a line starts with.
func Indent(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// ShellWord returns text as one word of a POSIX shell's command, quoted if it needs to be.
func ShellWord(text string) string {
	special := func(r rune) bool {
		return r < utf8.RuneSelf && !isAlphanumeric(byte(r)) && !strings.ContainsRune("_-+=/.,:@", r)
	}
	if text != "" && !strings.ContainsFunc(text, special) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
