package workflow

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/expression"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

// Result is what a step did and found.
type Result struct {
	// Summary is one line, and Notes are what a person should know at the next stop.
	Summary string   `json:"summary,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	// Edits become the step's commit, even if there are problems.
	Edits    []repo.Edit       `json:"edits,omitempty"`
	Problems []Problem         `json:"problems,omitempty"`
	Facts    expression.Values `json:"facts,omitempty"`
	// Spec becomes the run's.
	Spec *spec.Spec `json:"spec,omitempty"`
	// Ask stops the run for a person, with Question.
	Ask      WaitingFor `json:"ask,omitempty"`
	Question string     `json:"question,omitempty"`
}

// attempt is a step's checkpoint.
type attempt struct {
	Result
	Error      string `json:"error,omitempty"`
	OverBudget bool   `json:"over_budget,omitempty"`
	Unpriced   bool   `json:"unpriced,omitempty"`
	// Judged is the tree that the step was given. Tree is that too, or else the one with its edits committed.
	Judged    string            `json:"judged"`
	Tree      string            `json:"-"`
	Artifacts map[string]string `json:"artifacts,omitempty"`
	Usage     []Usage           `json:"usage,omitempty"`
	Started   time.Time         `json:"started"`
	Finished  time.Time         `json:"finished"`
}

// Step is one attempt at one node, as its type sees it. Its methods are safe for
// concurrent use, but it has one workspace.
type Step struct {
	// Run is the run so far, and is only to be read.
	Run     *Run
	Node    graph.Node
	Attempt int
	// Feedback is what this attempt must put right.
	Feedback []Problem
	Policy   *policy.Policy
	Git      *repo.Git

	session *session
	slot    int
	budget  agent.Budget
	// drafting is the workspace that an agent is writing in.
	drafting *repo.Workspace

	mu        sync.Mutex
	artifacts map[string]string
	usage     []Usage
	warnings  []string
}

func (i *interpreter) newStep(node graph.Node, slot, agents int) *Step {
	state := i.node(node.Name)
	return &Step{
		Run: i.Run, Node: node, Attempt: state.Attempts + 1, Feedback: state.Feedback, Policy: i.policy, Git: i.git,
		session: i.session, slot: slot, budget: agent.Budget(i.Budget).Less(i.Spent()).Split(agents), artifacts: map[string]string{},
	}
}

func (s *Step) stepType() StepType { return s.session.types[s.Node.Type] }

// perform runs the step, and sorts the ways in which it can end.
func (s *Step) perform(ctx context.Context) attempt {
	s.session.worked.Store(true)
	done := attempt{Judged: s.Run.Tree, Started: time.Now()}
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
	if len(s.Feedback) > 0 && !slices.ContainsFunc(s.Feedback, isFault) && slices.ContainsFunc(done.Problems, isOwnFault) {
		// The work stood before the advice, so a bad answer to it is no reason to stop a person.
		done.Result = Result{Summary: "changed nothing", Problems: lists.Filter(s.Feedback, func(advice Problem) bool { return advice.Owner == OwnerStep }),
			Notes: []string{"its answer to advice was thrown away: " + reasonOf(done.Problems)}}
	}
	done.Notes = append(done.Notes, slices.Compact(s.warnings)...)
	done.redact()
	done.Artifacts, done.Usage, done.Finished = s.artifacts, s.usage, time.Now()
	return done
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

// fault is the result of an attempt that is thrown away. A writer that the run needs,
// and that has never written anything, leaves nothing that a person could accept instead.
func (s *Step) fault(messages ...string) Result {
	var result Result
	own := s.stepType()
	needed := own.Writes != "" && (own.Skip == nil || own.Skip(s.Run) == "")
	for _, message := range messages {
		result.Problems = append(result.Problems, Problem{Owner: OwnerStep, Message: message, Hard: needed && !s.HasWritten()})
	}
	return result
}

// HasWritten reports whether an earlier attempt left a commit.
func (s *Step) HasWritten() bool { return s.Run.layerOf(s.Node.Name) >= 0 }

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

// Say tells whoever watches what the step is doing.
func (s *Step) Say(text string) {
	if listen := s.session.engine.Activity; listen != nil {
		listen(s.Run.ID, s.Node.Name, redact.Text(text))
	}
}

// warn adds a note to whatever result the step has.
func (s *Step) warn(note string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.warnings = append(s.warnings, note)
}

// Workspace returns a clean checkout of a tree, which the step may write in.
func (s *Step) Workspace(ctx context.Context, tree string) (*repo.Workspace, error) {
	return s.workspaceIn(ctx, s.slot, tree)
}

func (s *Step) workspaceIn(ctx context.Context, slot int, tree string) (*repo.Workspace, error) {
	workspace, err := s.session.workspace(ctx, slot, tree)
	if err != nil {
		return nil, err
	}
	if empty := workspace.EmptySubmodules(); len(empty) > 0 && s.Node.Type == graph.Base {
		s.warn("these submodules are empty, as your checkout lacks their commits (git submodule update --init --recursive gets them): " + terminal.List(empty))
	}
	workspace.Touch()
	return workspace, workspace.FillLarge(ctx)
}

// pathsBy returns what the steps that own a part of the work have written.
func (s *Step) pathsBy(owner Owner) []string {
	var paths []string
	for _, layer := range s.Run.Layers {
		if node := s.Run.Graph.Node(layer.Step); node != nil && s.session.types[node.Type].Writes == owner {
			paths = append(paths, layer.Paths...)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
