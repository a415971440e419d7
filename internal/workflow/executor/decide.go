package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/persist"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/steps"
)

// cancelStop is the number under which a cancellation is stored, since it needs no stop.
const cancelStop = 0

// ErrStale is a decision on something other than what the run now waits for.
var ErrStale = errors.New("the run has changed since it was shown; look at it again")

// Decide stores an answer, and runs nothing: [Engine.Resume] carries it out.
func (e *Engine) Decide(ctx context.Context, id string, answer workflow.Answer) error {
	if err := answer.Action.RefuseAgents(); err != nil {
		return err
	}
	run, err := e.Load(ctx, id)
	if err != nil {
		return err
	}
	if _, err := e.Store.Journal(ctx, id); errors.Is(err, persist.ErrNewer) { // a damaged one must not keep a person from cancelling
		return err
	}
	if answer.By == (repo.Identity{}) {
		answer.By = IdentityAt(ctx, run.Repository)
	}
	answer.Comment = redact.Text(strings.TrimSpace(answer.Comment))
	decision := workflow.Decision{Answer: answer, Time: time.Now()}
	switch {
	case run.State.Finished():
		return fmt.Errorf("run %s is already %s", id, run.State)
	case answer.Action == workflow.Cancel:
		decision.Stop = cancelStop
	case run.State != workflow.Waiting:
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
func (loc *location) complete(ctx context.Context, run *workflow.Run, decision *workflow.Decision) error {
	stop := run.Stop
	if cmp.Or(decision.Stop, stop.Number) != stop.Number || cmp.Or(decision.Tree, stop.Tree) != stop.Tree {
		return ErrStale
	}
	shown := decision.Tree != ""
	decision.Stop, decision.Tree, decision.Policy = stop.Number, stop.Tree, loc.policy.Digest()
	if err := loc.readEdits(ctx, run, decision); err != nil {
		return err
	}
	if shown && len(decision.Edits) > 0 && decision.Action == workflow.Approve {
		return fmt.Errorf("%s was edited in the run's workspace: %w", terminal.List(repo.PathsOf(decision.Edits)), ErrStale)
	}
	if err := loc.readEditedSpec(ctx, run, decision); err != nil {
		return fmt.Errorf("the edited spec cannot be used: %w", err)
	}
	return stop.Allows(run, *decision)
}

// readEditedSpec reads the run's spec if the person changed it, or wrote it where the analyst could not.
func (loc *location) readEditedSpec(ctx context.Context, run *workflow.Run, decision *workflow.Decision) error {
	specs := lists.Filter(repo.PathsOf(decision.Edits), func(file string) bool {
		return (run.Spec != nil && file == run.Spec.Path) || (run.LacksSpec() && spec.IsSpec(file))
	})
	if len(specs) == 0 || decision.Action == workflow.Reject {
		return nil
	}
	edited, err := loc.git.Apply(ctx, run.Tree, decision.Edits...)
	if err == nil {
		decision.Spec, err = steps.ReadSpec(ctx, loc.git, edited, specs[0])
	}
	return err
}

// readEdits finds what a person changed in the lent workspace, and on the branch.
func (loc *location) readEdits(ctx context.Context, run *workflow.Run, decision *workflow.Decision) (err error) {
	if loc.git == nil { // a shared run that was never on this machine
		return nil
	}
	if decision.Tip, err = loc.branch.Tip(ctx); err != nil {
		return err
	}
	if decision.Edits, err = loc.git.Edits(ctx, run.Head(), cmp.Or(decision.Tip, run.Head())); err != nil {
		return err
	}
	lent, err := loc.branch.Lent(loc.workspaceDir(0))
	if lent == nil || err != nil {
		return err
	}
	tree, _, err := lent.Snapshot(ctx)
	if err != nil {
		return err
	}
	local, err := loc.git.Edits(ctx, run.Tree, tree)
	overwritten := repo.PathsOf(local)
	committed := lists.Filter(decision.Edits, func(edit repo.Edit) bool { return !slices.Contains(overwritten, edit.Path) })
	decision.Edits = slices.Concat(committed, local)
	return err
}

// complete is [location.complete] wherever the run is kept.
func (e *Engine) complete(ctx context.Context, run *workflow.Run, decision *workflow.Decision) error {
	if store := e.asShared(); store != nil {
		return e.completeShared(ctx, store, run, decision)
	}
	loc, err := e.locate(ctx, run)
	if err != nil {
		return err
	}
	return loc.complete(ctx, run, decision)
}
