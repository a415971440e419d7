package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/sandbox"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/workflow/graph"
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
	if sandbox.ReportDeed(fmt.Sprintf("run `lingflow %s`", a)) || os.Getenv("LINGFLOW_ROLE") != "" {
		return fmt.Errorf("only a person may %s, and an agent started this command", a)
	}
	return nil
}

// cancelStop is the number under which a cancellation is stored, since it needs no stop.
const cancelStop = 0

// ErrStale is a decision on something other than what the run now waits for.
var ErrStale = errors.New("the run has changed since it was shown; look at it again")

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

// Decide stores an answer, and runs nothing: [Engine.Resume] carries it out.
func (e *Engine) Decide(ctx context.Context, id string, answer Answer) error {
	if err := answer.Action.RefuseAgents(); err != nil {
		return err
	}
	run, err := e.Load(ctx, id)
	if err != nil {
		return err
	}
	if answer.By == (repo.Identity{}) {
		answer.By = IdentityAt(ctx, run.Repository)
	}
	answer.Comment = redact.Text(strings.TrimSpace(answer.Comment))
	decision := Decision{Answer: answer, Time: time.Now()}
	switch {
	case run.State.Finished():
		return fmt.Errorf("run %s is already %s", id, run.State)
	case answer.Action == Cancel:
		decision.Stop = cancelStop
	case run.State != Waiting:
		return fmt.Errorf("run %s is %s, and waits for no decision; see: lingflow status %[1]s", id, run.State)
	default:
		if err := e.complete(ctx, run, &decision); err != nil {
			return err
		}
	}
	if err = e.Store.Decide(ctx, id, decision); errors.Is(err, ErrDecided) {
		return fmt.Errorf("run %s: %w; go on with: lingflow resume %[1]s", id, err)
	}
	return err
}

// complete binds a decision to the stop and to the person's edits, and checks that it is allowed.
func (p *place) complete(ctx context.Context, run *Run, decision *Decision) error {
	stop := run.Stop
	if cmp.Or(decision.Stop, stop.Number) != stop.Number || cmp.Or(decision.Tree, stop.Tree) != stop.Tree {
		return ErrStale
	}
	shown := decision.Tree != ""
	decision.Stop, decision.Tree, decision.Policy = stop.Number, stop.Tree, p.policy.Digest()
	if err := p.readEdits(ctx, run, decision); err != nil {
		return err
	}
	if shown && len(decision.Edits) > 0 && decision.Action == Approve {
		return fmt.Errorf("%s was edited in the run's workspace: %w", terminal.List(repo.PathsOf(decision.Edits)), ErrStale)
	}
	if err := p.readEditedSpec(ctx, run, decision); err != nil {
		return fmt.Errorf("the edited spec cannot be used: %w", err)
	}
	return stop.allows(run, *decision)
}

// readEditedSpec reads the run's spec if the person changed it, or wrote it where the analyst could not.
func (p *place) readEditedSpec(ctx context.Context, run *Run, decision *Decision) error {
	specs := lists.Filter(repo.PathsOf(decision.Edits), func(file string) bool {
		return (run.Spec != nil && file == run.Spec.Path) || (run.lacksSpec() && spec.IsSpec(file))
	})
	if len(specs) == 0 || decision.Action == Reject {
		return nil
	}
	edited, err := p.git.Apply(ctx, run.Tree, decision.Edits...)
	if err == nil {
		decision.Spec, err = readSpec(ctx, p.git, edited, specs[0])
	}
	return err
}

// lacksSpec reports whether the run has stopped at an analyst who wrote none.
func (r *Run) lacksSpec() bool {
	node := r.Graph.Node(r.Stop.Step)
	return r.Spec == nil && node != nil && node.Type == graph.Spec
}

// readEdits finds what a person changed in the lent workspace, and on the branch.
func (p *place) readEdits(ctx context.Context, run *Run, decision *Decision) (err error) {
	if p.git == nil { // a shared run that was never on this machine
		return nil
	}
	if decision.Tip, err = p.branch.Tip(ctx); err != nil {
		return err
	}
	if decision.Edits, err = p.git.Edits(ctx, run.Head(), cmp.Or(decision.Tip, run.Head())); err != nil {
		return err
	}
	lent, err := p.branch.Lent(p.workspaceDir(0))
	if lent == nil || err != nil {
		return err
	}
	tree, _, err := lent.Snapshot(ctx)
	if err != nil {
		return err
	}
	local, err := p.git.Edits(ctx, run.Tree, tree)
	committed := lists.Filter(decision.Edits, func(edit repo.Edit) bool { return !slices.Contains(repo.PathsOf(local), edit.Path) })
	decision.Edits = slices.Concat(committed, local)
	return err
}

func (s *Stop) allows(run *Run, decision Decision) error {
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
		return errors.New("the run's policy names no security reviewer; list their e-mail addresses under security_reviewers in .lingflow/policies/security.yaml, for runs that start after that is committed")
	case len(s.Targets) == 0:
		return errors.New("nothing can be revised at this stop")
	}
	return fmt.Errorf("this stop cannot be revised to %q; choose from %s", target, strings.Join(s.Targets, ", "))
}

func (s *Stop) allowsApproval(run *Run, decision Decision) error {
	switch {
	case run.lacksSpec() && decision.Spec == nil:
		return fmt.Errorf("run %s cannot be approved without a spec; revise it, or write one under %s/ in its workspace", run.ID, spec.Dir)
	case len(decision.Edits) > 0 && s.For != ForSpec && s.For != ForBudget:
		return nil // it waives nothing: the edited work is judged again
	case s.Refusal != "":
		return fmt.Errorf("run %s cannot be approved: %s", run.ID, s.Refusal)
	case s.NeedsComment && decision.Comment == "":
		return errors.New("an approval here goes on record with its reason; add --comment TEXT")
	case s.For == ForBudget && decision.Budget != (Budget{}):
		if reason := run.Budget.with(decision.Budget).exceededBy(run.Spent()); reason != "" {
			return errors.New(reason + " Give a larger one.")
		}
	}
	return nil
}
