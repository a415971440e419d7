package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

func printHeading(out *terminal.Printer, id, title string) {
	out.Cut(out.Paint(terminal.Bold, "Run "+id) + "  " + terminal.Safe(title))
}

func nameWidth(steps graph.Graph) int {
	width := 0
	for _, node := range steps.Nodes {
		width = max(width, ansi.StringWidth(node.Name))
	}
	return width
}

func markOf(outcome workflow.Outcome) (string, terminal.Style) {
	switch outcome {
	case workflow.Passed:
		return "✓", terminal.Green
	case workflow.Returned, workflow.Declined:
		return "↩", terminal.Yellow
	case workflow.Faulted, workflow.Errored:
		return "✗", terminal.Red
	case workflow.Asked:
		return "?", terminal.Yellow
	case workflow.Skipped:
		return "-", terminal.Faint
	}
	return "!", terminal.Yellow
}

func printRecord(out *terminal.Printer, record workflow.Record, width int) {
	mark, style := markOf(record.Outcome)
	lines := strings.Split(cmp.Or(record.Reason, record.Summary, record.Decision, string(record.Outcome)), "\n")
	if record.Outcome != workflow.Passed && record.Outcome != workflow.Faulted && record.Reason != "" {
		lines[0] = string(record.Outcome) + ": " + lines[0]
	}
	if record.Decision != "" && record.Reason+record.Summary != "" {
		lines = append(lines, record.Decision)
	}
	var aside []string
	if len(record.ReturnedTo) > 0 {
		aside = append(aside, "back to "+strings.Join(record.ReturnedTo, " and "))
	}
	if record.Attempt > 1 {
		aside = append(aside, fmt.Sprintf("attempt %d", record.Attempt))
	}
	if took := record.Finished.Sub(record.Started); took >= time.Second {
		aside = append(aside, took.Round(time.Second).String())
	}
	text := terminal.SafeLines(strings.Join(lines, "\n"))
	if len(aside) > 0 {
		text += " " + out.Paint(terminal.Faint, "("+strings.Join(aside, ", ")+")")
	}
	out.Wrap(fmt.Sprintf("  %s %s  ", out.Paint(style, mark), terminal.Pad(terminal.Safe(record.Name), width)), text)
}

func stateOf(status *workflow.Status) (string, terminal.Style) {
	switch {
	case status.Stalled:
		return "cut off", terminal.Red
	case status.State == workflow.Waiting:
		return "waiting for " + string(status.WaitingFor), terminal.Yellow
	case status.State == workflow.Approved:
		return "approved", terminal.Green
	case status.State == workflow.Running:
		return "running", terminal.Cyan
	case status.State == workflow.Cancelled:
		return "cancelled", terminal.Faint
	}
	return string(status.State), terminal.Red
}

// printOutcome says where a run stands, with what a person needs to decide there.
func printOutcome(out *terminal.Printer, view *workflow.View) {
	state, style := stateOf(&view.Status)
	out.Line("")
	switch {
	case view.State == workflow.Failed:
		state = "has failed"
	case view.State == workflow.Waiting && !view.Stalled:
		state = "is waiting for you: " + string(view.WaitingFor)
	default:
		state = "is " + state
	}
	out.Line("%s", out.Paint(style, "Run "+view.Run+" "+state+"."))
	if view.Error != "" {
		out.Wrap("", terminal.SafeLines(view.Error))
	}
	if len(view.Active) > 0 {
		out.Wrap("It is at: ", terminal.Safe(strings.Join(view.Active, ", ")))
	}
	if view.Stop != nil {
		printStop(out, view)
	}
	unseen := view.State == workflow.Approved && view.Steps[len(view.Steps)-1].Outcome == workflow.Skipped
	if unseen || (view.Stop != nil && view.Stop.For == workflow.ForAcceptance) {
		printEvidence(out, view)
	}
	out.Line("")
	detail := func(name, value string) {
		if value != "" {
			out.Line("  %s %s", out.Paint(terminal.Faint, terminal.Pad(name, len("Workspace"))), terminal.Safe(value))
		}
	}
	detail("Branch", view.Branch)
	if view.WaitingFor == workflow.ForSpec {
		detail("Spec", filepath.Join(view.Workspace, view.SpecPath))
	} else {
		detail("Workspace", view.Workspace)
	}
	detail("Report", view.Report)
	if view.Cost.Tokens() > 0 || view.Cost.USD > 0 {
		detail("Spent", workflow.DescribeUsage(view.Cost.Usage))
	}
	if view.Cost.Budget.USD > 0 && view.Cost.PriceUnknown {
		detail("Budget", "--budget cannot count tokens without a price; set agents.models.MODEL.price in your configuration, or use --token-budget")
	}
}

