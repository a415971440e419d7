package gate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/check/security"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/policy"
)

// Status is what is known of a principle.
type Status string

// The statuses.
const (
	// Satisfied means that a rule examined places where it could be broken.
	Satisfied Status = "satisfied"
	Violated  Status = "violated"
	// NotApplicable means that a rule found no such place.
	NotApplicable Status = "not_applicable"
	// NotChecked means that no rule covers it, which leaves it to a reviewer.
	NotChecked Status = "not_checked"
)

// Compliance is one row of the compliance matrix.
type Compliance struct {
	policy.Principle
	Status Status   `json:"status"`
	Rules  []string `json:"rules,omitempty"`
	// Violations are the fingerprints of findings.
	Violations []string `json:"violations,omitempty"`
	// Examined counts the places looked at, of which Places holds the first.
	Examined int             `json:"examined"`
	Places   []finding.Place `json:"places,omitempty"`
}

const maxPlaces = 50

// assessPrinciples fills in the compliance matrix.
func (s *Subject) assessPrinciples(v *Verdict, checks []check.Check, examined []finding.Examined) {
	rules := rulesOf(checks)
	slices.SortFunc(examined, func(a, b finding.Examined) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
	bansRan := slices.Contains(v.Checks, security.Check.Name) && s.Policy.Security.Level("policy")
	for _, principle := range s.Policy.Constitution.Principles {
		row := Compliance{Principle: principle}
		for _, rule := range rules {
			if principle.Covers(rule.CWE...) {
				row.Rules = append(row.Rules, rule.ID)
			}
		}
		for _, f := range v.Findings {
			if s.breaks(f, principle) {
				row.Violations = append(row.Violations, f.Fingerprint)
			}
		}
		row.addPlaces(examined)
		switch {
		case len(row.Violations) > 0:
			row.Status = Violated
		case len(principle.Forbid) > 0 && bansRan:
			row.Status = Satisfied
		case len(row.Rules) == 0 || !s.Policy.Security.Level("semantics") || !s.Policy.Security.Level("policy"):
			row.Status = NotChecked
		case row.Examined > 0:
			row.Status = Satisfied
		default:
			row.Status = NotApplicable
		}
		v.Principles = append(v.Principles, row)
	}
}

func (row *Compliance) addPlaces(examined []finding.Examined) {
	var last finding.Place
	for _, e := range examined {
		if place := (finding.Place{Path: e.Path, Line: e.Line}); row.Covers(e.CWE) && place != last {
			if last, row.Examined = place, row.Examined+1; row.Examined <= maxPlaces {
				row.Places = append(row.Places, place)
			}
		}
	}
}

// breaks leaves a finding to the principle that names its weakness, before a
// built-in one that merely includes it.
func (s *Subject) breaks(f finding.Finding, principle policy.Principle) bool {
	if f.Principle != "" {
		return f.Principle == principle.ID
	}
	if !carriesRisk(f.Check) || !principle.Covers(f.CWE...) {
		return false
	}
	names := func(p policy.Principle) bool { return slices.Contains(p.CWE, policy.CWE(f.CWE[0])) }
	return !principle.BuiltIn || names(principle) || !slices.ContainsFunc(s.Policy.Constitution.Principles, names)
}

func (s *Subject) constitutionGate(v *Verdict) Gate {
	var broken []string
	var breaking []finding.Finding
	checked := 0
	for _, row := range v.Principles {
		if row.Level != policy.Must || row.Status == NotChecked {
			continue
		}
		checked++
		serious := lists.Filter(v.Findings, func(f finding.Finding) bool {
			return (f.Severity >= finding.High || f.Principle != "") && s.breaks(f, row.Principle)
		})
		if len(serious) > 0 {
			broken, breaking = append(broken, row.Title()), append(breaking, serious...)
		}
	}
	gate := Gate{Name: GateConstitution, Decision: Approve, Reason: "no MUST principle is broken"}
	if len(broken) > 0 {
		gate.Reason = "it breaks " + strings.Join(broken, ", ")
		if float64(100*(checked-len(broken))) < s.Policy.Security.Limits().Compliance*float64(checked) {
			gate.Decision, gate.content = Review, s.contentOfFindings(breaking)
		}
	}
	return gate
}
