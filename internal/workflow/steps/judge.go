package steps

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/check/papertest"
	"github.com/lingflow/lingflow/internal/check/secrets"
	"github.com/lingflow/lingflow/internal/check/security"
	"github.com/lingflow/lingflow/internal/check/tamper"
	"github.com/lingflow/lingflow/internal/expression"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/report"
	"github.com/lingflow/lingflow/internal/workflow"
)

// Judgement is a verdict, with what its checks hold against the work sorted by owner.
type Judgement struct {
	*gate.Verdict
	Problems []workflow.Problem
	Facts    expression.Values
}

// Judge has the gate judge a tree as a change from options.Base, or else from the
// run's base, by the run's policy. What a person accepted for `check` does not count.
func (s *Step) Judge(ctx context.Context, tree string, options gate.Options) (Judgement, error) {
	subject, err := s.openChange(ctx, tree, options)
	if err != nil {
		return Judgement{}, err
	}
	defer subject.Close()
	verdict, err := subject.Judge(ctx)
	if err != nil {
		return Judgement{}, err
	}
	verdict.ReviewID, verdict.Accepted = "", nil
	judged := Judgement{Verdict: verdict, Facts: factsOf(verdict)}
	var allowed []string
	for _, failing := range verdict.Failing() {
		if isAboutTests(failing) {
			continue
		}
		problems := s.problemsOf(subject, verdict, failing)
		if len(problems) == 0 {
			allowed = append(allowed, failing.Name)
		}
		for _, problem := range problems {
			if !slices.ContainsFunc(judged.Problems, func(known workflow.Problem) bool {
				return known.Key == problem.Key && known.String() == problem.String()
			}) {
				judged.Problems = append(judged.Problems, problem)
			}
		}
	}
	approveGates(verdict, "which a person has allowed", allowed...)
	return judged, nil
}

func (s *Step) openChange(ctx context.Context, tree string, options gate.Options) (*gate.Subject, error) {
	workspace, err := s.env.Workspace(ctx, s.slot, tree)
	if err != nil {
		return nil, err
	}
	options.Git, options.Policy, options.Extra = workspace.Checkout().Git, s.Policy, gate.Registered()
	options.Base, options.ExactBase = cmp.Or(options.Base, s.Run.Base), true
	options.Progress = func(stage string, _, _ int) { s.Say(stage) }
	return gate.Open(ctx, options)
}

// approveGates lets gates approve for a reason that only a run knows.
func approveGates(verdict *gate.Verdict, why string, names ...string) {
	verdict.Decision = gate.Approve
	for index := range verdict.Gates {
		own := &verdict.Gates[index]
		if slices.Contains(names, own.Name) {
			own.Decision, own.Reason = gate.Approve, own.Reason+", "+why
		}
		verdict.Decision = verdict.Decision.Stricter(own.Decision)
	}
}

func factsOf(verdict *gate.Verdict) expression.Values {
	facts := expression.Values{}
	if slices.Contains(verdict.Checks, security.Check.Name) {
		facts[factRisk], facts[factScore] = float64(verdict.Risk), float64(verdict.Risk)
		facts[factViolations] = float64(len(atLeast(finding.High, verdict.Of(security.Check.Name, secrets.Check.Name))))
	}
	if slices.Contains(verdict.Checks, papertest.Check.Name) {
		facts[factPaperTests] = float64(len(atLeast(finding.Medium, verdict.Of(papertest.Check.Name))))
	}
	if tests := verdict.Tests; tests != nil {
		facts[factPassed], facts[factFailed], facts[factCoverage], facts[factSurvivors] = float64(tests.Passed), float64(len(tests.NewFailures)), nil, nil
		if _, failing := failingGate(verdict, gate.GateCoverage); tests.Coverage != nil {
			facts[factCoverage] = *tests.Coverage
		} else if !failing { // no executable line changed
			facts[factCoverage] = 100.0
		}
		if tests.Mutants != nil {
			facts[factSurvivors] = float64(tests.Mutants.Survived)
		}
	}
	return facts
}

func isAboutTests(own gate.Gate) bool {
	return own.Name == gate.GateTests || own.Name == gate.GateCoverage
}

