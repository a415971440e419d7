package workflow

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/check/papertest"
	"github.com/lingflow/lingflow/internal/check/secrets"
	"github.com/lingflow/lingflow/internal/check/security"
	"github.com/lingflow/lingflow/internal/check/syntax"
	"github.com/lingflow/lingflow/internal/compress"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/report"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/testrun"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

func securityStep() StepType {
	return StepType{Name: "security", Aliases: []string{"GuardrailAgent"}, Run: func(ctx context.Context, s *Step) (Result, error) {
		judged, err := s.Judge(ctx, s.Run.Tree, gate.Options{Only: []string{syntax.Check.Name, secrets.Check.Name, security.Check.Name}})
		if err != nil {
			return Result{}, err
		}
		return Result{Summary: fmt.Sprintf("risk %d", judged.Risk), Problems: judged.Problems, Facts: judged.Facts}, s.Attach(ctx, ArtifactVerdict, judged.Verdict)
	}}
}

func gateStep() StepType {
	return StepType{Name: graph.Gate, Run: func(ctx context.Context, s *Step) (Result, error) { return s.fullGate(ctx, false) }}
}

func finalStep() StepType {
	return StepType{Name: graph.Final, Aliases: []string{"WorkflowOrchestrator"}, Run: func(ctx context.Context, s *Step) (Result, error) {
		return s.fullGate(ctx, true)
	}}
}

// fullGate judges the run's change with its tests, its criteria and the duties of its kind.
func (s *Step) fullGate(ctx context.Context, final bool) (Result, error) {
	if conflicts, err := s.unresolved(ctx); err != nil || len(conflicts) > 0 {
		return Result{Problems: conflicts}, err
	}
	t := trial{base: &testrun.Result{}}
	err := s.Artifact(ctx, ArtifactBase, t.base)
	if err != nil {
		return Result{}, err
	}
	if t.Judgement, err = s.judgeWithTests(ctx, t.base, final); err != nil {
		return Result{}, err
	}
	if t.versions, err = s.compare(ctx, s.Run.BaseTree, s.Run.Tree); err != nil {
		return Result{}, err
	}
	defer t.close()
	problems, err := s.testProblems(ctx, t)
	if err != nil {
		return Result{}, err
	}
	dropped, err := s.droppedSides(ctx, t)
	if err != nil {
		return Result{}, err
	}
	result := Result{Summary: t.summary(), Facts: t.Facts, Problems: slices.Concat(t.Problems, problems, dropped)}
	if current := s.Run.Spec; current != nil && current.Kind.NeedsTests() {
		criteria := t.evidence(current, t.Tests.Result, t.Of(papertest.Check.Name))
		for _, row := range criteria {
			if t.green() && !row.Met() { // a failing test is the coder's to mend, not the tester's
				result.Problems = append(result.Problems, unmet(current, row))
			}
		}
		err = s.Attach(ctx, ArtifactCriteria, criteria)
	}
	if final && err == nil {
		for _, gap := range report.NotChecked(t.Verdict) {
			result.Notes = append(result.Notes, "not checked: "+gap)
		}
		if err = s.verify(ctx, t.Verdict, &result); t.green() {
			result.Notes = append(result.Notes, s.recordTrace(ctx)...)
		}
	}
	return result, errors.Join(err, s.Attach(ctx, ArtifactVerdict, t.Verdict))
}

// judgeWithTests judges the run's tree. Tests that a gate has run on that very tree are not run again.
func (s *Step) judgeWithTests(ctx context.Context, base *testrun.Result, final bool) (Judgement, error) {
	var latest string
	for _, record := range s.Run.Records {
		if node := s.Run.Graph.Node(record.Name); node.Type == graph.Gate && node.Name != s.Node.Name && record.Tree == s.Run.Tree {
			latest = record.Artifacts[ArtifactVerdict]
		}
	}
	var earlier *gate.Verdict
	if err := s.session.engine.Artifact(ctx, s.Run.ID, latest, &earlier); err != nil {
		return Judgement{}, err
	}
	options := gate.Options{Deployment: final}
	mutate := s.session.settings.Mutate && s.Node.Type == graph.Gate && s.Run.Kind() != spec.Chore
	if earlier != nil || mutate {
		judged, err := s.Judge(ctx, s.Run.Tree, options)
		if err != nil || earlier != nil {
			return judged.withTestsOf(earlier), err
		}
		// Work that is going back anyway is not worth mutating.
		mutate = !slices.ContainsFunc(judged.Problems, func(problem Problem) bool {
			return problem.Owner != OwnerPerson && !slices.Contains(s.Run.Waived, problem.Key)
		})
	}
	options.Tests = gate.TestOptions{
		Run: true, Mutate: mutate, NoProof: true, Base: base, Installed: s.session.checkout,
		AllowNetwork: s.Run.Sandbox.AllowNetwork, NoSandbox: s.Run.Sandbox.Disabled,
	}
	return s.Judge(ctx, s.Run.Tree, options)
}

