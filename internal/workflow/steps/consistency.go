package steps

import (
	"context"
	"encoding/json"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/workflow"
)

func consistencyStep() Type {
	return Type{Name: "consistency", Role: "reviewer", Run: checkConsistency, Skip: func(run *workflow.Run) string {
		if run.Spec == nil {
			return "there is no spec"
		}
		return unlessKind(run, run.Kind().NeedsTests())
	}}
}

func checkConsistency(ctx context.Context, s *Step) (Result, error) {
	prompt := s.NewPrompt()
	prompt.uncited()
	if err := prompt.Files(ctx, s.pathsBy(workflow.OwnerTests)...); err != nil {
		return Result{}, err
	}
	var answer struct {
		Issues []workflow.Issue `json:"issues"`
	}
	request := agent.Request{System: instructions("consistency"), Prompt: prompt.String(), Schema: json.RawMessage(consistencySchema)}
	if err := s.Consult(ctx, request, &answer); err != nil {
		return Result{}, err
	}
	var result Result
	for _, issue := range answer.Issues {
		if issue.Owner == workflow.OwnerCode { // the review will see the code
			result.Notes = append(result.Notes, issue.Problem().String())
		} else {
			result.Problems = append(result.Problems, issue.Problem())
		}
	}
	if len(result.Problems) == 0 {
		result.Summary = "the tests follow the spec"
	}
	return result, nil
}
