package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/terminal"
)

// markdownLimit keeps a summary well within what CI services and comments take.
const markdownLimit = 50

// markdownMaxSize is under the 1 MiB past which GitHub drops a job's whole summary.
const markdownMaxSize = 1_000_000

// Markdown writes a verdict as a summary for a pull request or a CI job.
func Markdown(out io.Writer, v *gate.Verdict) error {
	var md strings.Builder
	fmt.Fprintf(&md, "## lingflow: %s\n\n%s\n", MarkdownText(Headline(v)), MarkdownText(Scope(v)))
	markdownGates(&md, v)
	prominent, informing := Prominent(v)
	if len(prominent) > 0 {
		fmt.Fprintf(&md, "\n### Findings: %s\n", Tally(prominent))
	}
	for _, f := range lists.Head(prominent, markdownLimit) {
		markdownFinding(&md, f)
	}
	if more := len(prominent) - markdownLimit; more > 0 {
		fmt.Fprintf(&md, "\n… and %d more.\n", more)
	}
	if len(informing) > 0 {
		fmt.Fprintf(&md, "\n<details><summary>For information: %s</summary>\n\n", terminal.Count(len(informing), "finding"))
		for _, f := range lists.Head(informing, markdownLimit) {
			fmt.Fprintf(&md, "- %s: %s\n", MarkdownText(Location(f.Place)), MarkdownText(f.Message))
		}
		md.WriteString("\n</details>\n")
	}
	for _, section := range Sections(v) {
		fmt.Fprintf(&md, "\n### %s\n", MarkdownText(section.Title))
		if len(section.Lines) > 0 {
			md.WriteString("\n" + MarkdownBlock("text", strings.Join(section.Lines, "\n")))
		}
	}
	markdownMatrix(&md, v)
	if lines := NotChecked(v); len(lines) > 0 {
		md.WriteString("\n### Not checked\n\n")
		for _, line := range lines {
			fmt.Fprintf(&md, "- %s\n", MarkdownText(line))
		}
	}
	_, err := io.WriteString(out, fitted(md.String()))
	return err
}

func fitted(summary string) string {
	if len(summary) <= markdownMaxSize {
		return summary
	}
	return summary[:strings.LastIndexByte(summary[:markdownMaxSize], '\n')+1] + "\n… The rest did not fit in this summary.\n"
}

func markdownGates(md *strings.Builder, v *gate.Verdict) {
	for index, failing := range v.Failing() {
		if index == 0 {
			md.WriteString("\n")
		}
		fmt.Fprintf(md, "- **%s** (%s): %s\n", MarkdownText(failing.Name), failing.Decision, MarkdownText(failing.Reason))
		for _, item := range lists.Head(failing.Items, markdownLimit) {
			fmt.Fprintf(md, "  - %s\n", MarkdownText(itemLine(item)))
		}
	}
	if v.Decision == gate.Review && v.ReviewID != "" {
		fmt.Fprintf(md, "\nA reviewer can accept this as it stands, by its id: `%s`\n", v.ReviewID)
	}
}

func markdownFinding(md *strings.Builder, f finding.Finding) {
	fmt.Fprintf(md, "\n**%s** %s at %s\n\n%s\n\n", f.Severity, MarkdownText(RuleName(f)), MarkdownText(Location(f.Place)), MarkdownText(f.Message))
	if f.Before != "" || f.After != "" {
		md.WriteString(MarkdownBlock("diff", signed("-", f.Before)+signed("+", f.After)) + "\n")
	} else if f.Source != "" {
		md.WriteString(MarkdownBlock("", strings.TrimSpace(f.Source)) + "\n")
	}
	for _, step := range shortFlow(f.Flow) {
		fmt.Fprintf(md, "1. %s %s\n", MarkdownText(Location(step.Place)), MarkdownText(step.Note))
	}
	if len(shortFlow(f.Flow)) > 0 {
		md.WriteString("\n")
	}
	fmt.Fprintf(md, "%s **Fix:** %s\n", MarkdownText(Why(f)), MarkdownText(f.Fix))
}

func signed(sign, text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(sign + " " + strings.TrimRight(line, "\r\n") + "\n")
	}
	return out.String()
}

func markdownMatrix(md *strings.Builder, v *gate.Verdict) {
	if len(v.Principles) == 0 {
		return
	}
	fmt.Fprintf(md, "\n<details><summary>Principles: %s</summary>\n\n", Standing(v.Principles))
	md.WriteString("| Principle | Level | Status | Evidence |\n|---|---|---|---|\n")
	for _, row := range v.Principles {
		fmt.Fprintf(md, "| %s | %s | %s | %s |\n", MarkdownText(row.Title()), row.Level, MarkdownText(string(row.Status)), MarkdownText(Evidence(v, row)))
	}
	md.WriteString("\n</details>\n")
}

// MarkdownText returns one line that renders as the text itself: no markup, no
// link, and no mention of a person.
func MarkdownText(text string) string {
	var out strings.Builder
	text = terminal.Safe(text)
	for index, r := range text {
		linkifies := r == '@' || (r == ':' && strings.HasPrefix(text[index:], "://")) || (r == '.' && strings.EqualFold(text[max(0, index-3):index], "www"))
		opensBlock := index == 0 && strings.ContainsRune("-+=", r) || (strings.ContainsRune(".)", r) && index > 0 && strings.Trim(text[:index], "0123456789") == "")
		if opensBlock || strings.ContainsRune("\\`*_[]<>&|~#$", r) {
			out.WriteByte('\\')
		}
		if out.WriteRune(r); linkifies {
			out.WriteString("<!---->") // splits the word, which an escape does not do on GitHub
		}
	}
	return strings.TrimSpace(out.String())
}

// MarkdownBlock fences text so that nothing in it can end the fence.
func MarkdownBlock(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + language + "\n" + terminal.SafeLines(strings.TrimRight(text, "\n")) + "\n" + fence + "\n"
}
