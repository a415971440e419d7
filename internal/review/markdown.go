package review

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/lingflow/lingflow/internal/check/architecture"
	"github.com/lingflow/lingflow/internal/report"
)

// Headline returns the verdict in capitals.
func (v Verdict) Headline() string { return strings.ToUpper(strings.ReplaceAll(string(v), "_", " ")) }

// Location returns "path:line".
func (f Finding) Location() string { return fmt.Sprintf("%s:%d", f.Evidence.Path, f.Evidence.Line) }

// Markdown returns the review as a page, whose chart a code host draws.
func (r *Review) Markdown() string {
	var out strings.Builder
	text := report.MarkdownText
	fmt.Fprintf(&out, "# The %s review\n\n**%s**: %s.\n", r.Kind, r.Verdict.Headline(), r.Reason)
	if r.Due() {
		fmt.Fprintf(&out, "\nDue for: %s.\n", text(architecture.Describe(r.Triggers)))
	}
	for _, f := range r.Findings {
		fmt.Fprintf(&out, "\n## %s, %s: %s\n\n%s\n\n%s\n\nScenario: %s\n\nFix: %s\n", f.Severity, f.Question, text(f.Location()),
			text(f.Problem), report.MarkdownBlock("", f.Evidence.Quote), text(f.Scenario), text(f.Fix))
	}
	if r.Due() {
		out.WriteString("\n## Questions\n")
		for _, question := range r.Questions {
			fmt.Fprintf(&out, "\n- **%s** %s %s\n", question.ID, question.Question, cmp.Or(text(question.Answer), "*Not reviewed.*"))
			for _, fact := range question.Facts {
				fmt.Fprintf(&out, "  - %s\n", text(fact))
			}
		}
	}
	for _, file := range r.Unchecked {
		fmt.Fprintf(&out, "\nNot analysed: %s\n", text(file.Path+": "+file.Reason))
	}
	if r.DataFlow != "" {
		out.WriteString("\n## Data flow\n\n" + report.MarkdownBlock("mermaid", r.DataFlow) + "\n")
	}
	return out.String()
}
