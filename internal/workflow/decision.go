package workflow

import (
	"fmt"
	"os"
	"time"

	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/sandbox"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/terminal"
)

// Action is what a person decides.
type Action string

// The actions.
const (
	Approve Action = "approve"
	Reject  Action = "reject"
	Revise  Action = "revise"
	Cancel  Action = "cancel"
)

// RefuseAgents returns an error if an agent started this process, and holds the try against that agent.
func (a Action) RefuseAgents() error {
	if sandbox.ReportAction(fmt.Sprintf("run `lingflow %s`", a)) || os.Getenv("LINGFLOW_ROLE") != "" {
		return fmt.Errorf("only a person may %s, and an agent started this command", a)
	}
	return nil
}

// Answer is a person's answer at a stop.
type Answer struct {
	Action Action `json:"action"`
	// To is one of the stop's targets, for a revision.
	To      string `json:"to,omitempty"`
	Comment string `json:"comment,omitempty"`
	// Budget replaces the run's limits, where it is not zero.
	Budget Budget `json:"budget,omitzero"`
	// Stop and Tree are those that the person saw. Where given, they must still be the run's.
	Stop int    `json:"stop"`
	Tree string `json:"tree,omitempty"`
	// By defaults to the git identity of the run's repository.
	By repo.Identity `json:"by"`
}

// Decision is a stored answer.
type Decision struct {
	Answer
	Time time.Time `json:"time"`
	// Policy is the digest of the policy that it was given under.
	Policy string `json:"policy"`
	// Edits are what the person changed in the workspace or on the branch, whose tip was Tip.
	Edits []repo.Edit `json:"edits,omitempty"`
	Tip   string      `json:"tip,omitempty"`
	// Spec is set if they edited the spec.
	Spec *spec.Spec `json:"spec,omitempty"`
}

// Summary returns the decision as a line, which names the stop if at is given.
func (d Decision) Summary(at WaitingFor) string {
	summary := string(d.Action)
	if d.Action == Revise {
		summary += " " + d.To
	}
	if at != "" {
		summary += " at the " + string(at) + " stop"
	}
	if len(d.Edits) > 0 {
		summary += ", with edits to " + terminal.List(repo.PathsOf(d.Edits))
	}
	if d.Comment != "" {
		summary += ": " + d.Comment
	}
	return summary
}
