package audit

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/report"
	"github.com/lingflow/lingflow/internal/terminal"
)

//go:embed page.html
var page string

// HTML writes the result as one self-contained page.
func (r *Result) HTML(out io.Writer) error {
	return template.Must(report.Templates().New("audit").Funcs(template.FuncMap{"join": strings.Join}).Parse(page)).Execute(out, r)
}

// SARIF writes the findings that stand as SARIF 2.1.0, each with its fidelity and verdict among its properties.
// Dismissed ones are suppressed results.
func (r *Result) SARIF(out io.Writer) error {
	verdict := *r.verdict
	verdict.Findings = make([]finding.Finding, len(r.Findings))
	for index, f := range r.Findings {
		verdict.Findings[index] = f.Finding
	}
	verdict.Suppressed = slices.Clone(verdict.Suppressed)
	for _, f := range r.Dismissed {
		verdict.Suppressed = append(verdict.Suppressed, gate.Suppressed{Finding: f.Finding, Reason: "Dismissed by the judges: " + f.dismissal()})
	}
	verdict.Principles, verdict.NotChecked = nil, r.Gaps()
	return report.SARIF(out, &verdict, func(index int) map[string]any {
		f := r.Findings[index]
		return map[string]any{"fidelity": f.Fidelity, "verdict": f.Verdict, "evidence": f.Record(), "foundBy": f.FoundBy}
	})
}

// Text writes the result for a terminal. It shows at most limit findings, and as many of each list; 0 shows all.
func (r *Result) Text(out io.Writer, limit int) error {
	p := terminal.NewPrinter(out)
	printSome(p, r.Findings, limit, func(f Finding) { printFinding(p, f) })
	printList(p, "Dismissed by the judges", r.Dismissed, limit, func(f Finding) string {
		return fmt.Sprintf("%s  %s: %s", report.Location(f.Place), f.Rule, f.dismissal())
	})
	unexamined := lists.Filter(r.Sinks, func(sink Sink) bool { return sink.ExaminedBy == "" })
	printList(p, "Sinks left unexamined", unexamined, limit/2, func(sink Sink) string {
		return fmt.Sprintf("%s  %s (%s)", report.Location(sink.Place), sink.Name, sink.Class)
	})
	printList(p, "Blind spots", r.BlindSpots, limit/2, BlindSpot.String)
	for _, row := range r.Overview() {
		p.Wrap(p.Paint(terminal.Faint, fmt.Sprintf("%-10s", row[0])), terminal.Safe(row[1]))
	}
	for _, gap := range r.Gaps() {
		p.Wrap(p.Paint(terminal.Yellow, "Not done  "), terminal.Safe(gap))
	}
	p.Line("\n%s", p.Paint(terminal.Bold, r.Headline()))
	return p.Err()
}

func printSome[T any](p *terminal.Printer, items []T, limit int, show func(T)) {
	for index, item := range items {
		if index == limit && limit > 0 {
			p.Line("  %s", p.Paint(terminal.Faint, fmt.Sprintf("and %d more; --all shows them", len(items)-limit)))
			return
		}
		show(item)
	}
}

func printList[T any](p *terminal.Printer, title string, items []T, limit int, line func(T) string) {
	if len(items) > 0 {
		p.Line("%s", p.Paint(terminal.Bold, title))
		printSome(p, items, limit, func(item T) { p.Wrap("  ", terminal.Safe(line(item))) })
		p.Line("")
	}
}

func printFinding(p *terminal.Printer, f Finding) {
	style := map[Verdict]terminal.Style{Confirmed: terminal.Red, Likely: terminal.Yellow, Uncertain: terminal.Faint}[f.Verdict]
	p.Line("%s %s", p.Paint(style, strings.ToUpper(string(f.Verdict))), p.Paint(terminal.Faint, "("+string(f.Fidelity)+")"))
	record := f.Record()
	if f.FoundBy == byEngine {
		record = record[1:] // its first line is what the fidelity says
	}
	for _, line := range record {
		p.Wrap("  ", terminal.Safe(line))
	}
	report.PrintFinding(p, f.Finding)
}

