package lingflow

import (
	"context"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/agent/backends"
	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/workflow/steps"
)

// RegisterAgent makes a function the backend that --agent NAME chooses. It edits
// files in request.Workspace, and runs in this process, outside the sandbox. Its
// work is checked like any other agent's.
func RegisterAgent(name string, ask func(ctx context.Context, request AgentRequest) (AgentAnswer, error)) {
	backends.Register(name, func(string, agent.Settings) (agent.Backend, error) { return agent.Func(ask), nil })
}

// RegisterStep adds a type of step, which a workflow file names as an agent.
// It panics if the name is a built-in one.
func RegisterStep(step StepType) { steps.Register(step) }

// RegisterCheck adds a check to the gate, in [Check] and in every run. judge is
// given the project's text files. With a base it is called for both versions, and
// only new findings count. One above [Low] asks for review. It panics if the name is
// a built-in one.
func RegisterCheck(name string, judge func(ctx context.Context, files []*File) ([]Finding, error)) {
	gate.Register(check.Check{Name: name, Tree: func(ctx context.Context, pass *check.Pass) (check.Result, error) {
		findings, err := judge(ctx, pass.Files)
		return check.Result{Findings: findings}, err
	}})
}
