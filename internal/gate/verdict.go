package gate

import (
	"slices"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/lists"
)

// Decision is what a gate says of its subject.
type Decision string

// The decisions, from the mildest.
const (
	Approve Decision = "approve"
	Review  Decision = "review"
	Reject  Decision = "reject"
)

// Stricter returns the stricter of two decisions.
func (d Decision) Stricter(other Decision) Decision {
	if other == Reject || d == Approve || d == "" {
		return other
	}
	return d
}

// Verdict is the gate's whole answer. It is what `check --format json` prints,
// and reads back from that JSON.
type Verdict struct {
	Decision Decision `json:"decision"`
	Risk     int      `json:"risk"`
	// Findings are worst first. With a base they are those that the change introduces.
	Findings  []finding.Finding   `json:"findings"`
	Unchecked []finding.Unchecked `json:"unchecked"`
	Tests     *Tests              `json:"tests,omitempty"`

	// Gates are those that applied, whether they passed or not.
	Gates []Gate `json:"gates"`
	// ReviewID accepts what asks for review, for as long as that and the policy stay as they are.
	ReviewID string      `json:"review_id,omitempty"`
	Accepted *Acceptance `json:"accepted,omitempty"`

	// Unanalysed are files that can run but that no check reads.
	Unanalysed []finding.Unchecked `json:"unanalysed"`
	// NotChecked names all else that the verdict does not vouch for.
	NotChecked []string     `json:"not_checked"`
	Principles []Compliance `json:"principles"`
	Suppressed []Suppressed `json:"suppressed,omitempty"`
	// Old counts the findings that the base already had.
	Old     int                `json:"old_findings,omitempty"`
	Details map[string]Details `json:"details,omitempty"`

	Checks []string `json:"checks"`
	Files  Files    `json:"files"`
	Base   string   `json:"base,omitempty"`
	// Content and Policy identify what was judged, and by which rules.
	Content string `json:"content"`
	Policy  string `json:"policy"`
}

// Gate is one condition of the verdict.
type Gate struct {
	Name     string   `json:"name"`
	Decision Decision `json:"decision"`
	// Reason is a clause such as "2 paper tests".
	Reason string `json:"reason"`
	// Items are what the gate holds against its subject, other than findings.
	Items []finding.Unchecked `json:"items,omitempty"`

	// content is what a person accepts in accepting this gate's review.
	content []string
	// causes are the kinds of problem that the tests gate found.
	causes []Cause
}

// Details are a check's own figures and reports.
type Details struct {
	Summary []string `json:"summary"`
	Data    any      `json:"data"`
}

// Files counts what was and was not read.
type Files struct {
	Checked int `json:"checked"`
	// Lines counts those of the checked files in a subject language.
	Lines int `json:"lines"`
	// Skipped counts by reason: vendored, generated, minified, binary, linked, excluded, unreadable.
	Skipped map[string]int `json:"skipped"`
}

func newVerdict(s *Subject, checks []check.Check) *Verdict {
	return &Verdict{
		Findings: []finding.Finding{}, Unchecked: []finding.Unchecked{}, Unanalysed: []finding.Unchecked{},
		Gates: []Gate{}, NotChecked: []string{}, Principles: []Compliance{},
		Checks: namesOf(checks), Files: Files{Skipped: map[string]int{}}, Base: s.BaseID, Policy: s.Policy.Digest(),
	}
}

// Failing returns the gates that do not approve, the strictest first.
func (v *Verdict) Failing() []Gate {
	return append(
		lists.Filter(v.Gates, func(gate Gate) bool { return gate.Decision == Reject }),
		lists.Filter(v.Gates, func(gate Gate) bool { return gate.Decision == Review })...)
}

// Of returns the findings of the named checks.
func (v *Verdict) Of(checks ...string) []finding.Finding {
	return lists.Filter(v.Findings, func(f finding.Finding) bool { return slices.Contains(checks, f.Check) })
}