func (f Finding) dismissal() string {
	return f.Votes[slices.IndexFunc(f.Votes, func(vote Vote) bool { return vote.Verdict == FalsePositive })].Reason
}

// Record returns all that a finding's verdict rests on, a line each.
func (f Finding) Record() []string {
	lines := slices.Clone(f.Evidence)
	if f.Reason != "" {
		lines = append(lines, "It could not be tried: "+f.Reason)
	}
	for _, vote := range f.Votes {
		lines = append(lines, fmt.Sprintf("A judge votes %s: %s", vote.Verdict, vote.Reason))
	}
	return lines
}

func (b BlindSpot) String() string {
	return strings.TrimLeft(report.Location(finding.Place{Path: b.Path, Line: b.Line})+"  "+b.Reason, " ")
}

// Headline counts the findings by verdict.
func (r *Result) Headline() string {
	var parts []string
	for _, verdict := range []Verdict{Confirmed, Likely, Uncertain} {
		if count := len(lists.Filter(r.Findings, func(f Finding) bool { return f.Verdict == verdict })); count > 0 {
			parts = append(parts, fmt.Sprint(count, " ", verdict))
		}
	}
	if len(parts) == 0 {
		parts = []string{"No finding"}
	}
	if len(r.Dismissed) > 0 {
		parts = append(parts, fmt.Sprint(len(r.Dismissed), " dismissed"))
	}
	return strings.Join(parts, ", ")
}

// Overview returns the audit in a few rows of a label and a sentence.
func (r *Result) Overview() [][2]string {
	count := map[Reachability]int{}
	for _, sink := range r.Sinks {
		count[sink.Reachability]++
	}
	rows := [][2]string{
		{"Stack", strings.Join(slices.Concat(r.Languages, r.Stack), ", ")},
		{"Surface", terminal.Count(len(r.EntryPoints), "entry point") + ". " + report.Scope(r.verdict)},
		{"Sinks", fmt.Sprintf("%d: %d reachable, %d unknown, %d unreachable. Examined: %d by the engine, %d by a model, %d by a proof.",
			len(r.Sinks), count[SinkReachable], count[SinkUnknown], count[SinkUnreachable], r.Coverage.ByEngine, r.Coverage.ByModel, r.Coverage.ByOracle)},
	}
	if r.ModelCalls > 0 {
		spent := fmt.Sprintf("%s, %d tokens", terminal.Count(r.ModelCalls, "question"), r.Usage.Tokens())
		if r.Usage.USD > 0 {
			spent += fmt.Sprintf(", $%.2f", r.Usage.USD)
		}
		rows = append(rows, [2]string{"Model", spent + "; " + terminal.Count(len(r.Dropped), "claim") + " dropped for quoting code that is not there"})
	}
	if r.Proofs != "" {
		rows = append(rows, [2]string{"Proofs", "after a fix, run: lingflow audit --replay --proofs " + r.Proofs})
	}
	return rows
}

// Gaps says what the audit has left undone.
func (r *Result) Gaps() []string {
	var gaps []string
	if count := len(r.Coverage.Unexamined); count > 0 {
		gaps = append(gaps, terminal.Count(count, "sink")+" whose data the engine cannot trace, and no model has examined")
	}
	if count := len(lists.Filter(r.EntryPoints, func(entry EntryPoint) bool { return !entry.Reviewed })); count > 0 {
		gaps = append(gaps, "access control at "+terminal.Count(count, "entry point")+", which only a model reviews")
	}
	if len(r.Failures) > 0 {
		gaps = append(gaps, terminal.Count(len(r.Failures), "question")+" without an answer, as from "+r.Failures[0])
	}
	if r.OutOfBudget {
		gaps = append(gaps, "the budget ran out; run it again to go on, and no answer is paid for twice")
	}
	return gaps
}
