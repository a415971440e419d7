package steps

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lingflow/lingflow/internal/check/secrets"
	"github.com/lingflow/lingflow/internal/check/security"
	"github.com/lingflow/lingflow/internal/check/syntax"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/testrun"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

func securityStep() Type {
	return Type{Name: "security", Aliases: []string{"GuardrailAgent"}, Run: func(ctx context.Context, s *Step) (Result, error) {
		judged, err := s.Judge(ctx, s.Run.Tree, gate.Options{Only: []string{syntax.Check.Name, secrets.Check.Name, security.Check.Name}})
		if err != nil {
			return Result{}, err
		}
		return Result{Summary: fmt.Sprintf("risk %d", judged.Risk), Problems: judged.Problems, Facts: judged.Facts}, s.Attach(ctx, workflow.ArtifactVerdict, judged.Verdict)
	}}
}

func gateStep() Type { return Type{Name: graph.Gate, Run: runGate} }

func finalStep() Type {
	return Type{Name: graph.Final, Aliases: []string{"WorkflowOrchestrator"}, Run: runGate}
}

// runGate judges the run's change with its tests, its criteria and what its kind demands. The final gate adds its own.
func runGate(ctx context.Context, s *Step) (Result, error) {
	if conflicts, err := s.unresolvedConflicts(ctx); err != nil || len(conflicts) > 0 {
		return Result{Problems: conflicts}, err
	}
	var base testrun.Result
	if err := s.Artifact(ctx, workflow.ArtifactBase, &base); err != nil {
		return Result{}, err
	}
	t, err := s.testChange(ctx, &base)
	if err != nil {
		return Result{}, err
	}
	defer t.close()
	criteria := t.criteria(s.Run.Spec)
	result := Result{Summary: t.summary(), Facts: t.Facts}
	if result.Problems, err = s.gateProblems(ctx, t, criteria); err != nil {
		return Result{}, err
	}
	if criteria != nil {
		err = s.Attach(ctx, workflow.ArtifactCriteria, criteria)
	}
	if s.Node.Type == graph.Final && err == nil {
		err = s.finalChecks(ctx, t, &result)
	}
	return result, errors.Join(err, s.Attach(ctx, workflow.ArtifactVerdict, t.Verdict))
}

func (s *Step) gateProblems(ctx context.Context, t testedChange, criteria []workflow.Evidence) ([]workflow.Problem, error) {
	dropped, err := s.droppedWork(ctx, t)
	if err != nil {
		return nil, err
	}
	problems := slices.Concat(t.Problems, s.testProblems(t), dropped)
	if !t.green() { // the rest would send the tester after what is the coder's to mend
		return problems, nil
	}
	ofKind, err := s.kindProblems(ctx, t)
	if s.Node.Type == graph.Gate { // the final gate would send the same ones back once more
		ofKind = append(ofKind, t.survivors()...)
	}
	return slices.Concat(problems, ofKind, unmet(s.Run.Spec, criteria)), err
}

// testChange judges the run's change with its tests. Close the result when done.
func (s *Step) testChange(ctx context.Context, base *testrun.Result) (t testedChange, err error) {
	t.base = base
	if t.Judgement, err = s.judgeWithTests(ctx, base); err == nil {
		t.versions, err = s.compare(ctx, s.Run.BaseTree, s.Run.Tree)
	}
	return t, err
}

// judgeWithTests judges the run's tree. Tests that a gate has run on that very tree are not run again.
func (s *Step) judgeWithTests(ctx context.Context, base *testrun.Result) (Judgement, error) {
	var latest string
	for _, record := range s.Run.Records {
		if node := s.Run.Graph.Node(record.Name); node.Type == graph.Gate && node.Name != s.Node.Name && record.Tree == s.Run.Tree {
			latest = record.Artifacts[workflow.ArtifactVerdict]
		}
	}
	var earlier *gate.Verdict
	if err := s.env.Runs.Artifact(ctx, s.Run.ID, latest, &earlier); err != nil {
		return Judgement{}, err
	}
	options := gate.Options{Deployment: s.Node.Type == graph.Final}
	mutate := s.env.Settings.Mutate && s.Node.Type == graph.Gate && s.Run.Kind() != spec.Chore
	if earlier != nil || mutate {
		judged, err := s.Judge(ctx, s.Run.Tree, options)
		if err != nil || earlier != nil {
			return judged.withTestsOf(earlier), err
		}
		// Work that is going back anyway is not worth mutating.
		mutate = !slices.ContainsFunc(judged.Problems, func(problem workflow.Problem) bool {
			return problem.Owner != workflow.OwnerPerson && !slices.Contains(s.Run.Waived, problem.Key)
		})
	}
	options.Tests = gate.TestOptions{
		Run: true, Mutate: mutate, NoProof: true, Base: base, Installed: s.env.Checkout,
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
