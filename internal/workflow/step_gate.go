package workflow

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lingflow/lingflow/internal/check/papertest"
	"github.com/lingflow/lingflow/internal/check/secrets"
	"github.com/lingflow/lingflow/internal/check/security"
	"github.com/lingflow/lingflow/internal/check/syntax"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/report"
	"github.com/lingflow/lingflow/internal/spec"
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
	for _, own := range lists.Filter(earlier.Gates, isAboutTests) {
		j.Gates, j.Decision = append(j.Gates, own), j.Decision.Stricter(own.Decision)
	}
	j.Facts = factsOf(j.Verdict)
	return j
}
