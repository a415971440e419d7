package workflow

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/spec"

	"github.com/lingflow/lingflow/internal/workflow/graph"
)

// WaitingFor is why a run needs a person.
type WaitingFor string

// The reasons to stop.
const (
	ForSpec       WaitingFor = "spec"
	ForGate       WaitingFor = "gate"
	ForDependency WaitingFor = "dependency"
	ForRetries    WaitingFor = "retries"
	ForBudget     WaitingFor = "budget"
	ForAcceptance WaitingFor = "acceptance"
)

// SecurityReview is the target of a revision that hands a stop to the policy's
// security reviewers. The other targets are the owners spec, tests and code.
const SecurityReview = "security-review"

// Stop is a question to a person.
type Stop struct {
	// Number counts the run's stops, from 1.
	Number int        `json:"number"`
	For    WaitingFor `json:"for"`
	Step   string     `json:"step,omitempty"`
	// Tree is what the person decides on.
	Tree     string    `json:"tree"`
	Reason   string    `json:"reason"`
	Problems []Problem `json:"problems,omitempty"`
	// Refusal says why the stop cannot be approved, if it cannot.
	Refusal      string `json:"refusal,omitempty"`
	NeedsComment bool   `json:"needs_comment,omitempty"`
	// Targets are where a revision can go.
	Targets []string `json:"targets,omitempty"`
	// Reviewers are the only people who may decide, if there are any.
	Reviewers []string `json:"reviewers,omitempty"`

	// Unpriced marks a budget stop that is made because a price is unknown.
	Unpriced bool `json:"unpriced,omitempty"`
	// Options are those of the decision point that caused the stop.
	Options []string `json:"options,omitempty"`
}

// Offers reports whether the stop has one of these options. Only a decision point can lack any.
func (s *Stop) Offers(options ...string) bool {
	return len(s.Options) == 0 || slices.ContainsFunc(options, func(option string) bool { return slices.Contains(s.Options, option) })
}

// Allows says why a decision cannot be taken at the run's stop, or returns nil.
func (s *Stop) Allows(run *Run, decision Decision) error {
	named := func(reviewer string) bool { return strings.EqualFold(reviewer, decision.By.Email) }
	if len(s.Reviewers) > 0 && !slices.ContainsFunc(s.Reviewers, named) {
		return fmt.Errorf("run %s is in security review, which only %s can decide, and you are %s", run.ID, strings.Join(s.Reviewers, " or "), decision.By)
	}
	switch decision.Action {
	case Reject:
		return nil
	case Revise:
		return s.allowsRevision(decision.To)
	case Approve:
		return s.allowsApproval(run, decision)
	}
	return fmt.Errorf("%q is not a decision; choose from approve, reject, revise, cancel", decision.Action)
}

func (s *Stop) allowsRevision(target string) error {
	switch {
	case slices.Contains(s.Targets, target):
		return nil
	case target == SecurityReview && len(s.Reviewers) == 0 && len(s.Options) == 0:
		return errors.New("the run's policy names no security reviewer; list their e-mail addresses under security_reviewers " +
			"in .lingflow/policies/security.yaml, for runs that start after that is committed")
	case len(s.Targets) == 0:
		return errors.New("nothing can be revised at this stop")
	}
	return fmt.Errorf("this stop cannot be revised to %q; choose from %s", target, strings.Join(s.Targets, ", "))
}

func (s *Stop) allowsApproval(run *Run, decision Decision) error {
	switch {
	case run.LacksSpec() && decision.Spec == nil:
		return fmt.Errorf("run %s cannot be approved without a spec; revise it, or write one under %s/ in its workspace", run.ID, spec.Dir)
	case len(decision.Edits) > 0 && s.For != ForSpec && s.For != ForBudget:
		return nil // it waives nothing: the edited work is judged again
	case s.Refusal != "":
		return fmt.Errorf("run %s cannot be approved: %s", run.ID, s.Refusal)
	case s.NeedsComment && decision.Comment == "":
		return errors.New("an approval here goes on record with its reason; add --comment TEXT")
	case s.For == ForBudget && decision.Budget != (Budget{}):
		if reason := run.Budget.With(decision.Budget).ExceededBy(run.Spent()); reason != "" {
			return errors.New(reason + " Give a larger one.")
		}
	}
	return nil
}

// LacksSpec reports whether the run has stopped at an analyst who wrote none.
func (r *Run) LacksSpec() bool {
	node := r.Graph.Node(r.Stop.Step)
	return r.Spec == nil && node != nil && node.Type == graph.Spec
}
