package steps

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/expression"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

// Result is what a step did and found.
type Result struct {
	// Summary is one line, and Notes are what a person should know at the next stop.
	Summary string   `json:"summary,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	// Edits become the step's commit, even if there are problems.
	Edits    []repo.Edit        `json:"edits,omitempty"`
	Problems []workflow.Problem `json:"problems,omitempty"`
	Facts    expression.Values  `json:"facts,omitempty"`
	// Spec becomes the run's.
	Spec *spec.Spec `json:"spec,omitempty"`
	// Ask stops the run for a person, with Question.
	Ask      workflow.WaitingFor `json:"ask,omitempty"`
	Question string              `json:"question,omitempty"`
}

// Step is one attempt at one node, as its type sees it. Its methods are safe for
// concurrent use, but it has one workspace.
type Step struct {
	// Run is the run so far, and is only to be read.
	Run     *workflow.Run
	Node    graph.Node
	Attempt int
	// Feedback is what this attempt must put right.
	Feedback []workflow.Problem
	Policy   *policy.Policy
	Git      *repo.Git

	env    *Environment
	slot   int
	budget agent.Budget
	// drafting is the workspace that an agent is writing in.
	drafting *repo.Workspace

	mu        sync.Mutex
	artifacts map[string]string
	usage     []workflow.Usage
	warnings  []string
}

func (s *Step) stepType() Type { return s.env.Types[s.Node.Type] }

// fault is the result of an attempt that is thrown away. A writer that the run needs,
// and that has never written anything, leaves nothing that a person could accept instead.
func (s *Step) fault(messages ...string) Result {
	var result Result
	own := s.stepType()
	needed := own.Writes != "" && (own.Skip == nil || own.Skip(s.Run) == "")
	for _, message := range messages {
		result.Problems = append(result.Problems, workflow.Problem{Owner: workflow.OwnerStep, Message: message, Hard: needed && !s.HasWritten()})
	}
	return result
}

// forPerson returns one problem that no agent can put right.
func forPerson(message string) []workflow.Problem {
	return []workflow.Problem{{Owner: workflow.OwnerPerson, Message: message}}
}

// HasWritten reports whether an earlier attempt left a commit.
func (s *Step) HasWritten() bool { return s.Run.LayerOf(s.Node.Name) >= 0 }

// Say tells whoever watches what the step is doing.
func (s *Step) Say(text string) {
	if listen := s.env.Activity; listen != nil {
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
	workspace, err := s.env.Workspace(ctx, slot, tree)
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
func (s *Step) pathsBy(owner workflow.Owner) []string {
	var paths []string
	for _, layer := range s.Run.Layers {
		if node := s.Run.Graph.Node(layer.Step); node != nil && s.env.Types[node.Type].Writes == owner {
			paths = append(paths, layer.Paths...)
		}
	}
	return lists.Union(paths)
}

// Attach stores a value as the run's latest artifact of that name. It must hold no secret.
func (s *Step) Attach(ctx context.Context, name string, value any) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.artifacts[name] = workflow.Digest(content)
	return s.env.Attach(ctx, s.artifacts[name], content)
}

// Artifact reads the latest artifact of a name into out, which keeps its value if there is none.
func (s *Step) Artifact(ctx context.Context, name string, out any) error {
	s.mu.Lock()
	ids := maps.Clone(s.Run.Artifacts)
	maps.Copy(ids, s.artifacts)
	s.mu.Unlock()
	return s.env.Runs.Artifact(ctx, s.Run.ID, ids[name], out)
}

// follows reports whether a step that writes a part of the work comes before this one.
func (s *Step) follows(owner workflow.Owner) bool {
	return slices.ContainsFunc(s.Run.Graph.Before(s.Node.Name), func(node graph.Node) bool { return s.env.Types[node.Type].Writes == owner })
}
