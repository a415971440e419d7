package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/terminal"
)

// How much of a verdict text shows unless it is asked for all.
const (
	DefaultLimit = 20
	maxItems     = 10
	maxFlowSteps = 8
	maxDiffLines = 8
)

// Text prints a verdict for a person: at most limit findings, worst first, or
// all with a limit of 0; then the decision, and what was not checked.
func Text(out io.Writer, v *gate.Verdict, limit int) error {
	p := terminal.NewPrinter(out)
	prominent, informing := Prominent(v)
	if limit == 0 {
		prominent, informing, limit = v.Findings, nil, len(v.Findings)+len(v.Unchecked)+len(v.Unanalysed)+maxItems
	}
	for _, f := range lists.Head(prominent, limit) {
		PrintFinding(p, f)
	}
	if len(prominent) > limit {
		p.Wrap("", fmt.Sprintf("… and %d more (%s). --all shows them.", len(prominent)-limit, Tally(prominent[limit:])))
		if v.Base == "" {
			p.Wrap("", "To judge only what a change adds, use --base, as in: lingflow check --base main")
		}
		p.Line("")
	}
	for _, section := range Sections(v) {
		p.Wrap("", p.Paint(terminal.Bold, section.Title))
		for _, line := range section.Lines {
			p.Wrap("  ", terminal.SafeLines(line))
		}
		p.Line("")
	}
	if len(informing) > 0 {
		p.Wrap("", "For information: "+tally(informing, func(f finding.Finding) string { return f.Check })+" (--all shows them).")
	}
	p.Wrap("", Scope(v))
	printDecision(p, v, max(maxItems, limit/2))
	return p.Err()
}

// Sections returns the checks' own reports, then those of the tests.
func Sections(v *gate.Verdict) []Section {
	var sections []Section
	for _, name := range slices.Sorted(maps.Keys(v.Details)) {
		if summary := v.Details[name].Summary; len(summary) > 0 {
			sections = append(sections, Section{strings.ToUpper(name[:1]) + name[1:], summary})
		}
	}
	return append(sections, TestSections(v.Tests)...)
}

// PrintFinding prints where a finding is, why it matters and how to fix it.
func PrintFinding(p *terminal.Printer, f finding.Finding) {
	p.Wrap("", p.Paint(terminal.Bold, Location(f.Place))+"  "+p.Paint(severityStyle(f.Severity), f.Severity.String())+"  "+terminal.Safe(RuleName(f)))
	p.Wrap("  ", terminal.Safe(f.Message))
	if f.Before != "" || f.After != "" {
		printSide(p, terminal.Red, "-", f.Before)
		printSide(p, terminal.Green, "+", f.After)
	} else if strings.TrimSpace(f.Source) != "" {
		printSource(p, f)
	}
	printSteps(p, "Path: ", shortFlow(f.Flow))
	printSteps(p, "See:  ", f.Related)
	if why := Why(f); why != "" {
		p.Wrap("  "+p.Paint(terminal.Faint, "Why:")+"  ", why)
	}
	if f.Fix != "" {
		p.Wrap("  "+p.Paint(terminal.Cyan, "Fix:")+"  ", terminal.Safe(f.Fix))
	}
	p.Line("")
}

func severityStyle(severity finding.Severity) terminal.Style {
	return [...]terminal.Style{finding.Low: terminal.Faint, finding.Medium: terminal.Yellow, finding.High: terminal.Red, finding.Critical: terminal.Red}[severity]
}

func printSource(p *terminal.Printer, f finding.Finding) {
	code := strings.TrimLeft(f.Source, " \t")
	gutter := fmt.Sprintf("  %4d | ", f.Line)
	p.Cut(p.Paint(terminal.Faint, gutter) + terminal.Safe(code))

	line, indent := []rune(code), utf8.RuneCountInString(f.Source)-utf8.RuneCountInString(code)
	start, end := f.Column-1-indent, len(line)
	if f.EndLine == f.Line {
		end = min(end, f.EndColumn-1-indent)
	}
	if start < 0 || start >= end || end-start == len(line) {
		return
	}
	width := func(part []rune) int { return ansi.StringWidth(terminal.Safe(string(part))) }
	p.Cut(p.Paint(terminal.Faint, strings.Repeat(" ", len(gutter)-2)+"| ") + strings.Repeat(" ", width(line[:start])) +
		p.Paint(severityStyle(f.Severity), strings.Repeat("^", width(line[start:end]))))
}

func printSide(p *terminal.Printer, style terminal.Style, sign, text string) {
	count := 0
	for line := range strings.Lines(text) {
		if count++; count > maxDiffLines {
			p.Line("    %s", p.Paint(style, sign+" …"))
			return
		}
		p.Cut("    " + p.Paint(style, sign+" "+strings.TrimRight(line, "\r\n")))
	}
}

// shortFlow leaves out a flow that the source line already shows, and the middle of a long one.
func shortFlow(flow []finding.Step) []finding.Step {
	flow = slices.CompactFunc(slices.Clone(flow), func(a, b finding.Step) bool { return a.Path == b.Path && a.Line == b.Line })
	if len(flow) < 2 {
		return nil
	}
	if hidden := len(flow) - maxFlowSteps; hidden > 1 {
		return slices.Replace(flow, maxFlowSteps/2, maxFlowSteps/2+hidden, finding.Step{Note: fmt.Sprintf("… %d more steps", hidden)})
	}
	return flow
}

func printSteps(p *terminal.Printer, label string, steps []finding.Step) {
	for _, step := range steps {
		p.Wrap("  "+p.Paint(terminal.Faint, label), terminal.Safe(strings.TrimSpace(Location(step.Place)+"  "+step.Note)))
		label = strings.Repeat(" ", len(label))
	}
}

func printDecision(p *terminal.Printer, v *gate.Verdict, most int) {
	style := map[gate.Decision]terminal.Style{gate.Approve: terminal.Green, gate.Review: terminal.Yellow, gate.Reject: terminal.Red}[v.Decision]
	p.Line("")
	p.Wrap("", p.Paint(style, Headline(v)))
	for _, failing := range v.Failing() {
		p.Wrap("  ", p.Paint(terminal.Bold, failing.Name+":")+" "+terminal.Safe(failing.Reason))
		for _, item := range lists.Head(failing.Items, most) {
			p.Wrap("    ", terminal.Safe(itemLine(item)))
		}
		if len(failing.Items) > most {
			p.Line("    … and %d more", len(failing.Items)-most)
		}
	}
	if v.Decision == gate.Review && v.ReviewID != "" {
		p.Line("  To accept this as it stands: lingflow approve %s", v.ReviewID)
	}
	if lines := NotChecked(v); len(lines) > 0 {
		p.Line("%s", p.Paint(terminal.Faint, "Not checked:"))
		for _, line := range lines {
			p.Wrap("  - ", terminal.Safe(line))
		}
	}
}
