package graph

import (
	"errors"
	"fmt"
	"strings"

	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/strictyaml"
)

// File is a workflow file: a graph under phases, or steps in order under workflow.
type File struct {
	strictyaml.Line
	Header
	Phases   []Phase   `yaml:"phases"`
	Workflow *Sequence `yaml:"workflow"`
}

// Header is what both forms say of the whole workflow.
type Header struct {
	Name        string `yaml:"name"`
	Version     string `yaml:"version"`
	Description string `yaml:"description"`
	Limits
	DecisionPoints []HumanDecisionPoint `yaml:"human_decision_points"`
}

// Limits may be given for a workflow, and for one of its steps.
type Limits struct {
	MaxRetries *int `yaml:"max_retries"`
	MaxFiles   *int `yaml:"max_context_files"`
}

// Validate implements [strictyaml.Validator].
func (l *Limits) Validate() error {
	if (l.MaxRetries != nil && *l.MaxRetries < 0) || (l.MaxFiles != nil && *l.MaxFiles < 0) {
		return errors.New("max_retries and max_context_files must be 0 or more")
	}
	return nil
}

// Sequence is the short form.
type Sequence struct {
	Header
	Steps []Step `yaml:"steps" required:"true"`
}

// Step is an item of the short form: one step, whose output is its write scope,
// or several that run at the same time.
type Step struct {
	strictyaml.Line
	Work
	Output   policy.Globs `yaml:"output"`
	Parallel []Step       `yaml:"parallel"`
}

// Phase is an item of the long form. Its output only names its result.
type Phase struct {
	strictyaml.Line
	Work
	DependsOn []string     `yaml:"depends_on"`
	Output    []string     `yaml:"output"`
	Scope     policy.Globs `yaml:"scope"`
}

// Work is what a step and a phase have in common.
type Work struct {
	Name      string       `yaml:"name"`
	Agent     string       `yaml:"agent"`
	Action    string       `yaml:"action" choices:"run_tests"`
	Input     policy.Globs `yaml:"input"`
	Condition *Condition   `yaml:"condition"`
	Required  *bool        `yaml:"required"`
	Limits
	Instructions  string            `yaml:"instructions"`
	With          map[string]string `yaml:"with"`
	Validation    []Condition       `yaml:"validation"`
	DecisionPoint *InlineDecision   `yaml:"decision_point"`
}

// InlineDecision is a decision point within its step.
type InlineDecision struct {
	Condition Condition `yaml:"condition" required:"true"`
	Action    string    `yaml:"action" choices:"require_human_approval"`
	Choices
}

// HumanDecisionPoint is a decision point that names its step.
type HumanDecisionPoint struct {
	strictyaml.Line
	Phase   string    `yaml:"phase" required:"true"`
	Trigger Condition `yaml:"trigger" required:"true"`
	Choices
}

// Choices are what a person may answer at a decision point.
type Choices struct {
	Options []string `yaml:"options" choices:"approve_with_comments,approve_with_warnings,reject,request_modifications,request_security_review,request_additional_tests"`
}

// Condition is an expression as written.
type Condition string

// UnmarshalText implements [encoding.TextUnmarshaler].
func (c *Condition) UnmarshalText(text []byte) error {
	if strings.TrimSpace(string(text)) == "" {
		return fmt.Errorf("%q is not a condition such as risk >= 20", text)
	}
	*c = Condition(text)
	return nil
}
