package repo_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/testenv"
)

func succeed(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func newWorkspace(t *testing.T, files map[string]string) (*repo.Git, *repo.Workspace) {
	t.Helper()
	testenv.Isolate(t)
	dir := testenv.Repository(t, files)
	git := repo.NewGit(filepath.Join(dir, ".git"), dir)
	workspace, err := git.Workspace(filepath.Join(t.TempDir(), "work"), filepath.Join(t.TempDir(), "index"))
	succeed(t, err)
	succeed(t, workspace.Reset(t.Context(), "HEAD"))
	return git, workspace
}

func filesOnDisk(t *testing.T, root string) map[string]string {
	t.Helper()
	files := map[string]string{}
	succeed(t, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var content []byte
			content, err = os.ReadFile(filepath.Join(root, name))
			files[name] = string(content)
		}
		return err
	}))
	return files
}

func TestSnapshotSeesAllAndResetUndoesIt(t *testing.T) {
	files := map[string]string{".gitignore": "*.local\n", "same-size.py": "a = 1\n", "gone.py": "x\n", "lib/a.py": "a\n", "file": "f\n", "src/keep.py": "k\n"}
	git, workspace := newWorkspace(t, files)
	at := func(name string) string { return filepath.Join(workspace.Root, name) }
	outside := t.TempDir()
	testenv.Write(t, outside, map[string]string{"a.py": "outside\n"})
	before, err := os.Stat(at("same-size.py"))
	succeed(t, err, os.Remove(at("gone.py")), os.Remove(at("file")), os.RemoveAll(at("lib")), os.Symlink(outside, at("lib")), syscall.Mkfifo(at("pipe"), 0o600))
	testenv.Write(t, workspace.Root, map[string]string{
		"same-size.py": "a = 2\n", "file/now-a-folder.py": "n\n", ":新 file.py": "n\n", "x.local": "i\n",
		"src/__pycache__/a.pyc": "c", "src/.git/hidden.py": "h\n", ".git/config": "[core]\n",
	})
	succeed(t, os.Chtimes(at("same-size.py"), before.ModTime(), before.ModTime()))

	tree, ignored, err := workspace.Snapshot(t.Context())
	succeed(t, err)
	got := testenv.Git(t, git.WorkTree, "-c", "core.quotePath=false", "diff-tree", "-r", "--name-status", "HEAD", tree)
	want := "A\t:新 file.py\nD\tfile\nA\tfile/now-a-folder.py\nD\tgone.py\nA\tlib\nD\tlib/a.py\nM\tsame-size.py"
	if got != want || strings.Join(ignored, " ") != "x.local" {
		t.Errorf("the snapshot has\n%s\nand ignores %q", got, ignored)
	}

	succeed(t, workspace.Reset(t.Context(), "HEAD"))
	if diff := cmp.Diff(files, filesOnDisk(t, workspace.Root)); diff != "" {
		t.Errorf("after the reset (-want +got):\n%s", diff)
	}
	if filesOnDisk(t, outside)["a.py"] != "outside\n" || testenv.Git(t, git.WorkTree, "status", "--porcelain") != "" {
		t.Error("something outside the workspace was changed")
	}
}

func TestABranchNeverDropsWorkOrMovesUnderSomeone(t *testing.T) {
	git, workspace := newWorkspace(t, map[string]string{"a": "1\n"})
	first := testenv.Git(t, git.WorkTree, "rev-parse", "HEAD")
	second := testenv.Git(t, git.WorkTree, "commit-tree", "-p", first, "-m", "Next", "HEAD^{tree}")
	branch := repo.Branch{Git: git, Name: "lingflow/x"}
	succeed(t, branch.Move(t.Context(), first), branch.Lend(workspace))
	if status := testenv.Git(t, workspace.Root, "status", "--porcelain", "--branch"); status != "## lingflow/x" {
		t.Errorf("the lent workspace has the status %q", status)
	}
	if err := branch.Move(t.Context(), second, first); err == nil || !strings.Contains(err.Error(), "checked out") {
		t.Errorf("moving a checked-out branch: got %v", err)
	}
	succeed(t, branch.Reclaim(), branch.Move(t.Context(), second, first))
	if err := branch.Move(t.Context(), first, first); err == nil || !strings.Contains(err.Error(), "someone else moved") {
		t.Errorf("dropping an unknown tip: got %v", err)
	}
}