func printStop(out *terminal.Printer, view *workflow.View) {
	stop := view.Stop
	out.Wrap("", terminal.SafeLines(stop.Reason))
	if len(stop.Reviewers) > 0 {
		out.Wrap("", terminal.Safe("It is in security review: only "+strings.Join(stop.Reviewers, " or ")+" can decide."))
	}
	printList(out, "", lists.Map(stop.Problems, workflow.Problem.String))
	if stop.Refusal != "" {
		out.Wrap("", "It cannot be approved as it is.")
	}
	if stop.For != workflow.ForSpec || view.Spec == nil {
		return
	}
	out.Line("")
	out.Wrap("  ", out.Paint(terminal.Bold, cmp.Or(view.Spec.Title, view.Spec.Name))+" ("+string(view.Spec.Kind)+")")
	for _, criterion := range view.Spec.Criteria {
		out.Wrap("  "+out.Paint(terminal.Cyan, workflow.Evidence{Criterion: criterion}.Label())+" ", terminal.Safe(criterion.Text))
	}
	printList(out, "Open questions", view.Spec.Questions)
	printList(out, "Worth knowing", view.Caveats())
}

func printEvidence(out *terminal.Printer, view *workflow.View) {
	if len(view.Criteria) > 0 {
		out.Line("")
	}
	for _, row := range view.Criteria {
		mark := out.Paint(terminal.Green, "✓")
		if !row.Met() {
			mark = out.Paint(terminal.Red, "✗")
		}
		out.Wrap("  "+mark+" "+out.Paint(terminal.Cyan, row.Label())+" ",
			terminal.Safe(row.Text)+" "+out.Paint(terminal.Faint, "("+terminal.Count(len(row.Tests), "test")+")"))
	}
	printList(out, "Worth knowing", view.Caveats())
}

func printList(out *terminal.Printer, title string, items []string) {
	const most = 15
	if len(items) == 0 {
		return
	}
	out.Line("")
	if title != "" {
		out.Line("  %s", out.Paint(terminal.Bold, title))
	}
	for _, item := range lists.Head(items, most) {
		out.Wrap("  - ", terminal.SafeLines(item))
	}
	if len(items) > most {
		out.Line("  and %d more; --format json has all", len(items)-most)
	}
}

func nextForRun(status *workflow.Status) []string {
	switch {
	case status.Stalled, status.State == workflow.Failed:
		return []string{"lingflow resume " + status.Run}
	case status.Team != "" && status.State.Finished():
		return []string{"lingflow resume " + status.Team}
	case status.State == workflow.Approved:
		return []string{"git merge " + status.Branch}
	case status.Stop != nil:
		return commandsAtStop(status, status.Stop)
	}
	return nil
}

func commandsAtStop(status *workflow.Status, stop *workflow.Stop) []string {
	var commands []string
	if stop.For != workflow.ForSpec && stop.For != workflow.ForBudget && status.Commit != status.Base {
		commands = append(commands, fmt.Sprintf("git diff %.12s %s", status.Base, status.Branch))
	}
	switch {
	case stop.Refusal != "":
	case stop.For == workflow.ForBudget:
		commands = append(commands, "lingflow resume "+status.Run+" --budget USD   (or --token-budget TOKENS)")
	case stop.NeedsComment:
		commands = append(commands, "lingflow approve "+status.Run+" --comment TEXT")
	default:
		commands = append(commands, "lingflow approve "+status.Run)
	}
	if len(stop.Targets) > 0 {
		commands = append(commands, fmt.Sprintf("lingflow revise %s --to %s --comment TEXT", status.Run, strings.Join(stop.Targets, "|")))
	}
	return append(commands, "lingflow reject "+status.Run)
}
