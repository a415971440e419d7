package workflow

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/expression"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/report"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

// Review is a reviewer's answer.
type Review struct {
	Scores Scores  `json:"scores"`
	Issues []Issue `json:"issues"`
}

// Scores go from 0 to 10.
type Scores struct {
	Completeness float64 `json:"completeness"`
	Tests        float64 `json:"tests"`
	Quality      float64 `json:"quality"`
	Security     float64 `json:"security"`
	Performance  float64 `json:"performance"`
}

// Total is out of 50.
func (s Scores) Total() float64 {
	return s.Completeness + s.Tests + s.Quality + s.Security + s.Performance
}

func (s Scores) String() string {
	return fmt.Sprintf("%g of 50 (completeness %g, tests %g, quality %g, security %g, performance %g)",
		s.Total(), s.Completeness, s.Tests, s.Quality, s.Security, s.Performance)
}

// Issue is one thing that a reviewer wants changed.
type Issue struct {
	Owner   Owner  `json:"owner"`
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

func (i Issue) problem() Problem {
	return Problem{Owner: i.Owner, Path: i.Path, Line: i.Line, Message: i.Message}
}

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

func consistencyStep() StepType {
	return StepType{Name: "consistency", Role: "reviewer", Run: checkConsistency, Skip: func(run *Run) string {
		if run.Spec == nil {
			return "there is no spec"
		}
		return unlessKind(run, run.Kind().NeedsTests())
	}}
}

// unlessKind is the reason to skip a step that the run's kind of work does not need.
func unlessKind(run *Run, needed bool) string {
	if needed {
		return ""
	}
	return "the spec's kind is " + string(run.Kind())
}

func checkConsistency(ctx context.Context, s *Step) (Result, error) {
	prompt := s.NewPrompt()
	prompt.uncited()
	if err := prompt.Files(ctx, s.pathsBy(OwnerTests)...); err != nil {
		return Result{}, err
	}
	var answer struct {
		Issues []Issue `json:"issues"`
	}
	request := agent.Request{System: instructions("consistency"), Prompt: prompt.String(), Schema: json.RawMessage(consistencySchema)}
	if err := s.Consult(ctx, request, &answer); err != nil {
		return Result{}, err
	}
	var result Result
	for _, issue := range answer.Issues {
		if issue.Owner == OwnerCode { // the review will see the code
			result.Notes = append(result.Notes, issue.problem().String())
		} else {
			result.Problems = append(result.Problems, issue.problem())
		}
	}
	if len(result.Problems) == 0 {
		result.Summary = "the tests follow the spec"
	}
	return result, nil
}

func reviewStep() StepType {
	return StepType{
		Name: graph.Review, Aliases: []string{"reviewer"}, Role: "reviewer", Verb: "Review", Run: reviewChange,
		Skip: func(run *Run) string { return unlessKind(run, run.Kind() != spec.Chore) },
	}
}

func reviewChange(ctx context.Context, s *Step) (Result, error) {
	prompt := s.NewPrompt()
	prompt.uncited()
	for _, add := range []func(context.Context) error{prompt.Change, prompt.Evidence, func(ctx context.Context) error { return prompt.Files(ctx) }} {
		if err := add(ctx); err != nil {
			return Result{}, err
		}
	}
	var review Review
	request := agent.Request{System: instructions("reviewer"), Prompt: prompt.String(), Schema: json.RawMessage(reviewSchema)}
	if err := s.Consult(ctx, request, &review); err != nil {
		return Result{}, err
	}
	for index, issue := range review.Issues {
		review.Issues[index].Path, review.Issues[index].Message = redact.Text(issue.Path), redact.Text(issue.Message)
	}
	result := s.weigh(review)
	if len(result.Problems) == 0 {
		if err := s.fileReview(ctx, review, &result); err != nil {
			return Result{}, err
		}
	}
	return result, s.Attach(ctx, ArtifactReview, review)
}

// weigh passes or fails a review by its scores alone. The issues say where a failure goes.
func (s *Step) weigh(review Review) Result {
	scores, least := review.Scores, s.session.settings.Review
	result := Result{Summary: scores.String(), Facts: expression.Values{factReview: scores.Total()}}
	if scores.Total() >= float64(least.Total) && scores.Security >= float64(least.Security) {
		for _, issue := range review.Issues {
			result.Notes = append(result.Notes, issue.problem().String())
		}
		return result
	}
	owner := s.ownerOf("")
	if scores.Tests < min(scores.Completeness, scores.Quality, scores.Security, scores.Performance) {
		owner = OwnerTests
	}
	for _, issue := range review.Issues {
		if issue.Owner == OwnerCode {
			issue.Owner = s.ownerOf("") // a run that only adds tests has no code to send back
		}
		owner, result.Problems = issue.Owner, append(result.Problems, issue.problem())
	}
	result.Problems = append(result.Problems, Problem{Owner: owner, Message: fmt.Sprintf(
		"the review scored %s; passing takes %d, and %d for security", scores, least.Total, least.Security)})
	return result
}

// fileReview writes the report, if the workflow gives the step a Markdown file as its output.
func (s *Step) fileReview(ctx context.Context, review Review, result *Result) error {
	for _, glob := range s.Node.Scope {
		file := string(glob)
		if path.Ext(file) != ".md" || strings.ContainsAny(file, "*?[{") {
			continue
		}
		if err := s.CanWrite(file); err != nil {
			result.Notes = append(result.Notes, fmt.Sprintf("the report was not written to %s: %v", file, err))
			return nil
		}
		edit, err := s.Git.WriteFile(ctx, file, "# Review: "+report.MarkdownText(s.Run.Title())+"\n\n"+review.markdown())
		result.Edits = []repo.Edit{edit}
		return err
	}
	return nil
}
