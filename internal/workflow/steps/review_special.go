package steps

import (
	"context"
	"fmt"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/citation"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/review"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/workflow"
)

func architectureReviewStep() Type {
	return Type{Name: "architecture-review", Aliases: []string{"architect"}, Role: review.Architecture.Role(), Run: reviewArchitecture}
}

func securityReviewStep() Type {
	return Type{Name: "security-review", Aliases: []string{"security_reviewer"}, Role: review.Security.Role(), Run: func(ctx context.Context, s *Step) (Result, error) {
		return s.reviewBuilt(ctx, review.Security)
	}}
}

// reviewArchitecture reviews the code if there is any yet, and else the plan.
func reviewArchitecture(ctx context.Context, s *Step) (Result, error) {
	if s.follows(workflow.OwnerCode) {
		return s.reviewBuilt(ctx, review.Architecture)
	}
	design, err := s.design(ctx)
	switch {
	case err != nil:
		return Result{}, err
	case design == nil:
		return Result{Problems: forPerson("there is nothing to review: the workflow has neither a plan nor code before this step")}, nil
	}
	planned := review.OfPlan(design.triggers())
	planned.Dossier.Show("(plan)", design.String())
	return s.runReview(ctx, planned, func(review.Finding) workflow.Owner { return workflow.OwnerPlan })
}

func (s *Step) reviewBuilt(ctx context.Context, kind review.Kind) (Result, error) {
	change, err := s.openChange(ctx, s.Run.Tree, gate.Options{})
	if err != nil {
		return Result{}, err
	}
	defer change.Close()
	// The run's spec does not count towards a trigger.
	change.Change = lists.Filter(change.Change, func(file repo.FileChange) bool { return !s.Run.IsSpec(file.Path()) })
	built, err := review.OfChange(ctx, kind, change)
	if err != nil {
		return Result{}, err
	}
	return s.runReview(ctx, built, func(f review.Finding) workflow.Owner {
		if built.Verdict == review.Block && kind == review.Security {
			return workflow.OwnerPerson
		}
		return s.ownerOf(f.Evidence.Path)
	})
}

// runReview asks the reviewer if the review is due, and sends each critical finding to its owner.
func (s *Step) runReview(ctx context.Context, r *review.Review, ownerOf func(review.Finding) workflow.Owner) (Result, error) {
	if s.Node.With["always"] == "true" {
		r.Demand()
	}
	if r.Due() {
		s.showSpec(&r.Dossier)
		if _, err := r.Dossier.Evidence(); err != nil {
			return Result{Problems: forPerson("not reviewed: " + err.Error())}, nil //nolint:nilerr // no retry would shrink it
		}
		workspace, err := s.Workspace(ctx, s.Run.Tree)
		if err != nil {
			return Result{}, err
		}
		prompt := "\n# Task\n\n" + s.Run.Task + "\n\n" + s.Node.Instructions
		if err := r.Ask(ctx, agent.Func(s.Ask), agent.Request{Workspace: workspace.Root, Prompt: prompt}); err != nil {
			return Result{}, err
		}
	}
	result := Result{Summary: r.Reason}
	if len(r.Findings) > 0 {
		result.Summary += " (" + terminal.Count(len(r.Findings), "finding") + ")"
	}
	for _, f := range r.Findings {
		if f.Severity < finding.Critical && f.Rule == "" {
			result.Notes = append(result.Notes, fmt.Sprintf("%s: %s, %s: %s %s", f.Location(), f.Severity, f.Question, f.Problem, f.Scenario))
		}
	}
	for _, f := range r.Critical() {
		owner := ownerOf(f)
		result.Problems = append(result.Problems, workflow.Problem{
			Owner: owner, Path: f.Evidence.Path, Line: f.Evidence.Line, Rule: f.Rule, Message: "critical, " + f.Question + ": " + f.Problem,
			Detail: "Scenario: " + f.Scenario + "\nFix: " + f.Fix, Hard: r.Verdict == review.Block && owner == workflow.OwnerPerson, Rewrite: true,
		})
	}
	return result, s.Attach(ctx, "review:"+s.Node.Name, r)
}

func (s *Step) showSpec(dossier *citation.Dossier) {
	if current := s.Run.Spec; current != nil {
		dossier.Show(current.Path, current.Text)
	}
}
