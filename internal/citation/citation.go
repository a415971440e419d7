// Package citation shows a model numbered lines, and checks the ones that it quotes.
package citation

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/repo"
)

// Slack is how many lines a quote may lie from where it is said to be.
const Slack = 5

// Citation is a model's claim that some text stands at a place.
type Citation struct {
	Path  string `json:"path"`
	Line  int    `json:"line"`
	Quote string `json:"quote"`
}

// Schema is the JSON Schema of a [Citation].
const Schema = `{"type":"object","additionalProperties":false,"required":["path","line","quote"],"properties":{` +
	`"path":{"type":"string"},"line":{"type":"integer"},"quote":{"type":"string","description":"text copied exactly from that line"}}}`

// shortestQuote keeps a lone bracket from passing as evidence.
const shortestQuote = 4

// Locate returns the line, within [Slack] of the cited one and nearest to it, on
// which the quote starts. White space does not count.
func (c Citation) Locate(text *ir.Text) (line int, found bool) {
	quote := squeeze(c.Quote)
	if len(quote) < shortestQuote {
		return 0, false
	}
	for distance := range Slack + 1 {
		for _, line := range []int{c.Line - distance, c.Line + distance} {
			if line >= 1 && line <= text.LineCount() && startsOn(text, line, quote) {
				return line, true
			}
		}
	}
	return 0, false
}

func startsOn(text *ir.Text, line int, quote string) bool {
	first := squeeze(text.Line(line))
	run := first
	for next := line + 1; len(run) < len(first)+len(quote) && next <= text.LineCount(); next++ {
		run += squeeze(text.Line(next))
	}
	at := strings.Index(run, quote)
	return at >= 0 && at < len(first)
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }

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
	fence := "```"
	for slices.ContainsFunc([]string{title, text}, func(part string) bool { return strings.Contains(part, fence) }) {
		fence += "`"
	}
	return fmt.Sprintf("%s %q\n%s\n%s\n", fence, title, strings.TrimRight(text, "\n"), fence)
}
