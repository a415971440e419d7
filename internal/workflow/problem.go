package workflow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/terminal"
)

// Owner is a part of the work, and so whoever wrote it.
type Owner string

// The owners of a problem.
const (
	OwnerSpec  Owner = "spec"
	OwnerTests Owner = "tests"
	OwnerCode  Owner = "code"
	// OwnerPlan has what is wrong with the design of work that is not yet built.
	OwnerPlan Owner = "plan"
	// OwnerStep is the step that reports the problem: its own agent must try again.
	OwnerStep Owner = "step"
	// OwnerPerson has what no agent can put right.
	OwnerPerson Owner = "person"
)

// Problem is one reason why work cannot go on.
type Problem struct {
	Owner   Owner  `json:"owner"`
	Path    string `json:"path,omitempty"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
	// Rule is that of the finding behind it, if there is one.
	Rule string `json:"rule,omitempty"`
	// Detail is further lines for the owner, such as a test's output.
	Detail string `json:"detail,omitempty"`
	// Key identifies the problem by its content, so that a waiver lasts as long as
	// that content does. Without one, the waiver lasts as long as the tree.
	Key string `json:"key,omitempty"`
	// Hard problems cannot be waived.
	Hard bool `json:"hard,omitempty"`
	// Advice goes to its owner once, counts as no return, and then is only shown.
	Advice bool `json:"advice,omitempty"`
	// Arguable problems may be beyond their owner. If it changes nothing for one, a person is asked at once.
	Arguable bool `json:"arguable,omitempty"`
	// Rewrite lets the tester change tests although code exists.
	Rewrite bool `json:"rewrite,omitempty"`
}

func (p Problem) String() string {
	switch {
	case p.Path == "":
		return p.Message
	case p.Line == 0:
		return p.Path + ": " + p.Message
	}
	return fmt.Sprintf("%s:%d: %s", p.Path, p.Line, p.Message)
}

// IsAdvice reports whether work can go on in spite of a problem.
func IsAdvice(problem Problem) bool { return problem.Advice }

// IsFault reports whether a problem holds the work up.
func IsFault(problem Problem) bool { return !problem.Advice }

// IsOwnFault reports whether the step that found a problem must try again.
func IsOwnFault(problem Problem) bool { return problem.Owner == OwnerStep && !problem.Advice }

// KeyAt returns what a waiver of the problem is stored under, if it was found in a tree.
func (p Problem) KeyAt(tree string) string {
	if p.Key != "" {
		return p.Key
	}
	return Digest([]byte(tree + p.String()))
}

// Describe returns problems as a few lines.
func Describe(problems []Problem) string {
	return strings.Join(terminal.FirstOf(lists.Map(problems, Problem.String), 10), "\n")
}

// Unwaived returns the problems, found in a tree, that no person has accepted.
func (r *Run) Unwaived(problems []Problem, tree string) []Problem {
	return lists.Filter(problems, func(problem Problem) bool { return problem.Hard || !slices.Contains(r.Waived, problem.KeyAt(tree)) })
}
