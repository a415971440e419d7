package gate

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/check/papertest"
	"github.com/lingflow/lingflow/internal/check/syntax"
	"github.com/lingflow/lingflow/internal/check/tamper"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/terminal"
)

// The names of the gates that are not named after a check.
const (
	GateRisk         = "risk"
	GateConstitution = "constitution"
	GateViolations   = "violations"
	GateUnchecked    = "unchecked"
	GateUnanalysed   = "unanalysed"
	GatePolicy       = "policy"
)

// applyGates adds every gate but those of the tests.
func (s *Subject) applyGates(v *Verdict, checks []check.Check, o outcome) {
	risky := lists.Filter(v.Findings, func(f finding.Finding) bool { return carriesRisk(f.Check) })
	v.Risk = Risk(risky)
	if slices.ContainsFunc(v.Checks, carriesRisk) {
		s.assessPrinciples(v, checks, o.examined)
		v.Gates = append(v.Gates, s.securityGates(v, risky)...)
	}
	v.Gates = append(v.Gates, s.fileGate(GateUnchecked, v.Unchecked, "lingflow failed to analyse %s"))
	if s.Before != nil {
		if len(s.Options.Only) == 0 {
			v.Gates = append(v.Gates, s.fileGate(GateUnanalysed, v.Unanalysed, "the change touches %s that can run unread"))
		}
		v.Gates = append(v.Gates, s.policyGate(o.newSuppressions))
	}
	for _, c := range checks {
		if s.hasOwnGate(c) {
			v.Gates = append(v.Gates, s.checkGate(c.Name, v.Of(c.Name)))
		}
	}
	v.NotChecked = append(v.NotChecked, s.leftOut(v)...)
}

// Risk sums findings to at most 100. Medium and low ones together stay below
// the weight of one high one.
func Risk(findings []finding.Finding) int {
	weights := [...]int{finding.Low: 1, finding.Medium: 5, finding.High: 20, finding.Critical: 50}
	minor, major := 0, 0
	for _, f := range findings {
		if f.Severity >= finding.High {
			major += weights[f.Severity]
		} else {
			minor += weights[f.Severity]
		}
	}
	return min(100, major+min(minor, weights[finding.High]-1))
}

func (s *Subject) securityGates(v *Verdict, risky []finding.Finding) []Gate {
	var gates []Gate
	if bands := s.Policy.Security.Risk; s.Policy.Security.Level("risk") {
		gate := Gate{Name: GateRisk, Decision: Approve, Reason: fmt.Sprintf("risk %d is under %d", v.Risk, bands.Approve)}
		if v.Risk >= bands.Review {
			gate.Decision, gate.Reason = Reject, fmt.Sprintf("risk %d is %d or more", v.Risk, bands.Review)
		} else if v.Risk >= bands.Approve {
			gate.Decision, gate.Reason = Review, fmt.Sprintf("risk %d is %d or more", v.Risk, bands.Approve)
			gate.content = s.contentOfFindings(risky)
		}
		gates = append(gates, gate)
	}
	gates = append(gates, s.constitutionGate(v))
	if s.Options.Deployment {
		serious := lists.Filter(risky, func(f finding.Finding) bool { return f.Severity >= finding.High })
		gates = append(gates, s.findingGate(GateViolations, serious, s.Policy.Security.Limits().Violations, "high or critical finding"))
	}
	return gates
}

func (s *Subject) hasOwnGate(c check.Check) bool {
	switch {
	case carriesRisk(c.Name), c.Name == syntax.Check.Name:
		return false
	case Informs(c.Name):
		return slices.Contains(s.Policy.Security.Gates, c.Name)
	}
	return s.Before != nil || c.File != nil || c.Tree != nil
}

func (s *Subject) checkGate(name string, found []finding.Finding) Gate {
	if !Informs(name) {
		found = lists.Filter(found, func(f finding.Finding) bool { return f.Severity > finding.Low })
	}
	switch name {
	case papertest.Check.Name:
		return s.findingGate(name, found, s.Policy.Security.Limits().PaperTests, "paper test")
	case tamper.Check.Name:
		return s.findingGate(name, found, 0, "suspect test change")
	}
	return s.findingGate(name, found, 0, name+" finding")
}

