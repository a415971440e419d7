package citation

import (
	"fmt"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/repo"
)

// Numbered returns the lines from first to last, each after its number.
func Numbered(text *ir.Text, first, last int) string {
	var out strings.Builder
	for line := max(first, 1); line <= min(last, text.LineCount()); line++ {
		fmt.Fprintf(&out, "%5d   %s\n", line, text.Line(line))
	}
	return out.String()
}

// Changed returns what differs between two versions, with some lines around it.
// Lines that remain have their new numbers; "+" and "-" mark the others.
func Changed(before, after *ir.Text, around int) string {
	var out strings.Builder
	shown := 0
	hunks := repo.Hunks(before.Source, after.Source)
	for index, hunk := range hunks {
		if hunk.NewStart-around > shown+1 {
			out.WriteString("        …\n")
		}
		out.WriteString(Numbered(after, max(shown+1, hunk.NewStart-around), hunk.NewStart-1))
		for line := hunk.OldStart; line < hunk.OldEnd; line++ {
			fmt.Fprintf(&out, "      - %s\n", before.Line(line))
		}
		for line := hunk.NewStart; line < hunk.NewEnd; line++ {
			fmt.Fprintf(&out, "%5d + %s\n", line, after.Line(line))
		}
		shown = hunk.NewEnd - 1 + around
		if index+1 < len(hunks) {
			shown = min(shown, hunks[index+1].NewStart-1)
		}
		out.WriteString(Numbered(after, hunk.NewEnd, shown))
	}
	return out.String()
}

// Fence wraps untrusted text for a prompt, in a fence that the text cannot close.
func Fence(title, text string) string {
	size := len("```")
	for backticks := range strings.FieldsFuncSeq(title+"\n"+text, func(r rune) bool { return r != '`' }) {
		size = max(size, len(backticks)+1)
	}
	fence := strings.Repeat("`", size)
	return fmt.Sprintf("%s %q\n%s\n%s\n", fence, title, strings.TrimRight(text, "\n"), fence)
}
