package java

import (
	"regexp"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lang/literal"
)

// unicodeEscape also matches an escaped backslash, which starts no escape.
var unicodeEscape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\\\|\\u+[0-9a-fA-F]{4}`) })

// hiddenCode finds a comment or a string that a \u escape ends early. The compiler
// decodes those before all else and the grammar does not, so what follows one runs unread.
func hiddenCode(file *ir.File) (at ir.Span, found bool) {
	if !strings.Contains(file.Source, `\u`) {
		return at, false
	}
	for _, comment := range file.Comments {
		if commentEndsEarly(decodeUnicode(file.Slice(comment))) {
			return comment, true
		}
	}
	for text := range file.Root().Find(ir.String) {
		if stringEndsEarly(decodeUnicode(file.Slice(text.Span()))) {
			return text.Span(), true
		}
	}
	return at, false
}

func decodeUnicode(source string) string {
	if !strings.Contains(source, `\u`) {
		return source
	}
	return unicodeEscape().ReplaceAllStringFunc(source, func(escape string) string {
		if escape == `\\` {
			return escape
		}
		return literal.Escapes{Hex: "u"}.Decode(`\u` + escape[len(escape)-4:])
	})
}

func commentEndsEarly(comment string) bool {
	body, end := comment[min(len(comment), len("/*")):], "*/"
	if strings.HasPrefix(comment, "//") {
		body, end = literal.Newlines(body), "\n"
	}
	_, rest, _ := strings.Cut(body, end)
	return strings.TrimSpace(rest) != ""
}

func stringEndsEarly(text string) bool {
	quote := `"`
	if strings.HasPrefix(text, `"""`) {
		quote = `"""`
	}
	body, quoted := strings.CutPrefix(text, quote)
	for at := 0; quoted && at < len(body)-len(quote); at++ {
		if body[at] == '\\' {
			at++
		} else if strings.HasPrefix(body[at:], quote) {
			return true
		}
	}
	return false
}