func (s *Subject) findingGate(name string, found []finding.Finding, most int, noun string) Gate {
	gate := Gate{Name: name, Decision: Approve, Reason: terminal.Count(len(found), noun)}
	if most > 0 {
		gate.Reason += fmt.Sprintf(", of %d allowed", most)
	}
	if len(found) > most {
		gate.Decision, gate.content = Review, s.contentOfFindings(found)
	}
	return gate
}

// fileGate asks for review of any files. reason has a %s for their number.
func (s *Subject) fileGate(name string, files []finding.Unchecked, reason string) Gate {
	if len(files) == 0 {
		return Gate{Name: name, Decision: Approve, Reason: fmt.Sprintf(reason, "no file")}
	}
	gate := Gate{Name: name, Decision: Review, Reason: fmt.Sprintf(reason, terminal.Count(len(files), "file")), Items: files}
	for _, file := range files {
		gate.content = append(gate.content, s.contentOf(file.Path)...)
	}
	return gate
}

// policyGate stops a change that would loosen the judgement of itself or of later ones.
func (s *Subject) policyGate(suppressions []suppression) Gate {
	gate := Gate{Name: GatePolicy, Decision: Review}
	var reasons []string
	for _, path := range lists.Filter(s.Change.Paths(), layout.IsPolicy) {
		gate.Items = append(gate.Items, finding.Unchecked{Path: path, Reason: "the policy is edited"})
		gate.content = append(gate.content, s.contentOf(path)...)
		reasons = []string{"edits the policy"}
	}
	for _, added := range suppressions {
		gate.Items = append(gate.Items, finding.Unchecked{
			Path: added.Path, Reason: fmt.Sprintf("line %d suppresses %s: %s", added.Line, added.rule, redact.Text(added.reason)),
		})
		gate.content = append(gate.content, digest(added.Path, added.rule, added.reason, added.code))
	}
	if len(suppressions) > 0 {
		reasons = append(reasons, "adds "+terminal.Count(len(suppressions), "suppression"))
	}
	if len(reasons) == 0 {
		return Gate{Name: GatePolicy, Decision: Approve, Reason: "the policy is untouched"}
	}
	gate.Reason = "the change " + strings.Join(reasons, " and ")
	return gate
}

// leftOut names what the options and the policy switched off.
func (s *Subject) leftOut(v *Verdict) []string {
	var notes []string
	if omitted := lists.Filter(CheckNames(), func(name string) bool { return !s.asksFor(name) }); len(omitted) > 0 {
		notes = append(notes, "checks left out: "+strings.Join(omitted, ", "))
	}
	for _, level := range []string{"syntax", "policy", "semantics", "risk"} {
		if !s.Policy.Security.Level(level) {
			notes = append(notes, "the policy's validation_levels leave out "+level)
		}
	}
	if s.leavesOutLocalPolicy() {
		notes = append(notes, "the policy in "+layout.PolicyDir+", which is not committed (commit it, or add --config "+layout.PolicyDir+")")
	}
	if s.Before == nil && s.asksFor(tamper.Check.Name) {
		notes = append(notes, "tampering with tests shows only in a change (add --base REF)")
	}
	if s.Before == nil && v.Files.Lines == 0 && len(v.Unchecked) == 0 && len(s.Options.Only) == 0 {
		notes = append(notes, "no Python, JavaScript, TypeScript, Go or Java code was found")
	}
	return notes
}

// leavesOutLocalPolicy reports whether a policy lies on disk that is in neither the base nor the change.
func (s *Subject) leavesOutLocalPolicy() bool {
	if s.Before == nil || s.Project.Partial || s.Options.Policy != nil || s.Options.ConfigDir != "" {
		return false
	}
	if files, folders := s.Project.Dir(layout.PolicyDir); len(files)+len(folders) > 0 {
		return false
	}
	entries, _ := os.ReadDir(filepath.Join(s.Checkout.Root, layout.PolicyDir)) // most projects have none
	return len(entries) > 0
}
