// Package review does the architecture review and the security review. Code says
// when each is due and answers what it can; a model answers the rest, and code
// verifies its citations and gives the verdict.
//
// [OfChange] and [OfPlan] return a [Review] with code's part done, and [Review.Ask] (ask.go)
// adds the model's. kinds.go holds the questions.
package review

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/check/architecture"
	"github.com/lingflow/lingflow/internal/check/secrets"
	"github.com/lingflow/lingflow/internal/check/security"
	"github.com/lingflow/lingflow/internal/citation"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/report"
)

// Verdict is how a review ends.
type Verdict string

// The verdicts.
const (
	// NotDue says that nothing triggers the review.
	NotDue Verdict = "not_due"
	// NotReviewed says that it is due, and that only code has looked.
	NotReviewed Verdict = "not_reviewed"
	Pass        Verdict = "pass"
	// FixFirst is for one critical finding, and Block for more.
	FixFirst Verdict = "fix_first"
	Block    Verdict = "block"
)

// Review is one review of one subject.
type Review struct {
	Kind      Kind                   `json:"review"`
	Verdict   Verdict                `json:"verdict"`
	Reason    string                 `json:"reason"`
	Triggers  []architecture.Trigger `json:"triggers"`
	Questions []Question             `json:"questions"`
	// Findings are worst first.
	Findings []Finding `json:"findings"`
	// Unchecked are changed files that code could not read.
	Unchecked []finding.Unchecked `json:"unchecked,omitempty"`
	DataFlow  string              `json:"data_flow,omitempty"`
	Usage     agent.Usage         `json:"usage,omitzero"`

	// Dossier is what the model is shown. More may be added before [Review.Ask].
	Dossier citation.Dossier `json:"-"`

	answered bool
}

// Question is one item of a review.
type Question struct {
	ID       string `json:"id"`
	Question string `json:"question"`
	// Facts are what code has established.
	Facts []string `json:"facts,omitempty"`
	// Answer is the model's. Without one the question is not reviewed.
	Answer string `json:"answer,omitempty"`
}

// Finding is one problem, with how it would come about.
type Finding struct {
	Question string            `json:"question"`
	Severity finding.Severity  `json:"severity"`
	Problem  string            `json:"problem"`
	Scenario string            `json:"scenario"`
	Fix      string            `json:"fix"`
	Evidence citation.Citation `json:"evidence"`
	// Rule is set on a finding of the gate's, which no model can clear.
	Rule string `json:"rule,omitempty"`
}

// OfChange returns what code can say of an opened change. It asks no model.
func OfChange(ctx context.Context, kind Kind, change *gate.Subject) (*Review, error) {
	change.Options.Only = kind.Checks()
	verdict, err := change.Judge(ctx)
	if err != nil {
		return nil, err
	}
	survey, ok := verdict.Details[architecture.Check.Name].Data.(*architecture.Report)
	if !ok {
		return nil, errors.New("a review judges a change, and needs a base")
	}
	r := &Review{Kind: kind, Findings: []Finding{}, Unchecked: verdict.Unchecked}
	if kind == Architecture {
		r.Triggers, r.Questions, r.DataFlow = survey.ArchitectureTriggers, architectureQuestions(survey.Items), survey.DataFlow
	} else {
		r.Triggers, r.Questions = survey.SecurityTriggers, securityQuestions(survey.ThreatAreas)
		for _, f := range verdict.Of(security.Check.Name, secrets.Check.Name) {
			r.Findings = append(r.Findings, findingOf(f))
		}
	}
	r.Dossier.ShowChange(change.Before, change.Project, change.Change)
	r.judge()
	return r, nil
}

// OfPlan returns the architecture review of work that is not yet done. The caller shows the plan.
func OfPlan(triggers []architecture.Trigger) *Review {
	r := &Review{Kind: Architecture, Triggers: triggers, Questions: architectureQuestions(architecture.Items()), Findings: []Finding{}}
	r.judge()
	return r
}

// findingOf takes a data flow as its own scenario.
func findingOf(f finding.Finding) Finding {
	scenario := report.Why(f)
	if len(f.Flow) > 0 {
		scenario = fmt.Sprintf("Someone sends a crafted value, which enters at %s and arrives at %s. %s", report.Location(f.Flow[0].Place), report.Location(f.Place), scenario)
	}
	return Finding{
		Question: categoryOf(f), Severity: f.Severity, Problem: f.Message, Scenario: scenario, Fix: f.Fix, Rule: f.Rule,
		Evidence: citation.Citation{Path: f.Path, Line: f.Line, Quote: strings.TrimSpace(f.Source)},
	}
}

// Due reports whether anything triggers the review.
func (r *Review) Due() bool { return len(r.Triggers) > 0 }

// Demand makes the review due, whatever the change.
func (r *Review) Demand() {
	r.Triggers = append(r.Triggers, architecture.Trigger{Name: "asked", Detail: "it was asked for"})
	r.judge()
}

// Critical returns the critical findings, one for each question and line: a rule and the model may have found the same.
func (r *Review) Critical() []Finding {
	var critical []Finding
	for _, f := range r.Findings {
		repeats := func(known Finding) bool {
			return known.Question == f.Question && known.Evidence.Path == f.Evidence.Path && known.Evidence.Line == f.Evidence.Line
		}
		if f.Severity == finding.Critical && !slices.ContainsFunc(critical, repeats) {
			critical = append(critical, f)
		}
	}
	return critical
}

func (r *Review) judge() {
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return int(b.Severity) - int(a.Severity) })
	switch critical := len(r.Critical()); {
	case critical > 1:
		r.Verdict, r.Reason = Block, fmt.Sprintf("%d critical findings block the change", critical)
	case critical == 1:
		r.Verdict, r.Reason = FixFirst, "one critical finding must be fixed first"
	case r.answered:
		r.Verdict, r.Reason = Pass, "no finding is critical"
	case r.Due():
		r.Verdict, r.Reason = NotReviewed, "the review is due, and code can answer only a part of it"
	default:
		r.Verdict, r.Reason = NotDue, "nothing triggers the "+string(r.Kind)+" review"
	}
}
