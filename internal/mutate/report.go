package mutate

import (
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/redact"
)

// Report is how the tests fared against the mutants.
type Report struct {
	Killed   int `json:"killed"`
	Survived int `json:"survived"`
	// TimedOut mutants made the tests run on and on. They are not counted as killed.
	TimedOut int `json:"timed_out"`
	// Unreached mutants lie in a part of a line that no passing test evaluates.
	Unreached int `json:"unreached,omitempty"`
	// Dropped mutants did not compile.
	Dropped int `json:"dropped,omitempty"`
	// Untried mutants got no verdict; Notes say why.
	Untried int      `json:"untried,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	// Survivors holds at most one for each line.
	Survivors []Survivor `json:"survivors,omitempty"`
}

// Survivor is a change to the code that no test noticed.
type Survivor struct {
	Path     string `json:"path"`
	Line     int    `json:"line"`
	Operator string `json:"operator"`
	// Before and After are the whole lines that differ.
	Before string `json:"before"`
	After  string `json:"after"`
}

// Diff returns the lines with - and + before them.
func (s Survivor) Diff() string {
	diff := "- " + strings.ReplaceAll(s.Before, "\n", "\n- ")
	if s.After == "" {
		return diff
	}
	return diff + "\n+ " + strings.ReplaceAll(s.After, "\n", "\n+ ")
}

func (e *experiment) report() *Report {
	report := &Report{Notes: e.notes}
	counts := [...]*int{unreached: &report.Unreached, survived: &report.Survived, killed: &report.Killed,
		timedOut: &report.TimedOut, dropped: &report.Dropped, untried: &report.Untried}
	for _, mutant := range e.mutants {
		*counts[mutant.verdict]++
		last := len(report.Survivors) - 1
		if mutant.verdict == survived && (last < 0 || report.Survivors[last].Path != mutant.path() || report.Survivors[last].Line != mutant.Line()) {
			report.Survivors = append(report.Survivors, mutant.survivor())
		}
	}
	return report
}

func (m Mutant) survivor() Survivor {
	file := m.Node.File()
	lines := ir.Span{Start: file.LineSpan(m.Line()).Start, End: max(m.Edit.End, file.LineSpan(file.LineOf(m.Edit.End)).End)}
	before := file.Slice(lines)
	indent := before[:len(before)-len(strings.TrimLeft(before, " \t"))]
	show := func(text string) string {
		text = strings.NewReplacer("\r", "", "\n"+indent, "\n").Replace(strings.TrimSpace(text))
		return redact.Text(strings.TrimPrefix(text, ";"))
	}
	return Survivor{Path: file.Path, Line: m.Line(), Operator: m.Operator, Before: show(before), After: show(m.within(lines))}
}
