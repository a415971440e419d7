package repo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/lists"
)

// Identity is who a commit or a decision is from.
type Identity struct {
	Name  string `json:"name"`
	Email string `json:"email"`
}

func (i Identity) String() string {
	if i.Email == "" {
		return i.Name
	}
	return i.Name + " <" + i.Email + ">"
}

// Identity returns the author that the user configured, if any.
func (g *Git) Identity(ctx context.Context) (Identity, bool) {
	strict := &Git{Dir: g.Dir, WorkTree: g.WorkTree, Env: []string{"GIT_CONFIG_PARAMETERS='user.useConfigOnly=true'"}, configured: g.configured}
	line, err := strict.Run(ctx, "var", "GIT_AUTHOR_IDENT")
	name, rest, _ := strings.Cut(line, " <")
	email, _, _ := strings.Cut(rest, ">")
	return Identity{name, email}, err == nil
}

// NewCommit describes a commit. The same description gives the same id.
type NewCommit struct {
	Tree, Parent string // Parent may be ""
	Merged       string // a second parent, if any
	Message      string
	Author       Identity
	Time         time.Time
}

// WriteCommit stores a commit, and moves no branch.
func (g *Git) WriteCommit(ctx context.Context, commit NewCommit) (string, error) {
	writer := g.with(g.WorkTree, os.DevNull)
	for _, part := range []string{"AUTHOR", "COMMITTER"} {
		writer.Env = append(writer.Env, "GIT_"+part+"_NAME="+commit.Author.Name, "GIT_"+part+"_EMAIL="+commit.Author.Email,
			"GIT_"+part+"_DATE="+commit.Time.Format(time.RFC3339))
	}
	args := []string{"commit-tree", commit.Tree}
	for _, parent := range []string{commit.Parent, commit.Merged} {
		if parent != "" {
			args = append(args, "-p", parent)
		}
	}
	return writer.Pipe(ctx, strings.NewReader(strings.ReplaceAll(commit.Message, "\x00", "")), args...)
}

// TreeOf returns the id of a commit's tree.
func (g *Git) TreeOf(ctx context.Context, commit string) (string, error) {
	return g.Run(ctx, "rev-parse", "--verify", commit+"^{tree}")
}

// EmptyTree stores the tree with no files, and returns its id.
func (g *Git) EmptyTree(ctx context.Context) (string, error) {
	return g.Pipe(ctx, strings.NewReader(""), "hash-object", "-w", "-t", "tree", "--stdin")
}

// Edit is what a path holds after a change. A deleted path has the mode 000000.
type Edit struct{ Path, Mode, Object string }

// Deleted reports whether the edit removes the path.
func (e Edit) Deleted() bool { return e.Mode == "000000" }

// Link reports whether the edit makes the path a symbolic link.
func (e Edit) Link() bool { return e.Mode == modeLink }

