package syntax

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
)

var bidiControl = &finding.Rule{
	ID:       "bidi-control",
	Title:    "Invisible character reorders code",
	Severity: finding.Medium,
	CWE:      []int{451},
	Why:      "An editor shows the line in another order than the compiler reads it, so a reviewer approves code that they did not see.",
	Fix:      `Remove the character, or write it as an escape such as \u202e.`,
}

// reordered reports each line that has a directional override, or another control
// but no right-to-left letter that would explain it.
func reordered(file *ir.File) []finding.Finding {
	// Every control starts with one of these two pairs of bytes.
	if !strings.Contains(file.Source, "\xe2\x80") && !strings.Contains(file.Source, "\xe2\x81") {
		return nil
	}
	var found []finding.Finding
	for number := 1; number <= file.LineCount(); number++ {
		line := file.Line(number)
		at := strings.IndexAny(line, "\u202d\u202e")
		if at < 0 {
			at = strings.IndexAny(line, "\u202a\u202b\u2066\u2067\u2068")
			if at < 0 || strings.ContainsFunc(line, isRightToLeft) || isPlainWrapper(line) {
				continue
			}
		}
		control := line[at : at+len("\u202e")]
		start := file.LineSpan(number).Start + uint32(at)
		place := finding.In(file.Path, file.Text, ir.Span{Start: start, End: start + uint32(len(control))})
		found = append(found, bidiControl.In(place, fmt.Sprintf("The invisible character %U can change the order in which this line is shown.", []rune(control)[0])))
	}
	return found
}

func isRightToLeft(r rune) bool {
	return unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko)
}

// isPlainWrapper reports whether a line's controls all run left to right, as those
// do that come with a phone number or a path pasted from another program.
func isPlainWrapper(line string) bool { return !strings.ContainsAny(line, "\u202b\u2067") }
