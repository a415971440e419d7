package executor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/lingflow/lingflow/internal/database"
	"github.com/lingflow/lingflow/internal/journal"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/sandbox"
	"github.com/lingflow/lingflow/internal/workflow"
)

// claimTries allows for pushes that an earlier holder had under way.
const claimTries = 3

// sharedLease is a [Lease] on a run in the database, and on its refs in the remote.
//
// One ref there keeps all that the run's checkpoints name. Each push adds a commit to it, and
// demands that it is where this lease left it. A new holder's first push thus shuts out the last.
type sharedLease struct {
	*database.Lease
	store *sharedStore

	mu sync.Mutex
	// clone and tip are set by the claim.
	clone clone
	tip   string
	// resumed is set unless the lease is for a run that does not exist yet.
	resumed bool
}

// refsOf is where the remote keeps a run's work. These are no branches, so they start no CI.
func refsOf(id string) string { return "refs/lingflow/" + id + "/" }

func workRef(id string) string { return refsOf(id) + "work" }

// fetch copies all that the remote has of a run, and returns the refs as they were just before.
func (c clone) fetch(ctx context.Context, run *workflow.Run) (map[string]string, error) {
	refs, err := c.remote.Refs(ctx, refsOf(run.ID)+"*", "refs/heads/"+run.Branch())
	if err != nil {
		return nil, err
	}
	return refs, c.remote.Fetch(ctx, slices.Collect(maps.Keys(refs))...)
}

// claim fetches a run's work, and takes its ref over.
func (l *sharedLease) claim(ctx context.Context, at clone, run *workflow.Run) (err error) {
	for range claimTries {
		var refs map[string]string
		if refs, err = at.fetch(ctx, run); err != nil {
			return err
		}
		l.clone, l.tip = at, refs[workRef(run.ID)]
		if err = l.push(ctx, run.ID, run.Tree, run.Head()); err == nil || errors.Is(err, database.ErrLost) {
			break
		}
	}
	return err
}

// push keeps a tree and a commit in the remote, along with any further updates.
func (l *sharedLease) push(ctx context.Context, id, tree, commit string, updates ...string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	// The tip was read before this renewal, and so before any later holder's claim.
	if err := l.Renew(ctx); err != nil {
		return err
	}
	next, err := l.clone.remote.Git.WriteCommit(ctx, repo.NewCommit{
		Tree: tree, Parent: l.tip, Merged: commit, Message: "Keep the work of run " + id + "\n\nLingflow-Lease: " + l.Holder + "\n", Author: fallbackAuthor, Time: time.Now(),
	})
	if err != nil {
		return err
	}
	if err := l.clone.remote.Push(ctx, map[string]string{workRef(id): l.tip}, append(updates, next+":"+workRef(id))...); err != nil {
		return fmt.Errorf("sending the work to %s: %w", l.clone.project, err)
	}
	l.tip = next
	return nil
}

// Save implements [Lease]. Only an approved run gets a branch in the remote.
func (l *sharedLease) Save(ctx context.Context, run *workflow.Run, entries ...journal.Entry) (err error) {
	needs := database.Needs{Agent: run.Agent, Sandbox: run.Sandbox}
	if !l.resumed {
		err = l.firstSave(ctx, run, needs)
	} else if run.State == workflow.Approved {
		err = l.push(ctx, run.ID, run.Tree, run.Head(), run.Head()+":refs/heads/"+run.Branch())
	}
	if err != nil {
		return err
	}
	stored := *run
	stored.Repository, stored.Agent, stored.Sandbox = "", "", sandbox.Options{}
	save := database.Save{Project: l.clone.project, Needs: needs, Phase: database.Phase(run.State), Head: run.Journal, Entries: entries}
	save.Document = func(head journal.Head) ([]byte, error) {
		stored.Journal = head
		return json.Marshal(stored)
	}
	if run.State.Finished() {
		save.Phase = database.Ended
	} else if run.State == workflow.Waiting {
		save.Stop = run.Stop.Number
	}
	if err := l.Lease.Save(ctx, save); err != nil {
		return err
	}
	if run.Journal = stored.Journal; run.State == workflow.Approved {
		l.deleteWorkRefs(ctx, run.ID)
	}
	return nil
}

// firstSave sends a new run's base to the remote, and notes that its flags were given here.
func (l *sharedLease) firstSave(ctx context.Context, run *workflow.Run, needs database.Needs) error {
	at, err := l.store.cloneAt(ctx, run.Repository)
	if err != nil {
		return err
	}
	if err := l.claim(ctx, at, run); err != nil {
		return err
	}
	return l.store.updateLocal(ctx, run.ID, func(own *localRun) error {
		own.Checkout, own.Needs = at.root, needs
		return nil
	})
}

// deleteWorkRefs removes what the branch has made needless. Refs that stay only take room.
func (l *sharedLease) deleteWorkRefs(ctx context.Context, id string) {
	refs, _ := l.clone.remote.Refs(ctx, refsOf(id)+"*")
	var deletions []string
	for ref := range refs {
		deletions = append(deletions, ":"+ref)
	}
	if len(deletions) > 0 {
		_ = l.clone.remote.Push(ctx, refs, deletions...)
	}
}

// shareEdits lets other machines read a step's edits, before a checkpoint names them.
func (i *interpreter) shareEdits(ctx context.Context, edits []repo.Edit) error {
	lease, shared := i.lease.(*sharedLease)
	if !shared || len(edits) == 0 {
		return nil
	}
	ctx = context.WithoutCancel(ctx) // work that was paid for is kept, even after Ctrl-C
	tree, err := i.git.Apply(ctx, i.Tree, edits...)
	if err != nil {
		return err
	}
	return lease.push(ctx, i.ID, tree, "")
}

// shareLayers does the same for the run's commits.
func (i *interpreter) shareLayers(ctx context.Context, layers []workflow.Layer) error {
	lease, shared := i.lease.(*sharedLease)
	if !shared || len(layers) == 0 {
		return nil
	}
	top := layers[len(layers)-1]
	return lease.push(ctx, i.ID, top.Tree, top.Commit)
}