func (j Judgement) withTestsOf(earlier *gate.Verdict) Judgement {
	if j.Verdict == nil || earlier == nil {
		return j
	}
	j.Tests, j.NotChecked = earlier.Tests, earlier.NotChecked
	for _, own := range filter(earlier.Gates, isAboutTests) {
		j.Gates, j.Decision = append(j.Gates, own), j.Decision.Stricter(own.Decision)
	}
	j.Facts = factsOf(j.Verdict)
	return j
}

// verify runs the project's own linters and type checkers.
func (s *Step) verify(ctx context.Context, verdict *gate.Verdict, result *Result) error {
	if !slices.ContainsFunc(s.session.settings.testing.Packages, func(pkg testrun.PackageConfig) bool { return len(pkg.Verify) > 0 }) {
		return nil
	}
	workspace, err := s.Workspace(ctx, s.Run.Tree)
	if err != nil {
		return err
	}
	s.Say("running the project's verify commands")
	verdict.Tests.Verified, err = s.testsIn(workspace).Verify(ctx)
	own := gate.Gate{Name: gate.GateVerify, Decision: gate.Approve, Reason: "the project's own checks pass"}
	for _, command := range verdict.Tests.Verified {
		if !command.Passed {
			own.Decision, own.Reason = gate.Review, "the project's own checks fail"
			result.Problems = append(result.Problems, s.blame(command)...)
		}
	}
	verdict.Gates, verdict.Decision = append(verdict.Gates, own), verdict.Decision.Stricter(own.Decision)
	result.Summary += ", " + terminal.Count(len(verdict.Tests.Verified), "verify command")
	return err
}

// blame sends a failed verify command to the owners of the run's files that it names, or else to the coder.
func (s *Step) blame(command testrun.Verification) []Problem {
	problem := Problem{Message: fmt.Sprintf("the project's check `%s` fails: %s", command.Command, gist(command.Output)), Detail: command.Output, Rewrite: true}
	var problems []Problem
	for _, owner := range []Owner{OwnerTests, OwnerCode} {
		if slices.ContainsFunc(s.pathsBy(owner), func(file string) bool { return strings.Contains(command.Output, path.Base(file)) }) {
			problem.Owner = owner
			problems = append(problems, problem)
		}
	}
	if len(problems) == 0 {
		problem.Owner = s.ownerOf("")
		return []Problem{problem}
	}
	return problems
}

// Evidence adds what lingflow itself has measured.
func (p *Prompt) Evidence(ctx context.Context) error {
	var verdict *gate.Verdict
	var criteria []Evidence
	if err := errors.Join(p.step.Artifact(ctx, ArtifactVerdict, &verdict), p.step.Artifact(ctx, ArtifactCriteria, &criteria)); err != nil || verdict == nil {
		return err
	}
	var text strings.Builder
	if err := report.Text(&text, verdict, report.DefaultLimit); err != nil {
		return err
	}
	p.Quote(compress.Findings, "The gate's stored verdict, with the test results", text.String())
	var rows, unchecked []string
	for _, row := range criteria {
		rows = append(rows, row.Label()+": "+row.Describe())
	}
	for _, row := range verdict.Principles {
		if row.Status == gate.NotChecked && (row.Level == policy.Must || !row.BuiltIn) {
			unchecked = append(unchecked, fmt.Sprintf("%s (%s) %s: %s", row.ID, row.Level, row.Name, row.Constraint))
		}
	}
	p.List("Each criterion's tests", rows)
	p.add(compress.Compliance, "Principles that no rule has checked, and that are yours to judge", bulleted(unchecked), false)
	return nil
}
