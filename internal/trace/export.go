package trace

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/report"
	"github.com/lingflow/lingflow/internal/terminal"
)

// CSV writes a row for each criterion, and then one for each gap that no criterion's row shows.
func (m *Matrix) CSV(out io.Writer) error {
	rows := [][]string{{"requirement", "title", "status", "parent", "depends_on", "criterion", "text", "state", "reason",
		"tests", "code", "tasks", "commits", "branches", "pull_requests"}}
	list := func(items []string) string { return strings.Join(items, "; ") }
	for _, r := range m.Requirements {
		criteria := r.Criteria
		if len(criteria) == 0 {
			criteria = []*Criterion{{}}
		}
		for _, c := range criteria {
			rows = append(rows, []string{r.ID, r.Title, string(r.Status), r.Parent, list(r.DependsOn), c.ID, c.Text, string(c.State), c.Reason,
				list(lists.Map(c.Tests, Test.String)), list(append(lists.Map(c.Code, Code.String), r.Files...)), list(r.Tasks), list(r.commitsOf(c)), list(r.Branches), list(r.PullRequests)})
		}
	}
	for _, gap := range m.Gaps {
		if !slices.Contains([]State{Failing, Lapsed, NotRun, Untested}, State(gap.Kind)) {
			row := make([]string, len(rows[0]))
			row[0], row[6], row[7], row[8] = gap.Requirement, gap.Subject(), string(gap.Kind), gap.Message
			rows = append(rows, row)
		}
	}
	for _, row := range rows {
		for index, text := range row {
			row[index] = csvCell(text)
		}
	}
	return csv.NewWriter(out).WriteAll(rows)
}

// csvCell keeps a spreadsheet from taking a cell for a formula, even one that splits rows at semicolons.
func csvCell(value string) string {
	parts := strings.Split(terminal.Safe(value), ";")
	for index, part := range parts {
		text := strings.TrimLeft(part, " \"")
		if strings.IndexAny(text, "=+-@＝＋－＠") == 0 {
			parts[index] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}

// Markdown writes a table of the requirements, a section for each, and the gaps.
func (m *Matrix) Markdown(out io.Writer) error {
	var md strings.Builder
	row := func(cells ...string) { md.WriteString("| " + strings.Join(cells, " | ") + " |\n") }
	head := func(names ...string) {
		md.WriteString("\n")
		row(names...)
		md.WriteString(strings.Repeat("|---", len(names)) + "|\n")
	}
	md.WriteString("# Trace\n")
	head("Requirement", "Title", "Status", "Parent", "Depends on", "Tasks", "Branches", "Pull requests")
	for _, r := range m.Requirements {
		row(markdownCell(r.ID), markdownCell(r.Title), markdownCell(r.Standing()), markdownCell(r.Parent), markdownCell(r.DependsOn...), markdownCell(r.Tasks...), markdownCell(r.Branches...), markdownCell(r.PullRequests...))
	}
	for _, r := range m.Requirements {
		if len(r.Criteria) == 0 {
			continue
		}
		fmt.Fprintf(&md, "\n## %s\n", markdownCell(r.ID))
		head("Criterion", "State", "Tests", "Code", "Commits")
		for _, c := range r.Criteria {
			row(markdownCell(strings.TrimSpace(c.ID+" "+c.Text)), markdownCell(appendNew(nil, string(c.State), c.Reason)...), markdownCell(lists.Map(c.Tests, Test.String)...),
				markdownCell(append(lists.Map(c.Code, Code.String), r.Files...)...), markdownCell(r.commitsOf(c)...))
		}
	}
	if len(m.Gaps) > 0 {
		md.WriteString("\n## Gaps\n")
		head("Kind", "Where", "What")
		for _, gap := range m.Gaps {
			row(markdownCell(string(gap.Kind)), markdownCell(gap.Subject()), markdownCell(gap.Message))
		}
	}
	_, err := io.WriteString(out, md.String())
	return err
}

// commitsOf returns short ids: of the commits that name a criterion, or else of all the requirement's.
func (r *Requirement) commitsOf(c *Criterion) []string {
	ids := c.Commits
	if len(ids) == 0 {
		ids = lists.Map(r.Commits, func(commit Commit) string { return commit.ID })
	}
	return lists.Map(ids, func(id string) string { return id[:12] })
}

func markdownCell(lines ...string) string {
	return strings.Join(lists.Map(lines, report.MarkdownText), "<br>")
}
