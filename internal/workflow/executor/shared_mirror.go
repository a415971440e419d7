package executor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/workflow"
)

// fetchMissing brings a shared run's commits into its clone here, unless they are there.
func (e *Engine) fetchMissing(ctx context.Context, run *workflow.Run) error {
	store := e.asShared()
	if store == nil {
		return nil
	}
	at, err := store.cloneOf(ctx, run)
	if err != nil {
		return err
	}
	for try := 0; ; try++ {
		if _, err := at.remote.Git.Resolve(ctx, run.Head()); err == nil {
			return nil
		}
		if try == 2 { // the first may have met the refs as they gave way to the branch
			return errors.Join(fmt.Errorf("the commits of run %s could not be fetched from %s", run.ID, at.project), err)
		}
		_, err = at.fetch(ctx, run)
	}
}

// mirror gives a shared run that waits or has ended its branch, workspace and report on this
// machine, as if it had run here.
func (e *Engine) mirror(ctx context.Context, run *workflow.Run) error {
	if run.State.Finished() {
		if err := e.writeReport(ctx, run); err != nil {
			return err
		}
	} else if run.State != workflow.Waiting {
		return nil
	}
	loc, err := e.locate(ctx, run)
	if _, absent := errors.AsType[*noCloneError](err); absent || (err != nil && run.State == workflow.Cancelled) {
		return nil
	} else if err != nil {
		return err
	}
	return e.asShared().updateLocal(ctx, run.ID, func(own *localRun) error {
		if run.State == workflow.Waiting && own.Stop == run.Stop.Number && own.Checkout == loc.checkout {
			return nil // a person may be at work there
		}
		if err := e.catchUp(ctx, loc, run, *own); err != nil {
			return err
		}
		own.Checkout, own.Stop, own.Head, own.Tree = loc.checkout, run.Stops, run.Head(), run.Tree
		return nil
	})
}

// catchUp moves the branch and the workspace on from where they were left. It drops only
// edits that went into the decision at that stop: someone else may have decided first.
func (e *Engine) catchUp(ctx context.Context, loc *location, run *workflow.Run, left localRun) error {
	sent, err := e.Store.Decision(ctx, run.ID, left.Stop)
	if err != nil {
		return err
	} else if sent == nil {
		sent = &workflow.Decision{}
	}
	unsent, err := loc.unsentEdits(ctx, run, left.Tree, sent.Edits)
	switch {
	case err != nil:
		return err
	case len(unsent) > 0 && run.State.Finished():
		return loc.moveBranch(ctx, run, left.Head, sent.Tip)
	case len(unsent) > 0:
		return e.setAside(loc, run, unsent)
	}
	if err := loc.moveBranch(ctx, run, left.Head, sent.Tip); err != nil {
		return err
	}
	if run.State.Finished() {
		return repo.RemoveAll(loc.workspaces)
	}
	return loc.lend(ctx, run.Tree)
}

// moveBranch ends the workspace's loan, and moves the branch from one of known. A person's
// commits stay on the branch of a cancelled run.
func (loc *location) moveBranch(ctx context.Context, run *workflow.Run, known ...string) error {
	if err := loc.branch.Reclaim(); err != nil {
		return err
	}
	if err := loc.branch.Move(ctx, run.Head(), known...); run.State != workflow.Cancelled {
		return err
	}
	return nil
}

// unsentEdits returns what a person changed in a workspace that was lent with a tree, apart from sent.
func (loc *location) unsentEdits(ctx context.Context, run *workflow.Run, lent string, sent []repo.Edit) ([]repo.Edit, error) {
	root := loc.workspaceDir(0)
	if lent == "" || existing(root) == "" {
		return nil, nil
	}
	workspace, err := loc.git.Workspace(root, root+".index")
	if err != nil {
		return nil, err
	}
	tree, _, err := workspace.Snapshot(ctx)
	if err != nil || tree == run.Tree {
		return nil, err
	}
	edits, err := loc.git.Edits(ctx, lent, tree)
	return lists.Filter(edits, func(edit repo.Edit) bool { return !slices.Contains(sent, edit) }), err
}

func (e *Engine) setAside(loc *location, run *workflow.Run, unsent []repo.Edit) error {
	aside := filepath.Join(e.Dir, "workspaces", run.ID+"-kept-"+workflow.NewID())
	if err := os.Rename(loc.workspaceDir(0), aside); err != nil {
		return err
	}
	return errors.Join(
		fmt.Errorf("someone else decided first, so your edits to %s are not in the run, and are kept in %s: %w", terminal.List(repo.PathsOf(unsent)), aside, ErrStale),
		os.RemoveAll(filepath.Join(aside, ".git")), repo.RemoveAll(loc.workspaces),
	)
}

// completeShared needs a clone only where there may be edits, and sends those to the remote.
func (e *Engine) completeShared(ctx context.Context, store *sharedStore, run *workflow.Run, decision *workflow.Decision) error {
	own, err := store.localOf(run.ID)
	if err != nil {
		return err
	}
	if own.Head == "" || own.Checkout != run.Repository {
		nowhere := &location{}
		if nowhere.policy, err = policy.New(run.Policy); err != nil {
			return err
		}
		return nowhere.complete(ctx, run, decision)
	}
	if err := e.mirror(ctx, run); err != nil {
		return err
	}
	loc, err := e.locate(ctx, run)
	if err != nil {
		return err
	}
	if err := loc.complete(ctx, run, decision); err != nil || len(decision.Edits) == 0 {
		return err
	}
	at, err := store.cloneOf(ctx, run)
	if err != nil {
		return err
	}
	return at.sendEdits(ctx, run, decision)
}

func (c clone) sendEdits(ctx context.Context, run *workflow.Run, decision *workflow.Decision) error {
	git := c.remote.Git
	tree, err := git.Apply(ctx, run.Tree, decision.Edits...)
	if err != nil {
		return err
	}
	commit, err := git.WriteCommit(ctx, repo.NewCommit{
		Tree: tree, Parent: run.Head(), Message: "Keep edits to run " + run.ID + "\n", Author: fallbackAuthor, Time: decision.Time,
	})
	if err != nil {
		return err
	}
	return c.remote.Push(ctx, nil, commit+":"+refsOf(run.ID)+"edits-"+commit)
}
