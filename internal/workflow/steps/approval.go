package steps

import (
	"context"

	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

func approvalStep() Type {
	return Type{Name: graph.Approval, Run: askAboutSpec, Skip: func(run *workflow.Run) string {
		switch {
		case run.Spec == nil:
			return "there is no spec"
		case run.Unattended && len(run.Spec.Unlock) == 0:
			return "the run is unattended"
		}
		return ""
	}}
}

func askAboutSpec(_ context.Context, s *Step) (Result, error) {
	current := s.Run.Spec
	result := Result{Ask: workflow.ForSpec, Question: "Read the spec, and edit it if you like. No test or code is written until you approve it."}
	if len(current.Unlock) > 0 {
		result.Question += " It unlocks " + joinGlobs(current.Unlock) + ", which agents may then write with no further review."
	}
	return result, nil
}

func acceptanceStep() Type {
	return Type{
		Name: graph.Acceptance,
		Run: func(_ context.Context, s *Step) (Result, error) {
			gates := "Every gate has passed"
			if len(s.Run.Waived) > 0 {
				gates += " or was waived"
			}
			return Result{Ask: workflow.ForAcceptance, Question: gates + ". Read the change, and approve it to finish the branch."}, nil
		},
		Skip: func(run *workflow.Run) string {
			if run.Unattended && !run.Referred {
				return "the run is unattended"
			}
			return ""
		},
	}
}
