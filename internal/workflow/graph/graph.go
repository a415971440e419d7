// Package graph reads a workflow file, in either form, into one graph of steps.
// It adds the steps that no workflow can leave out.
//
// file.go is the file's form, parse.go turns it into the [Graph] of graph.go, and complete.go adds to that.
package graph

import (
	"slices"

	"github.com/lingflow/lingflow/internal/expression"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/policy"
)

// The step types that this package places or tells apart.
const (
	Base       = "base"
	Spec       = "spec"
	Approval   = "approval"
	Tests      = "tests"
	Red        = "red"
	Code       = "code"
	Gate       = "gate"
	Review     = "review"
	Final      = "final"
	Acceptance = "acceptance"
)

// The options of a decision point, apart from "reject", which is always open.
const (
	ApproveWithComments    = "approve_with_comments"
	ApproveWithWarnings    = "approve_with_warnings"
	RequestModifications   = "request_modifications"
	RequestSecurityReview  = "request_security_review"
	RequestAdditionalTests = "request_additional_tests"
)

// Vocabulary is what a workflow file may name.
type Vocabulary struct {
	// Types gives the step type for each name of an agent.
	Types map[string]string
	// Facts holds an example of each value that a condition can read.
	Facts expression.Values
}

// Graph is a workflow. Each node comes after all that it needs.
type Graph struct {
	Name        string `json:"name"`
	Version     string `json:"version,omitempty"`
	Description string `json:"description,omitempty"`
	Nodes       []Node `json:"nodes"`
}

// Node is one step.
type Node struct {
	Name  string   `json:"name"`
	Type  string   `json:"type"`
	Needs []string `json:"needs,omitempty"`
	// When is a condition without which the step is skipped.
	When string `json:"when,omitempty"`
	// Optional is set where a failure is only noted.
	Optional bool `json:"optional,omitempty"`
	// MaxRetries is how often work may return to this step before a person is asked.
	MaxRetries int `json:"max_retries"`
	// Scope narrows what the step may write.
	Scope policy.Globs `json:"scope,omitempty"`
	// Inputs are files for the prompt, which holds at most MaxFiles.
	Inputs       policy.Globs `json:"inputs,omitempty"`
	MaxFiles     int          `json:"max_files"`
	Instructions string       `json:"instructions,omitempty"`
	// With holds the settings of a step type that has its own.
	With map[string]string `json:"with,omitempty"`
	// Validation are conditions that must hold after the step.
	Validation []string        `json:"validation,omitempty"`
	Decisions  []DecisionPoint `json:"decisions,omitempty"`

	line int
}

// DecisionPoint stops the run for a person if Trigger holds after the step.
type DecisionPoint struct {
	Trigger string `json:"trigger"`
	// Options are all, if empty.
	Options []string `json:"options,omitempty"`
}

// Node returns the node of that name, or nil.
func (g *Graph) Node(name string) *Node {
	if index := slices.IndexFunc(g.Nodes, func(node Node) bool { return node.Name == name }); index >= 0 {
		return &g.Nodes[index]
	}
	return nil
}

// Has reports whether any node is of a type.
func (g *Graph) Has(stepType string) bool { return anyOfType(g.Nodes, stepType) }

func anyOfType(nodes []Node, stepType string) bool {
	return slices.ContainsFunc(nodes, func(node Node) bool { return node.Type == stepType })
}

// Before returns all that a node needs, directly or not, in order.
func (g *Graph) Before(name string) []Node {
	needed := map[string]bool{name: true}
	var before []Node
	for _, node := range slices.Backward(g.Nodes) {
		if !needed[node.Name] {
			continue
		}
		for _, need := range node.Needs {
			needed[need] = true
		}
		if node.Name != name {
			before = append(before, node)
		}
	}
	slices.Reverse(before)
	return before
}

// After returns all that need a node, directly or not, in order.
func (g *Graph) After(name string) []Node {
	reached := map[string]bool{name: true}
	var after []Node
	for _, node := range g.Nodes {
		if slices.ContainsFunc(node.Needs, func(need string) bool { return reached[need] }) {
			reached[node.Name], after = true, append(after, node)
		}
	}
	return after
}

func namesOf(nodes []Node) []string {
	return lists.Map(nodes, func(node Node) string { return node.Name })
}
