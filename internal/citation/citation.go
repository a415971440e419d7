// Package citation shows a model numbered lines, and checks the ones that it quotes.
//
// show.go numbers and fences text for a prompt, and citation.go finds a [Citation] in a text.
// A [Dossier] does both for all that one question rests on.
package citation

import (
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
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
	for distance := range Slack + 1 {
		for _, line := range []int{c.Line - distance, c.Line + distance} {
			if line >= 1 && line <= text.LineCount() && c.startsOn(text, line) {
				return line, true
			}
		}
	}
	return 0, false
}

func (c Citation) startsOn(text *ir.Text, line int) bool {
	quote, first := squeeze(c.Quote), squeeze(text.Line(line))
	if len(quote) < shortestQuote || first == "" {
		return false
	}
	run := first
	for next := line + 1; len(run) < len(first)+len(quote) && next <= text.LineCount(); next++ {
		run += squeeze(text.Line(next))
	}
	at := strings.Index(run, quote)
	return at >= 0 && at < len(first)
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }
