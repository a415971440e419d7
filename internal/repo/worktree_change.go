package repo

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
)

// ChangeSince returns the change from base to the files on disk, untracked ones
// included. Code that only the change's own ignore patterns hide is part of it,
// and of the checkout's list from then on.
func (c *Checkout) ChangeSince(ctx context.Context, base *Commit) (Change, error) {
	change, err := c.Git.rawDiff(ctx, base.ID)
	if err != nil {
		return nil, err
	}
	paths, err := c.List()
	if err != nil {
		return nil, err
	}
	if editsIgnores(change, paths, base) {
		hidden, err := c.newlyIgnoredCode(ctx, base)
		if err != nil {
			return nil, err
		}
		if err := c.Include(hidden...); err != nil {
			return nil, err
		}
	}
	if err := c.includeSparse(change); err != nil {
		return nil, err
	}
	unwatched, err := c.unwatched(ctx)
	if err != nil {
		return nil, err
	}
	return c.complete(change, base, unwatched), nil
}

func editsIgnores(change Change, paths []string, base Tree) bool {
	isIgnoreFile := func(file string) bool { return path.Base(file) == ".gitignore" }
	return slices.ContainsFunc(change.Paths(), isIgnoreFile) ||
		slices.ContainsFunc(paths, func(file string) bool { return isIgnoreFile(file) && !base.Has(file) })
}

// unwatched returns the tracked files that git was told not to look at.
func (c *Checkout) unwatched(ctx context.Context) ([]string, error) {
	rows, err := c.Git.Records(ctx, "ls-files", "-z", "-v")
	var files []string
	for _, row := range rows {
		if row[0] != 'H' && c.Has(row[2:]) {
			files = append(files, row[2:])
		}
	}
	return files, err
}

// complete adds what git diff leaves out: untracked and unwatched files.
func (c *Checkout) complete(change Change, base Tree, unwatched []string) Change {
	reported := map[string]bool{}
	for i, file := range change {
		if file.New == "" && c.Has(file.Old) { // left the index, but not the disk
			change[i].New = file.Old
		}
		reported[change[i].New] = true
	}
	for _, file := range unwatched {
		if !reported[file] && base.Has(file) && !SameContent(base, c, file) {
			change = append(change, FileChange{Old: file, New: file})
		}
	}
	paths, _ := c.List() // already listed
	for _, file := range paths {
		if !reported[file] && !base.Has(file) {
			change = append(change, FileChange{New: file})
		}
	}
	change = pairMoves(change, base, c)
	change.sort()
	return change
}

// pairMoves joins a deleted and an added file of equal content into a rename,
// which git sees only once both are staged.
func pairMoves(change Change, before, after Tree) Change {
	deleted := map[string]int{}
	for i, file := range change {
		if file.New == "" {
			if content, err := before.Read(file.Old); err == nil && len(content) > 0 {
				deleted[string(content)] = i
			}
		}
	}
	for i, file := range change {
		if file.Old != "" || len(deleted) == 0 {
			continue
		}
		content, _ := after.Read(file.New) // an unreadable file pairs with nothing
		if gone, moved := deleted[string(content)]; moved {
			change[i].Old, change[gone].Old = change[gone].Old, ""
			delete(deleted, string(content))
		}
	}
	return slices.DeleteFunc(change, func(file FileChange) bool { return file.Path() == "" })
}

// newlyIgnoredCode returns the source files that are ignored now but not by the
// base's patterns. Other files stay hidden: ignoring a .env is the right thing.
func (c *Checkout) newlyIgnoredCode(ctx context.Context, base *Commit) ([]string, error) {
	ignored, err := c.Git.Records(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	ignored = slices.DeleteFunc(ignored, func(file string) bool { return !layout.IsCode(file) || layout.IsVendored(file) || c.inVirtualEnv(file) })
	if len(ignored) == 0 {
		return nil, nil
	}
	patterns, err := os.MkdirTemp("", "lingflow-ignores-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(patterns)
	for _, file := range base.paths {
		if path.Base(file) != ".gitignore" || !filepath.IsLocal(file) {
			continue
		}
		content, _ := base.Read(file) // an unreadable one ignores nothing
		target := filepath.Join(patterns, file)
		if err := errors.Join(os.MkdirAll(filepath.Dir(target), 0o700), os.WriteFile(target, content, 0o600)); err != nil {
			return nil, err
		}
	}
	output, err := NewGit(c.Git.Dir, patterns).Pipe(ctx, strings.NewReader(strings.Join(ignored, "\x00")), "check-ignore", "-z", "--stdin", "--no-index")
	if failure, ok := errors.AsType[*GitError](err); err != nil && (!ok || failure.Status != 1) { // 1: none is ignored
		return nil, err
	}
	ignoredBefore := newListing(lists.Union(records(output)))
	return slices.DeleteFunc(ignored, ignoredBefore.Has), nil
}

func (c *Checkout) inVirtualEnv(file string) bool {
	_, err := c.Stat(path.Join(path.Dir(path.Dir(file)), "pyvenv.cfg")) // its scripts lie in bin/
	return err == nil
}
