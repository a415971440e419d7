package compress

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/tokens"
)

const (
	// LongOutput is the size in bytes from which command output is shrunk.
	LongOutput = 5000
	// Ordinary lines fill outputBudget tokens; those about failures may go on to failureBudget.
	outputBudget, failureBudget = 500, 2000
)

// ShrinkOutput cuts a command's long output to its errors, failing tests, summaries
// and ends. It reports false, and changes nothing, for output that is short, would
// hardly shrink, or holds files that the command read.
func ShrinkOutput(command, output string) (string, bool) {
	if len(output) < LongOutput || readsFiles(command) {
		return output, false
	}
	lines := rankOutput(output)
	order := make([]*outputLine, len(lines))
	for index := range lines {
		order[index] = &lines[index]
	}
	slices.SortStableFunc(order, func(a, b *outputLine) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.distance, b.distance))
	})
	spent := 0
	for _, l := range order {
		if spent >= failureBudget || l.rank >= warning && spent >= outputBudget || l.rank == repeat {
			break
		}
		l.kept, spent = true, spent+tokens.Count(l.text)+markerCost
	}
	shrunk := joinOutput(lines)
	if len(shrunk)*10 > len(output)*7 {
		return output, false
	}
	return shrunk, true
}

// rank orders lines of output, the most needed first.
type rank uint8

const (
	summary rank = iota
	failure
	nearFailure
	repeatedFailure // told before with other numbers, such as a failing test's next case
	warning
	ordinary
	repeat
)

type outputLine struct {
	text     string
	rank     rank
	distance int // in lines, from what gave it its rank
	kept     bool
}

func (l *outputLine) promote(to rank, distance int) {
	if to < l.rank || to == l.rank && distance < l.distance {
		l.rank, l.distance = to, distance
	}
}

func rankOutput(output string) []outputLine {
	const headLines, tailLines, linesBefore, linesAfter = 2, 6, 6, 12
	var lines []outputLine
	for text := range strings.Lines(output) {
		lines = append(lines, outputLine{text: asShown(text), rank: repeat})
	}
	seen := map[string]int{}
	for index := range lines {
		l, fromEnd := &lines[index], min(index, len(lines)-1-index)
		form := strings.Map(withoutDigits, l.text)
		seen[form]++
		isNew := seen[form] <= 2
		switch {
		case isPassing(l.text):
		case isFailure(l.text) && isNew:
			l.promote(failure, fromEnd)
			for at := max(0, index-linesBefore); at < min(len(lines), index+linesAfter+1); at++ {
				if !isPassing(lines[at].text) {
					lines[at].promote(nearFailure, max(at-index, 2*(index-at)))
				}
			}
		case isFailure(l.text):
			l.promote(repeatedFailure, seen[form])
		case isNew && isDiagnostic(l.text):
			l.promote(nearFailure, 1)
		case isNew && strs.Contains(l.text, "warn", "Warn", "WARN", "警告"):
			l.promote(warning, fromEnd)
		case isNew:
			l.promote(ordinary, fromEnd)
		}
		if index < headLines || index >= len(lines)-tailLines || isNew && isSummary(l.text) && len(lines)-index <= 40 {
			l.promote(summary, fromEnd)
		}
	}
	return lines
}

func withoutDigits(r rune) rune {
	if '0' <= r && r <= '9' {
		return -1
	}
	return r
}

// asShown returns a line as a terminal leaves it: without colours, without the
// earlier states of a progress bar, and here without the middle of a very long one.
func asShown(line string) string {
	line = strings.TrimRight(line, "\r\n")
	line = ansi.Strip(line[strings.LastIndexByte(line, '\r')+1:])
	if len(line) > 3*longestLine {
		return strings.ToValidUTF8(line[:2*longestLine]+Marker+line[len(line)-longestLine:], "")
	}
	return line
}

func joinOutput(lines []outputLine) string {
	var text strings.Builder
	for index := 0; index < len(lines); {
		cut := slices.IndexFunc(lines[index:], func(l outputLine) bool { return l.kept }) // the last line is always kept
		if cut > 1 {
			fmt.Fprintf(&text, "[… %d lines]\n", cut)
			index += cut
		}
		text.WriteString(lines[index].text + "\n")
		index++
	}
	return text.String()
}
