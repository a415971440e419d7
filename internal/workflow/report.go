package workflow

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/report"
)

// Markdown returns the run's report, which can also serve as a pull request's text.
func (v *View) Markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n\nRun `%s` is **%s**. Branch `%s` is at `%.12s`, on the base `%.12s`. Workflow: %s.\n",
		report.MarkdownText(v.Title), v.Run, v.State, v.Branch, v.Commit, v.Base, report.MarkdownText(v.Workflow))
	if v.Task != v.Title {
		out.WriteString("\n" + report.MarkdownBlock("", v.Task) + "\n")
	}
	var criteria, steps, cost [][]string
	for _, row := range v.Criteria {
		criteria = append(criteria, []string{row.Label(), row.Text, row.Describe()})
	}
	for _, record := range v.Steps {
		what := lists.Filter([]string{cmp.Or(record.Reason, record.Summary), record.Decision}, func(text string) bool { return text != "" })
		steps = append(steps, []string{record.Name, fmt.Sprint(record.Attempt), string(record.Outcome), strings.Join(what, "; ")})
	}
	if v.Cost.Tokens() > 0 || v.Cost.USD > 0 {
		for _, part := range v.Cost.Steps {
			cost = append(cost, []string{"step " + part.Name, DescribeUsage(part.Usage)})
		}
		for _, part := range v.Cost.Roles {
			cost = append(cost, []string{"role " + part.Name, DescribeUsage(part.Usage)})
		}
		cost = append(cost, []string{"in all", DescribeUsage(v.Cost.Usage)})
	}
	writeSection(&out, "Worth knowing", markdownList(v.Caveats()))
	writeSection(&out, "Criteria", markdownTable(criteria, "Criterion", "Statement", "Tests"))
	if v.Review != nil {
		writeSection(&out, "Review", v.Review.Markdown())
	}
	writeSection(&out, "Steps", markdownTable(steps, "Step", "Attempt", "Outcome", "What happened"))
	writeSection(&out, "Cost", markdownTable(cost, "Part", "Spent"))
	if v.Verdict != nil {
		out.WriteString("\n")
		_ = report.Markdown(&out, v.Verdict) // a builder takes every write
	}
	return out.String()
}

// Markdown returns the scores and the issues.
func (r Review) Markdown() string {
	issues := lists.Map(r.Issues, func(issue Issue) string { return fmt.Sprintf("%s (%s)", issue.Problem(), issue.Owner) })
	return strings.TrimSpace("The reviewer scored "+r.Scores.String()+".\n\n"+markdownList(issues)) + "\n"
}

func writeSection(out *strings.Builder, title, body string) {
	if body != "" {
		fmt.Fprintf(out, "\n## %s\n\n%s", title, body)
	}
}

func markdownList(items []string) string {
	var list strings.Builder
	for _, item := range items {
		list.WriteString("- " + report.MarkdownText(item) + "\n")
	}
	return list.String()
}

func markdownTable(rows [][]string, header ...string) string {
	if len(rows) == 0 {
		return ""
	}
	var table strings.Builder
	table.WriteString("| " + strings.Join(header, " | ") + " |\n|" + strings.Repeat("---|", len(header)) + "\n")
	for _, row := range rows {
		for _, cell := range row {
			table.WriteString("| " + report.MarkdownText(cell) + " ")
		}
		table.WriteString("|\n")
	}
	return table.String()
}
