// Package literal decodes the string literals of Python, JavaScript and Java.
package literal

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Escapes is a language's set of backslash escapes. All have octal ones, and join
// a line that ends in a backslash to the next.
type Escapes struct {
	// Letters pairs each escaped character with what it stands for.
	Letters string
	// Hex holds the letters, of x, u and U, that hexadecimal digits follow.
	Hex string
	// KeepUnknown leaves the backslash of any other escape in the value.
	KeepUnknown bool
}

// Newlines returns text with every line ending as "\n".
func Newlines(text string) string {
	if strings.IndexByte(text, '\r') < 0 {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Decode returns the value of the text between a literal's quotes.
func (e Escapes) Decode(text string) string {
	text = Newlines(text)
	if strings.IndexByte(text, '\\') < 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	for {
		plain, rest, found := strings.Cut(text, `\`)
		out.WriteString(plain)
		if !found || rest == "" {
			return out.String()
		}
		text = e.escape(&out, rest)
	}
}

// escape writes the escape with which text starts, and returns what follows it.
func (e Escapes) escape(out *strings.Builder, text string) string {
	if text[0] == '\n' {
		return text[1:]
	}
	for i := 0; i < len(e.Letters); i += 2 {
		if e.Letters[i] == text[0] {
			out.WriteByte(e.Letters[i+1])
			return text[1:]
		}
	}
	if code, rest, ok := e.number(text); ok {
		if next, escaped := strings.CutPrefix(rest, `\`); escaped && next != "" && utf16.IsSurrogate(code) {
			if low, after, ok := e.number(next); ok && utf16.DecodeRune(code, low) != utf8.RuneError {
				code, rest = utf16.DecodeRune(code, low), after
			}
		}
		out.WriteRune(code)
		return rest
	}
	if e.KeepUnknown {
		out.WriteByte('\\')
	}
	out.WriteByte(text[0])
	return text[1:]
}

func (e Escapes) number(text string) (code rune, rest string, ok bool) {
	head := text[:min(len(text), 3)]
	if octal := len(head) - len(strings.TrimLeft(head, "01234567")); octal > 0 {
		return parse(text[:octal], 8, text[octal:])
	}
	if strings.IndexByte(e.Hex, text[0]) < 0 {
		return 0, "", false
	}
	if strings.HasPrefix(text, "u{") {
		if end := strings.IndexByte(text[:min(len(text), len("u{00000000}"))], '}'); end > 0 {
			return parse(text[2:end], 16, text[end+1:])
		}
	}
	end := 1 + 2<<strings.IndexByte("xuU", text[0]) // 2, 4 or 8 digits
	if end > len(text) {
		return 0, "", false
	}
	return parse(text[1:end], 16, text[end:])
}

func parse(digits string, base int, rest string) (rune, string, bool) {
	code, err := strconv.ParseUint(digits, base, 31)
	return rune(code), rest, err == nil
}
