package repo

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/lingflow/lingflow/internal/lists"
)

// Checkout is the [Tree] of a folder on disk: tracked files, and untracked ones
// that are not ignored. Until List is called, Has and Dir look at the disk and
// so see ignored files too.
type Checkout struct {
	Root string // absolute
	Git  *Git   // nil outside a repository

	realFolders sync.Map // path to bool
	sparse      sync.Map // path to bool: changed files that are listed although they are not on disk
	listing     atomic.Pointer[listing]
	gaps        atomic.Pointer[gaps]
}

// gaps is what listing a repository has learnt of the files that it leaves out.
type gaps struct {
	missing    bool // some tracked file is not on disk
	submodules []string
	unreadable []string // folders
}

// Open returns the checkout of the project that holds dir: its git repository,
// or else dir itself. It starts no process.
func Open(dir string) (*Checkout, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}
	for root := dir; ; root = filepath.Dir(root) {
		if gitDir := filepath.Join(root, ".git"); isGitDir(gitDir) {
			return NewCheckout(root, NewGit(gitDir, root)), nil
		}
		if root == filepath.Dir(root) {
			return NewCheckout(dir, nil), nil
		}
	}
}

func isGitDir(dir string) bool {
	info, err := os.Stat(dir)
	if err == nil && info.IsDir() {
		_, err = os.Stat(filepath.Join(dir, "HEAD"))
	}
	return err == nil
}

// NewCheckout returns the checkout at root. git may be nil.
func NewCheckout(root string, git *Git) *Checkout {
	return &Checkout{Root: root, Git: git}
}

// Rel returns a path on disk as a path in the tree, and whether it lies inside.
// The file need not exist.
func (c *Checkout) Rel(file string) (string, bool) {
	file, err := filepath.Abs(file)
	if err != nil {
		return "", false
	}
	rel, err := filepath.Rel(c.Root, resolveLinks(file))
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

func resolveLinks(file string) string {
	if resolved, err := filepath.EvalSymlinks(file); err == nil || file == filepath.Dir(file) {
		return resolved
	}
	return filepath.Join(resolveLinks(filepath.Dir(file)), filepath.Base(file))
}

// Ignores reports whether the repository ignores a path.
func (c *Checkout) Ignores(ctx context.Context, file string) bool {
	if c.Git == nil || file == "." {
		return false
	}
	_, err := c.Git.Run(ctx, "check-ignore", "--quiet", "--", file)
	return err == nil
}

// Include adds files to the list although they are ignored.
func (c *Checkout) Include(files ...string) error {
	paths, err := c.List()
	if err == nil && len(files) > 0 {
		c.listing.Store(newListing(lists.Union(paths, files)))
	}
	return err
}

// List implements [Tree].
func (c *Checkout) List() ([]string, error) {
	if known := c.listing.Load(); known != nil {
		return known.paths, nil
	}
	paths, err := c.list(context.Background())
	if err != nil {
		return nil, err
	}
	c.listing.CompareAndSwap(nil, newListing(lists.Union(paths)))
	return paths, nil
}

func (c *Checkout) list(ctx context.Context) ([]string, error) {
	git := c.Git
	if git == nil {
		scratch, err := emptyGitDir()
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(scratch)
		git = NewGit(scratch, c.Root)
	}
	var warnings bytes.Buffer
	output, err := git.run(ctx, nil, &warnings, []string{"ls-files", "-z", "--cached", "--others", "--exclude-standard"})
	if err != nil {
		return nil, err
	}
	paths, found := records(output), &gaps{unreadable: unreadableIn(warnings.String())}
	if c.Git != nil {
		paths = c.onDisk(paths, found)
	}
	paths, err = c.enterNestedRepositories(ctx, paths, found)
	c.gaps.Store(found)
	return lists.Union(paths), err
}

// unreadableIn returns the folders that git could not look into. It only warns of them.
func unreadableIn(warnings string) (folders []string) {
	for line := range strings.Lines(warnings) {
		if rest, found := strings.CutPrefix(line, "warning: could not open directory '"); found {
			folder, _, _ := strings.Cut(rest, "': ")
			folders = append(folders, strings.TrimSuffix(folder, "/"))
		}
	}
	return folders
}

func (c *Checkout) onDisk(paths []string, found *gaps) []string {
	return slices.DeleteFunc(paths, func(file string) bool {
		info, err := c.Stat(strings.TrimSuffix(file, "/"))
		if err == nil && info.IsDir() && !strings.HasSuffix(file, "/") {
			found.submodules = append(found.submodules, file)
		}
		missing := errors.Is(err, os.ErrNotExist)
		found.missing = found.missing || missing
		return missing
	})
}

// Submodules returns those that [Checkout.List] has met. Their files are not listed.
func (c *Checkout) Submodules() []string {
	if found := c.gaps.Load(); found != nil {
		return found.submodules
	}
	return nil
}

// Unreadable returns the folders in which [Checkout.List] could not look for untracked files.
func (c *Checkout) Unreadable() []string {
	if found := c.gaps.Load(); found != nil {
		return found.unreadable
	}
	return nil
}

// enterNestedRepositories replaces each untracked repository, which git lists as
// "folder/", with its files.
func (c *Checkout) enterNestedRepositories(ctx context.Context, paths []string, found *gaps) ([]string, error) {
	var all []string
	for _, file := range paths {
		if !strings.HasSuffix(file, "/") {
			all = append(all, file)
			continue
		}
		nested := NewCheckout(filepath.Join(c.Root, file), nil)
		inner, err := nested.list(ctx)
		if err != nil {
			return nil, err
		}
		for _, name := range inner {
			all = append(all, file+name)
		}
		for _, folder := range nested.Unreadable() {
			found.unreadable = append(found.unreadable, file+folder)
		}
	}
	return all, nil
}

// emptyGitDir makes the least that git takes for a repository, so that git can
// apply ignore patterns to a folder that is none.
func emptyGitDir() (string, error) {
	dir, err := os.MkdirTemp("", "lingflow-git-")
	if err != nil {
		return "", err
	}
	return dir, errors.Join(
		os.Mkdir(filepath.Join(dir, "objects"), 0o700),
		os.Mkdir(filepath.Join(dir, "refs"), 0o700),
		os.WriteFile(filepath.Join(dir, "HEAD"), []byte("ref: refs/heads/main\n"), 0o600))
}
