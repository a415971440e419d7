// Package css reads the declarations of CSS, SCSS and Less. It accepts any text.
package css

import (
	"iter"
	"path"
	"strings"
	"unicode"

	"github.com/lingflow/lingflow/internal/strs"
)

// Declaration is "property: value".
type Declaration struct {
	Property string // in lower case, unless it is a variable
	Value    string // with its comments blanked out
	Offset   int    // of Value in the text
	// Within are the selectors and at-rules around it, outermost first, up to 64. The slice is reused.
	Within []string
}

// maxWithin keeps the cost of reading [Declaration.Within] from growing with the depth.
const maxWithin = 64

// IsStylesheet reports whether a file is one that [Declarations] reads.
func IsStylesheet(file string) bool {
	return strs.OneOf(path.Ext(file), ".css", ".scss", ".less", ".pcss")
}

// Declarations yields those of a style sheet, or of a style attribute.
func Declarations(text string) iter.Seq[Declaration] {
	return func(yield func(Declaration) bool) {
		text := withoutComments(text)
		var within []string
		for start := 0; start < len(text); {
			end := start + indexOutside(text[start:], "{};")
			if end < len(text) && text[end] == '{' {
				within = append(within, strings.TrimSpace(text[start:end]))
			} else if declaration, ok := declarationIn(text[start:end], start, within[:min(len(within), maxWithin)]); ok && !yield(declaration) {
				return
			}
			if end < len(text) && text[end] == '}' && len(within) > 0 {
				within = within[:len(within)-1]
			}
			start = end + 1
		}
	}
}

func declarationIn(statement string, offset int, within []string) (Declaration, bool) {
	property, value, found := strings.Cut(statement, ":")
	name := strings.TrimSpace(property)
	if !found || name == "" || strings.ContainsAny(name, " \t\n(") {
		return Declaration{}, false
	}
	if !IsVariable(name) {
		name = strings.ToLower(name)
	}
	trimmed := strings.TrimLeftFunc(value, unicode.IsSpace)
	offset += len(statement) - len(trimmed)
	trimmed, _, _ = strings.Cut(trimmed, "!")
	return Declaration{name, strings.TrimSpace(trimmed), offset, within}, true
}

// IsVariable reports whether a property defines a custom property, or a variable of SCSS or Less.
func IsVariable(property string) bool {
	return strs.HasPrefix(property, "--", "$", "@")
}

// Split yields the parts of a value between any of the separators, with their
// offsets. A string or a function with its arguments stays whole.
func Split(value, separators string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for start := 0; start < len(value); {
			end := start + indexOutside(value[start:], separators)
			part := strings.TrimLeftFunc(value[start:end], unicode.IsSpace)
			if part != "" && !yield(end-len(part), strings.TrimSpace(part)) {
				return
			}
			start = end + 1
		}
	}
}

// indexOutside returns the first of chars that is in no string, bracket or
// interpolation, or else the text's length.
func indexOutside(text, chars string) int {
	depth := 0
	for index := 0; index < len(text); index++ {
		switch c := text[index]; {
		case depth == 0 && strings.IndexByte(chars, c) >= 0:
			return index
		case c == '"' || c == '\'':
			index = stringEnd(text, index)
		case c == '\\':
			index++
		case c == '(':
			depth++
		case strings.IndexByte("#$@", c) >= 0 && strings.HasPrefix(text[index+1:], "{"):
			depth, index = depth+1, index+1
		case c == '{' && depth > 0:
			depth++
		case (c == ')' || c == '}') && depth > 0:
			depth--
		}
	}
	return len(text)
}

// stringEnd returns the index of the closing quote. A string ends with its line.
func stringEnd(text string, open int) int {
	for index := open + 1; index < len(text); index++ {
		switch text[index] {
		case '\\':
			index++
		case text[open], '\n':
			return index
		}
	}
	return len(text)
}

// withoutComments blanks comments, which keeps every offset.
func withoutComments(text string) string {
	blanked := []byte(text)
	for index := 0; index < len(text); index++ {
		closer := ""
		switch rest := text[index:]; {
		case rest[0] == '"' || rest[0] == '\'':
			index = stringEnd(text, index)
		case strings.HasPrefix(rest, "url(") && !strings.HasPrefix(rest, `url("`) && !strings.HasPrefix(rest, "url('"):
			index += through(rest, ")") - 1
		case strings.HasPrefix(rest, "/*"):
			closer = "*/"
		case strings.HasPrefix(rest, "//"):
			closer = "\n"
		}
		if closer != "" {
			length := 2 + through(text[index+2:], closer)
			copy(blanked[index:], strings.Repeat(" ", length))
			index += length - 1
		}
	}
	return string(blanked)
}

// through returns the length of text up to and with closer, or all of it.
func through(text, closer string) int {
	if at := strings.Index(text, closer); at >= 0 {
		return at + len(closer)
	}
	return len(text)
}