// Edits returns what turns one commit or tree into another, sorted by path.
func (g *Git) Edits(ctx context.Context, from, to string) ([]Edit, error) {
	if from == to {
		return nil, nil
	}
	rows, err := g.Records(ctx, "diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to)
	var edits []Edit
	for row := range slices.Chunk(rows, 2) {
		header := strings.Fields(row[0]) // :old-mode new-mode old-id new-id status
		edits = append(edits, Edit{Path: row[1], Mode: header[1], Object: header[3]})
	}
	return edits, err
}

// Patch returns the change between two commits or trees as a unified diff.
func (g *Git) Patch(ctx context.Context, from, to string) (string, error) {
	return g.Run(ctx, "diff-tree", "-r", "-p", "--find-renames", "--no-color", "--no-ext-diff", "--no-textconv", from, to)
}

// WriteFile stores content, and returns the edit that puts it at a path.
func (g *Git) WriteFile(ctx context.Context, file, content string) (Edit, error) {
	object, err := g.with(g.WorkTree, os.DevNull).Pipe(ctx, strings.NewReader(content), "hash-object", "-w", "--stdin")
	return Edit{Path: file, Mode: "100644", Object: object}, err
}

// Apply returns the tree of a commit or tree with edits made.
func (g *Git) Apply(ctx context.Context, onto string, edits ...Edit) (tree string, err error) {
	rows := make([]string, len(edits))
	for index, edit := range edits {
		rows[index] = fmt.Sprintf("%s %s\t%s", edit.Mode, edit.Object, edit.Path)
	}
	return g.onScratchIndex(ctx, onto, func(scratch *Git) error {
		return scratch.updateIndex(ctx, rows, "--add", "--replace", "--index-info")
	})
}

// onScratchIndex reads a tree into an index of its own, and returns what change makes of it.
func (g *Git) onScratchIndex(ctx context.Context, start string, change func(scratch *Git) error) (string, error) {
	dir, err := os.MkdirTemp("", "lingflow-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	scratch := g.with(g.WorkTree, filepath.Join(dir, "index"))
	if _, err := scratch.Run(ctx, "read-tree", start); err != nil {
		return "", err
	}
	if err := change(scratch); err != nil {
		return "", err
	}
	return scratch.Run(ctx, "write-tree")
}

// Uncommitted returns the paths at which the user's checkout differs from HEAD,
// apart from untracked [IsLitter].
func (g *Git) Uncommitted(ctx context.Context) ([]string, error) {
	rows, err := g.Records(ctx, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all")
	var paths []string
	for _, row := range rows {
		if file := row[len("XY "):]; !strings.HasPrefix(row, "??") || !IsLitter(file) {
			paths = append(paths, file)
		}
	}
	return lists.Union(paths), err
}

// WithFiles returns the tree of a commit with these paths as they are in the
// user's checkout. It leaves their index alone.
func (g *Git) WithFiles(ctx context.Context, commit string, paths []string) (string, error) {
	return g.onScratchIndex(ctx, commit, func(scratch *Git) error {
		return scratch.updateIndex(ctx, paths, "--add", "--remove", "--replace", "--stdin")
	})
}

// CommonDir returns the absolute git directory that all worktrees share.
func (g *Git) CommonDir(ctx context.Context) (string, error) {
	return g.Run(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir")
}

// Branch is a branch that lingflow owns, in a repository's [Git.CommonDir].
type Branch struct {
	Git  *Git
	Name string
}

func (b Branch) ref() string { return "refs/heads/" + b.Name }

// Tip returns the branch's commit, or "" if there is no such branch.
func (b Branch) Tip(ctx context.Context) (string, error) {
	return b.Git.Run(ctx, "for-each-ref", "--format=%(objectname)", b.ref())
}

// Move points the branch at a commit. It refuses to drop a tip that is none of
// known, and to move the branch that a checkout is on.
func (b Branch) Move(ctx context.Context, to string, known ...string) error {
	if err := breakLock(filepath.Join(b.Git.Dir, b.ref()+".lock")); err != nil {
		return err
	}
	tip, err := b.Tip(ctx)
	if err != nil || tip == to {
		return err
	}
	if tip != "" && !slices.Contains(known, tip) {
		return fmt.Errorf("someone else moved %s to %.12s; keep that work under another name with: git branch -m %[1]s NAME", b.Name, tip)
	}
	if b.checkedOut() {
		return fmt.Errorf("%s is checked out, and lingflow moves no branch that someone is on; switch away from it", b.Name)
	}
	mover := b.Git.with(b.Git.WorkTree, os.DevNull)
	mover.Env = append(mover.Env, "GIT_COMMITTER_NAME=lingflow", "GIT_COMMITTER_EMAIL=lingflow@localhost")
	_, err = mover.Run(ctx, "update-ref", "--create-reflog", "-m", "lingflow", b.ref(), to, tip)
	return err
}

func (b Branch) checkedOut() bool {
	gitDir := os.DirFS(b.Git.Dir)
	heads, _ := fs.Glob(gitDir, "worktrees/*/HEAD") // the pattern is valid
	return slices.ContainsFunc(append(heads, "HEAD"), func(head string) bool {
		content, _ := fs.ReadFile(gitDir, head) // an unreadable HEAD is on no branch
		return strings.TrimSpace(string(content)) == "ref: "+b.ref()
	})
}

func (b Branch) worktreeDir() string {
	return filepath.Join(b.Git.Dir, "worktrees", strings.ReplaceAll(b.Name, "/", "-"))
}

// Lend makes a workspace that holds the branch's tip an ordinary git worktree on
// it, for a person to read and edit.
func (b Branch) Lend(w *Workspace) error {
	dir, link := b.worktreeDir(), filepath.Join(w.Root, ".git")
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, file := range [][2]string{{"commondir", "../..\n"}, {"HEAD", "ref: " + b.ref() + "\n"}, {"gitdir", link + "\n"}} {
		if err := os.WriteFile(filepath.Join(dir, file[0]), []byte(file[1]), 0o666); err != nil {
			return err
		}
	}
	return w.linkTo(dir)
}

// Lent returns the workspace at root as its borrower sees it, or nil if it is not lent.
func (b Branch) Lent(root string) (*Workspace, error) {
	for _, file := range []string{filepath.Join(root, ".git"), filepath.Join(b.worktreeDir(), "index")} {
		if _, err := os.Lstat(file); errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
	}
	return b.Git.Workspace(root, filepath.Join(b.worktreeDir(), "index"))
}

// Reclaim ends a loan. The workspace's next reset removes its .git.
func (b Branch) Reclaim() error { return os.RemoveAll(b.worktreeDir()) }
