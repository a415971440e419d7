package steps

import (
	"context"
	"slices"
	"sync"

	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/graph"

	"github.com/lingflow/lingflow/internal/expression"
)

// Type is a kind of step, which a workflow file names as an agent.
type Type struct {
	Name    string
	Aliases []string
	// Role is the agent that the step asks, if any. The budget is checked before it.
	Role string
	// Writes is the part of the work that the step owns, and whose problems return to it.
	// A step without one runs again whenever the work before it changes.
	Writes workflow.Owner
	// Verb opens the subject of the step's commit.
	Verb string
	// Facts holds an example of each value that the step measures for conditions.
	Facts expression.Values
	// Skip, if set, returns why a run needs no such step, or "". It may read only the run.
	Skip func(*workflow.Run) string
	// Run does the step. Fault with the work is a result. An error fails the run
	// resumably and uses no attempt, unless it is the agent's own failure.
	Run func(context.Context, *Step) (Result, error)
}

// builtins lists the step types that every engine has.
func builtins() []Type {
	return []Type{
		baseStep(), principlesStep(), specStep(), approvalStep(), testsStep(), consistencyStep(), redStep(), codeStep(),
		securityStep(), gateStep(), reviewStep(), cleanupStep(), finalStep(), acceptanceStep(),
		planStep(), architectureReviewStep(), securityReviewStep(), debateStep(),
	}
}

var registered sync.Map // of Type, by name

// Register adds a type of step for all runs of this program. It panics if the
// type takes a built-in name, since no one may replace a gate.
func Register(own Type) {
	for _, builtin := range builtins() {
		for _, name := range own.names() {
			if name == "" || slices.Contains(builtin.names(), name) {
				panic("lingflow: a step cannot be named \"" + name + "\"")
			}
		}
	}
	registered.Store(own.Name, own)
}

func (t Type) names() []string { return append([]string{t.Name}, t.Aliases...) }

// Types are the built-in and the registered types, by name.
type Types map[string]Type

// Known returns the types that this program has.
func Known() Types {
	types := Types{}
	for _, stepType := range builtins() {
		types[stepType.Name] = stepType
	}
	for name, own := range registered.Range {
		types[name.(string)] = own.(Type)
	}
	return types
}

// unlessKind is the reason to skip a step that the run's kind of work does not need.
func unlessKind(run *workflow.Run, needed bool) string {
	if needed {
		return ""
	}
	return "the spec's kind is " + string(run.Kind())
}

// AsksAgent reports whether a node is of a type that has a role.
func (t Types) AsksAgent(node graph.Node) bool { return t[node.Type].Role != "" }
