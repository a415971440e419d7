package repo

import (
	"context"
	"errors"
	"os"
)

// MergeTrees merges two commits without a checkout. It returns the tree, and the
// paths in it that hold a conflict: as text between markers, or else as one side.
func (g *Git) MergeTrees(ctx context.Context, ours, theirs string) (tree string, conflicts []string, err error) {
	rows, err := g.with(g.WorkTree, os.DevNull).Records(ctx, "merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", ours, theirs)
	if failure, ok := errors.AsType[*GitError](err); err != nil && (!ok || failure.Status != 1 || len(rows) < 2) {
		return "", nil, err
	}
	return rows[0], rows[1:], nil
}

// CanMergeTrees says why [Git.MergeTrees] cannot work here, or returns nil.
func (g *Git) CanMergeTrees(ctx context.Context, commit string) error {
	if _, _, err := g.MergeTrees(ctx, commit, commit); err != nil {
		return errors.Join(errors.New("merging without a checkout needs git 2.38 or later"), err)
	}
	return nil
}
