package repo

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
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

// merging returns the commit that a merge in progress brings in, if there is one.
func (g *Git) merging(ctx context.Context) []string {
	if _, err := os.Lstat(filepath.Join(g.Dir, "MERGE_HEAD")); errors.Is(err, fs.ErrNotExist) {
		return nil // which spares a process; in a linked worktree, Dir is a file and the error is another
	}
	id, _ := g.Run(ctx, "rev-parse", "--verify", "--quiet", "MERGE_HEAD") // it fails when there is none
	return strings.Fields(id)
}

// StagedBase returns what the next commit adds to: HEAD, or in a merge all that git
// merges by itself, since the other side's commits are not this one's work.
func (g *Git) StagedBase(ctx context.Context) (string, error) {
	head, err := g.MergeBase(ctx, "HEAD")
	theirs := g.merging(ctx)
	if err != nil || len(theirs) == 0 {
		return head, err
	}
	merged, conflicts, err := g.MergeTrees(ctx, head, theirs[0])
	if err != nil {
		return head, nil //nolint:nilerr // with an older git or unrelated histories, the whole merge is judged
	}
	return g.onScratchIndex(ctx, merged, func(scratch *Git) error {
		if len(conflicts) == 0 {
			return nil
		}
		scratch.Env = append(scratch.Env, "GIT_LITERAL_PATHSPECS=1")
		_, err := scratch.Pipe(ctx, strings.NewReader(strings.Join(conflicts, "\x00")),
			"reset", "--quiet", "--no-refresh", "--pathspec-from-file=-", "--pathspec-file-nul", head)
		return err
	})
}