func failingGate(verdict *gate.Verdict, name string) (gate.Gate, bool) {
	for _, failing := range verdict.Failing() {
		if failing.Name == name {
			return failing, true
		}
	}
	return gate.Gate{}, false
}

func atLeast(severity finding.Severity, findings []finding.Finding) []finding.Finding {
	return lists.Filter(findings, func(f finding.Finding) bool { return f.Severity >= severity })
}

// problemsOf explains one failing gate. It returns none only for what a person has already allowed.
func (s *Step) problemsOf(subject *gate.Subject, verdict *gate.Verdict, failing gate.Gate) []workflow.Problem {
	findings := findingsBehind(verdict, failing)
	if len(findings)+len(failing.Items) == 0 {
		return []workflow.Problem{{Owner: workflow.OwnerPerson, Message: failing.Reason, Hard: failing.Decision == gate.Reject}}
	}
	var problems []workflow.Problem
	for _, f := range findings {
		if f.Check == tamper.Check.Name && s.Run.Unlocked(f.Path) && (ProtectedAs(f.Path) != "" || layout.IsDependencyFile(f.Path)) {
			continue
		}
		problem := s.ProblemOf(f)
		problem.Key, problem.Hard = subject.KeyOfFinding(f), failing.Decision == gate.Reject
		problems = append(problems, problem)
	}
	for _, item := range failing.Items {
		problem := workflow.Problem{Owner: s.ownerOf(item.Path), Path: item.Path, Message: item.Reason, Key: subject.KeyOfItem(item), Rewrite: true}
		switch {
		case failing.Name == gate.GateUnanalysed && isAllowed(s.Run, item.Path):
			continue
		case failing.Name == gate.GateUnanalysed: // no rewording would let lingflow read it
			problem.Owner, problem.Message = workflow.OwnerPerson, item.Reason+": it can run, and no check reads it"
		case ProtectedAs(item.Path) != "":
			problem.Owner = workflow.OwnerPerson
		case failing.Name == gate.GatePolicy:
			problem.Message += "; only a person may add a suppression, so remove it and mend the cause"
		}
		problems = append(problems, problem)
	}
	return problems
}

// isAllowed reports whether a person has allowed the change to a path.
func isAllowed(r *workflow.Run, file string) bool {
	return r.Unlocked(file) || slices.ContainsFunc(r.Manifests, func(edit repo.Edit) bool {
		return edit.Path == file && slices.Contains(r.ApprovedManifests, edit)
	})
}

func findingsBehind(verdict *gate.Verdict, failing gate.Gate) []finding.Finding {
	risky := verdict.Of(security.Check.Name, secrets.Check.Name)
	switch failing.Name {
	case gate.GateRisk, gate.GateViolations:
		if serious := atLeast(finding.High, risky); len(serious) > 0 {
			return serious
		}
		return risky
	case gate.GateConstitution:
		return lists.Filter(verdict.Findings, func(f finding.Finding) bool {
			return (f.Severity >= finding.High || f.Principle != "") && slices.ContainsFunc(verdict.Principles, func(row gate.Compliance) bool {
				return row.Level == policy.Must && slices.Contains(row.Violations, f.Fingerprint)
			})
		})
	}
	if gate.Informs(failing.Name) {
		return verdict.Of(failing.Name)
	}
	return atLeast(finding.Medium, verdict.Of(failing.Name))
}

// ProblemOf returns a finding as a problem for whoever owns its file.
func (s *Step) ProblemOf(f finding.Finding) workflow.Problem {
	var detail []string
	for _, line := range [][2]string{{"Line", strings.TrimSpace(f.Source)}, {"Before", f.Before}, {"After", f.After}, {"Why", report.Why(f)}, {"Fix", f.Fix}} {
		if line[1] != "" {
			detail = append(detail, line[0]+": "+line[1])
		}
	}
	for _, step := range f.Flow {
		detail = append(detail, fmt.Sprintf("Flow: %s %s", report.Location(step.Place), step.Note))
	}
	return workflow.Problem{
		Owner: s.ownerOf(f.Path), Path: f.Path, Line: f.Line, Rule: f.Rule, Message: report.RuleName(f) + ": " + f.Message,
		Detail: strings.Join(detail, "\n"), Rewrite: true,
	}
}
