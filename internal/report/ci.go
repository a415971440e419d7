package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/terminal"
)

// maxAnnotations is all that GitHub keeps of one job.
const maxAnnotations = 50

// GitHub writes a verdict as workflow commands, which GitHub Actions shows as annotations.
func GitHub(out io.Writer, v *gate.Verdict) error {
	p := terminal.NewPrinter(out)
	if v.Decision != gate.Approve {
		var reasons []string
		for _, failing := range v.Failing() {
			reasons = append(reasons, terminal.Safe(failing.Name+": "+failing.Reason))
		}
		if v.ReviewID != "" {
			reasons = append(reasons, "Review id: "+v.ReviewID)
		}
		p.Line("::error title=%s::%s", commandProperty("lingflow: "+Headline(v)), commandData(strings.Join(reasons, "\n")))
	}
	all := withUnchecked(v)
	for _, f := range lists.Head(all, maxAnnotations) {
		level := [...]string{finding.Low: "notice", finding.Medium: "warning", finding.High: "error", finding.Critical: "error"}[f.Severity]
		place := fmt.Sprintf("file=%s,line=%d", commandProperty(f.Path), max(f.Line, 1))
		if f.EndLine == f.Line && f.Column > 0 {
			place += fmt.Sprintf(",col=%d,endColumn=%d", f.Column, f.EndColumn)
		}
		p.Line("::%s %s,title=%s::%s", level, place, commandProperty(RuleName(f)), commandData(strings.TrimSpace(terminal.Safe(f.Message)+"\n"+terminal.Safe(f.Fix))))
	}
	return p.Err()
}

func commandData(text string) string {
	return strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace(text)
}

func commandProperty(text string) string {
	return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(commandData(terminal.Safe(text)))
}

// GitLab writes a verdict as a GitLab Code Quality report.
func GitLab(out io.Writer, v *gate.Verdict) error {
	issues := []object{}
	for _, f := range withUnchecked(v) {
		issues = append(issues, object{
			"check_name":  f.Rule,
			"description": f.Message,
			"fingerprint": f.Fingerprint,
			"severity":    [...]string{finding.Low: "info", finding.Medium: "minor", finding.High: "critical", finding.Critical: "blocker"}[f.Severity],
			"location":    object{"path": f.Path, "lines": object{"begin": max(f.Line, 1)}},
		})
	}
	return json.NewEncoder(out).Encode(issues)
}

// withUnchecked returns the prominent findings, and one for each file that a
// failing gate names: these formats have no other place for them.
func withUnchecked(v *gate.Verdict) []finding.Finding {
	all, _ := Prominent(v)
	for _, failing := range v.Failing() {
		for _, item := range failing.Items {
			if item.Path != "" {
				all = append(all, finding.Finding{
					Rule: failing.Name, Severity: finding.Medium, Place: finding.Place{Path: item.Path},
					Message: item.Reason, Fingerprint: failing.Name + ":" + itemLine(item),
				})
			}
		}
	}
	return all
}
