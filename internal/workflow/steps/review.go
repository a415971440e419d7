package steps

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/expression"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/report"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

const (
	scoreSchema  = `{"type":"number","minimum":0,"maximum":10}`
	issuesSchema = `"issues":{"type":"array","items":{"type":"object","required":["owner","message"],"properties":{` +
		`"owner":{"type":"string","enum":["spec","tests","code"]},"path":{"type":["string","null"]},` +
		`"line":{"type":["integer","null"]},"message":{"type":"string"}}}}`
	consistencySchema = `{"type":"object","required":["issues"],"properties":{` + issuesSchema + `}}`
	reviewSchema      = `{"type":"object","required":["scores"],"properties":{"scores":{"type":"object",` +
		`"required":["completeness","tests","quality","security","performance"],"properties":{"completeness":` + scoreSchema +
		`,"tests":` + scoreSchema + `,"quality":` + scoreSchema + `,"security":` + scoreSchema + `,"performance":` + scoreSchema + `}},` + issuesSchema + `}}`
)

func reviewStep() Type {
	return Type{
		Name: graph.Review, Aliases: []string{"reviewer"}, Role: "reviewer", Verb: "Review", Run: reviewChange,
		Skip: func(run *workflow.Run) string { return unlessKind(run, run.Kind() != spec.Chore) },
	}
}

func reviewChange(ctx context.Context, s *Step) (Result, error) {
	prompt := s.NewPrompt()
	prompt.uncited()
	if err := errors.Join(prompt.Change(ctx), prompt.Evidence(ctx), prompt.Files(ctx)); err != nil {
		return Result{}, err
	}
	var review workflow.Review
	request := agent.Request{System: instructions("reviewer"), Prompt: prompt.String(), Schema: json.RawMessage(reviewSchema)}
	if err := s.Consult(ctx, request, &review); err != nil {
		return Result{}, err
	}
	for index, issue := range review.Issues {
		review.Issues[index].Path, review.Issues[index].Message = redact.Text(issue.Path), redact.Text(issue.Message)
	}
	result := s.scoreReview(review)
	if len(result.Problems) == 0 {
		if err := s.writeReviewFile(ctx, review, &result); err != nil {
			return Result{}, err
		}
	}
	return result, s.Attach(ctx, workflow.ArtifactReview, review)
}

// scoreReview passes or fails a review by its scores alone. The issues say where a failure goes.
func (s *Step) scoreReview(review workflow.Review) Result {
	scores, least := review.Scores, s.env.Settings.Review
	result := Result{Summary: scores.String(), Facts: expression.Values{factReview: scores.Total()}}
	if scores.Total() >= float64(least.Total) && scores.Security >= float64(least.Security) {
		for _, issue := range review.Issues {
			result.Notes = append(result.Notes, issue.Problem().String())
		}
		return result
	}
	owner := s.mainOwner()
	if scores.Tests < min(scores.Completeness, scores.Quality, scores.Security, scores.Performance) {
		owner = workflow.OwnerTests
	}
	for _, issue := range review.Issues {
		if issue.Owner == workflow.OwnerCode {
			issue.Owner = s.mainOwner() // a run that only adds tests has no code to send back
		}
		owner, result.Problems = issue.Owner, append(result.Problems, issue.Problem())
	}
	result.Problems = append(result.Problems, workflow.Problem{Owner: owner, Message: fmt.Sprintf(
		"the review scored %s; passing takes %d, and %d for security", scores, least.Total, least.Security)})
	return result
}

// writeReviewFile writes the report, if the workflow gives the step a Markdown file as its output.
func (s *Step) writeReviewFile(ctx context.Context, review workflow.Review, result *Result) error {
	for _, glob := range s.Node.Scope {
		file := string(glob)
		if path.Ext(file) != ".md" || strings.ContainsAny(file, "*?[{") {
			continue
		}
		if err := s.CanWrite(file); err != nil {
			result.Notes = append(result.Notes, fmt.Sprintf("the report was not written to %s: %v", file, err))
			return nil
		}
		edit, err := s.Git.WriteFile(ctx, file, "# Review: "+report.MarkdownText(s.Run.Title())+"\n\n"+review.Markdown())
		result.Edits = []repo.Edit{edit}
		return err
	}
	return nil
}
