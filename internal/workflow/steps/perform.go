package steps

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

// Environment is what the process that executes a run gives its steps.
type Environment struct {
	Types    Types
	Policy   *policy.Policy
	Settings workflow.Settings
	Git      *repo.Git
	// Checkout is the user's own, whose installed packages the tests use.
	Checkout string
	Roster   func() (*agent.Roster, error)
	// Workspace returns the workspace of a slot, holding a tree and nothing else.
	Workspace func(ctx context.Context, slot int, tree string) (*repo.Workspace, error)
	Runs      Reader
	// Attach stores an artifact of the run, under its [workflow.Digest].
	Attach func(ctx context.Context, id string, content []byte) error
	// Activity, if set, hears what a step is doing, from any goroutine.
	Activity func(run, step, text string)
}

// Reader reads stored runs.
type Reader interface {
	Load(ctx context.Context, id string) (*workflow.Run, error)
	// Artifact reads one into out. An empty id reads nothing.
	Artifact(ctx context.Context, run, id string, out any) error
}

// Attempt is how a step ended. It is stored as the step's checkpoint.
type Attempt struct {
	Result
	Error      string `json:"error,omitempty"`
	OverBudget bool   `json:"over_budget,omitempty"`
	Unpriced   bool   `json:"unpriced,omitempty"`
	// Judged is the tree that the step was given. Tree is that too, or else the one with its edits committed.
	Judged    string            `json:"judged"`
	Tree      string            `json:"-"`
	Artifacts map[string]string `json:"artifacts,omitempty"`
	Usage     []workflow.Usage  `json:"usage,omitempty"`
	Started   time.Time         `json:"started"`
	Finished  time.Time         `json:"finished"`
}

// Perform makes the next attempt at a node, and leaves the run as it is. Steps that run at once need a slot each.
func (e *Environment) Perform(ctx context.Context, run *workflow.Run, node graph.Node, slot int, budget agent.Budget) Attempt {
	state := run.Nodes[node.Name]
	s := e.newStep(run, node)
	s.Attempt, s.Feedback, s.slot, s.budget = state.Attempts+1, state.Feedback, slot, budget
	done := Attempt{Judged: s.Run.Tree, Started: time.Now()}
	result, err := s.call(ctx)
	switch {
	case ctx.Err() != nil: // whatever it found may be the doing of the interruption
		done.Error = "interrupted"
	case agent.UsesAttempt(err):
		done.Result = s.fault(err.Error())
	case err != nil:
		done.Error, done.OverBudget, done.Unpriced = redact.Text(err.Error()), errors.Is(err, agent.ErrBudget), errors.Is(err, errUnpriced)
	default:
		done.Result = result
	}
	if len(s.Feedback) > 0 && lists.Every(s.Feedback, workflow.IsAdvice) && slices.ContainsFunc(done.Problems, workflow.IsOwnFault) {
		// The work stood before the advice, so a bad answer to it is no reason to stop a person.
		done.Result = Result{Summary: "changed nothing", Problems: lists.Filter(s.Feedback, func(advice workflow.Problem) bool { return advice.Owner == workflow.OwnerStep }),
			Notes: []string{"its answer to advice was thrown away: " + workflow.Describe(done.Problems)}}
	}
	done.Notes = append(done.Notes, slices.Compact(s.warnings)...)
	done.redact()
	done.Artifacts, done.Usage, done.Finished = s.artifacts, s.usage, time.Now()
	return done
}

func (e *Environment) newStep(run *workflow.Run, node graph.Node) *Step {
	return &Step{Run: run, Node: node, Policy: e.Policy, Git: e.Git, env: e, artifacts: map[string]string{}}
}

func (s *Step) call(ctx context.Context) (result Result, err error) {
	defer func() {
		if cause := recover(); cause != nil { // a checkpointed panic would end every later resume too
			err = fmt.Errorf("the step crashed: %v", cause)
		}
	}()
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	return s.stepType().Run(ctx, s)
}

func (r *Result) redact() {
	r.Summary, r.Question = redact.Text(r.Summary), redact.Text(r.Question)
	for index, note := range r.Notes {
		r.Notes[index] = redact.Text(note)
	}
	for index := range r.Problems {
		problem := &r.Problems[index]
		problem.Path, problem.Message = redact.Text(problem.Path), agent.Shorten(redact.Text(problem.Message), 2000)
		problem.Detail = agent.Shorten(redact.Text(problem.Detail), 6000)
	}
}
