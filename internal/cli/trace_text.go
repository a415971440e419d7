package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/trace"
)

// shownGaps is how many of each kind the terminal shows.
const shownGaps = 5

func printTrace(stdout io.Writer, matrix *trace.Matrix, detailed bool) error {
	out := terminal.NewPrinter(stdout)
	if len(matrix.Requirements) == 0 {
		out.Wrap("", "No requirements yet. Each spec under specs/ is one; so is: lingflow trace link ID --title TEXT")
	}
	verified := 0
	for _, r := range matrix.Requirements {
		printRequirement(out, r, strings.Repeat("  ", r.Depth-matrix.Requirements[0].Depth), detailed)
		if r.Verified {
			verified++
		}
	}
	printGaps(out, matrix.Gaps)
	if len(matrix.Requirements) > 0 {
		out.Line("\n%s", out.Paint(terminal.Bold, fmt.Sprintf("%d of %s verified.", verified, terminal.Count(len(matrix.Requirements), "requirement"))))
	}
	if slices.ContainsFunc(matrix.Gaps, func(gap trace.Gap) bool {
		return slices.Contains([]trace.State{trace.Lapsed, trace.NotRun}, trace.State(gap.Kind))
	}) {
		out.Line("Run their tests with: lingflow trace --tests")
	}
	return out.Err()
}

func printRequirement(out *terminal.Printer, r *trace.Requirement, indent string, detailed bool) {
	style := terminal.Yellow
	if r.Verified {
		style = terminal.Green
	}
	out.Cut(strings.TrimRight(fmt.Sprintf("%s%s  %s  %s", indent, out.Paint(terminal.Bold, r.ID), out.Paint(style, r.Standing()), terminal.Safe(r.Title)), " "))
	detail := func(depth int, name string, values ...string) {
		if text := strings.Join(values, ", "); detailed && text != "" {
			out.Wrap(indent+strings.Repeat("  ", depth)+out.Paint(terminal.Faint, fmt.Sprintf("%-13s", name)), terminal.Safe(text))
		}
	}
	detail(1, "spec", r.Spec)
	detail(1, "parent", r.Parent)
	detail(1, "depends on", r.DependsOn...)
	detail(1, "tasks", r.Tasks...)
	detail(1, "files", r.Files...)
	detail(1, "branches", r.Branches...)
	detail(1, "pull request", r.PullRequests...)
	for _, commit := range r.Commits {
		text := commit.ID[:12] + " " + commit.Subject
		if !commit.Merged {
			text += " (not merged)"
		}
		detail(1, "commit", text)
	}
	styles := map[trace.State]terminal.Style{trace.Passing: terminal.Green, trace.Failing: terminal.Red}
	for _, c := range r.Criteria {
		state := out.Paint(cmp.Or(styles[c.State], terminal.Yellow), fmt.Sprintf("%-8s", c.State))
		out.Cut(fmt.Sprintf("%s  %-5s %s  %s", indent, c.ID, state, terminal.Safe(c.Text)))
		for _, test := range c.Tests {
			detail(2, "test", test.String())
		}
		for _, code := range c.Code {
			detail(2, "code", code.String())
		}
	}
}

func printGaps(out *terminal.Printer, gaps []trace.Gap) {
	if len(gaps) > 0 {
		out.Line("\n%s", out.Paint(terminal.Bold, "Gaps"))
	}
	seen := map[trace.GapKind]int{}
	hidden := 0
	for _, gap := range gaps {
		if seen[gap.Kind]++; seen[gap.Kind] > shownGaps && gap.Requirement == "" {
			hidden++
			continue
		}
		out.Wrap(fmt.Sprintf("  %s ", out.Paint(terminal.Faint, fmt.Sprintf("%-15s", gap.Kind))), terminal.Safe(gap.Subject()+": "+gap.Message))
	}
	if hidden > 0 {
		out.Line("  and %d more, which every other --format lists", hidden)
	}
}
