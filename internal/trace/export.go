package trace

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"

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
				list(texts(c.Tests)), list(append(texts(c.Code), r.Files...)), list(r.Tasks), list(r.commitsOf(c)), list(r.Branches), list(r.PullRequests)})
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
			row[index] = inert(text)
		}
	}
	return csv.NewWriter(out).WriteAll(rows)
}

// inert keeps a spreadsheet from taking a cell for a formula, even one that splits rows at semicolons.
func inert(value string) string {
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
		row(cell(r.ID), cell(r.Title), cell(r.Standing()), cell(r.Parent), cell(r.DependsOn...), cell(r.Tasks...), cell(r.Branches...), cell(r.PullRequests...))
	}
	for _, r := range m.Requirements {
		if len(r.Criteria) == 0 {
			continue
		}
		fmt.Fprintf(&md, "\n## %s\n", cell(r.ID))
		head("Criterion", "State", "Tests", "Code", "Commits")
		for _, c := range r.Criteria {
			row(cell(strings.TrimSpace(c.ID+" "+c.Text)), cell(withNew(nil, string(c.State), c.Reason)...), cell(texts(c.Tests)...),
				cell(append(texts(c.Code), r.Files...)...), cell(r.commitsOf(c)...))
		}
	}
	if len(m.Gaps) > 0 {
		md.WriteString("\n## Gaps\n")
		head("Kind", "Where", "What")
		for _, gap := range m.Gaps {
			row(cell(string(gap.Kind)), cell(gap.Subject()), cell(gap.Message))
		}
	}
	_, err := io.WriteString(out, md.String())
	return err
}

// Standing returns the status, and says so if a release is no longer verified.
func (r *Requirement) Standing() string {
	if r.Status == Released && !r.Verified && r.needsTests {
		return "released, not verified"
	}
	return string(r.Status)
}

// commitsOf returns short ids: of the commits that name a criterion, or else of all the requirement's.
func (r *Requirement) commitsOf(c *Criterion) []string {
	var ids []string
	for _, id := range c.Commits {
		ids = append(ids, id[:12])
	}
	if len(ids) == 0 {
		for _, commit := range r.Commits {
			ids = append(ids, commit.ID[:12])
		}
	}
	return ids
}

func cell(lines ...string) string {
	escaped := make([]string, len(lines))
	for index, line := range lines {
		escaped[index] = report.MarkdownText(line)
	}
	return strings.Join(escaped, "<br>")
}

func texts[T fmt.Stringer](items []T) []string {
	all := make([]string, len(items))
	for index, item := range items {
		all[index] = item.String()
	}
	return all
}
