package repo_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/testenv"
)

func wantUnchanged(t *testing.T, git *repo.Git, workspace *repo.Workspace) {
	t.Helper()
	tree, _, err := workspace.Snapshot(t.Context())
	if want := testenv.Git(t, git.WorkTree, "rev-parse", "HEAD^{tree}"); err != nil || tree != want {
		t.Errorf("the snapshot differs: %s, %v", testenv.Git(t, git.WorkTree, "diff", "--stat", want, tree), err)
	}
}

func TestSubmodulesHoldTheCommitThatTheTreeNames(t *testing.T) {
	git, workspace := newWorkspace(t, map[string]string{"a": "a"})
	add := func(to, from, at string) {
		testenv.Git(t, to, "-c", "protocol.file.allow=always", "submodule", "add", from, at)
		testenv.Git(t, to, "commit", "-m", "Add "+at)
	}
	library := testenv.Repository(t, map[string]string{"lib.txt": "pinned"})
	add(library, testenv.Repository(t, map[string]string{"deep.txt": "deep"}), "inner")
	add(git.WorkTree, library, "third party/库")
	testenv.Write(t, git.WorkTree, map[string]string{"third party/库/lib.txt": "the user's own edit"})

	succeed(t, workspace.Reset(t.Context(), "main"))
	if diff := cmp.Diff([]string{"third party/库/inner"}, workspace.EmptySubmodules()); diff != "" {
		t.Error(diff)
	}
	testenv.Git(t, git.WorkTree, "-c", "protocol.file.allow=always", "submodule", "update", "--init", "--recursive")
	workspace.Touch()
	succeed(t, workspace.Reset(t.Context(), "main"))
	clean := filesOnDisk(t, workspace.Root)
	if clean["third party/库/lib.txt"] != "pinned" || clean["third party/库/inner/deep.txt"] != "deep" {
		t.Errorf("the workspace has %v", clean)
	}

	testenv.Write(t, workspace.Root, map[string]string{"third party/库/inner/deep.txt": "bent", "third party/库/new": "", "third party/库/.git/HEAD": ""})
	wantUnchanged(t, git, workspace)
	if edited, err := workspace.EditedInSubmodules(t.Context()); err != nil || !cmp.Equal(edited, []string{"third party/库/inner/deep.txt"}) {
		t.Errorf("got %v, %v", edited, err)
	}
	succeed(t, workspace.Reset(t.Context(), "main"))
	if diff := cmp.Diff(clean, filesOnDisk(t, workspace.Root)); diff != "" {
		t.Error(diff)
	}
	succeed(t, workspace.Reset(t.Context(), "main^"))
	if diff := cmp.Diff(map[string]string{"a": "a"}, filesOnDisk(t, workspace.Root)); diff != "" {
		t.Error(diff)
	}
}

func TestLargeFilesAreFilledWithoutAFilter(t *testing.T) {
	pointer := func(content string) string {
		return fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d\n", sha256.Sum256([]byte(content)), len(content))
	}
	files := map[string]string{".gitattributes": "*.bin filter=lfs -text\n", "a.bin": pointer("large"), "b.bin": pointer("never fetched")}
	git, workspace := newWorkspace(t, files)
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte("large")))
	testenv.Write(t, git.Dir, map[string]string{"lfs/objects/" + hash[:2] + "/" + hash[2:4] + "/" + hash: "large"})
	exported := t.TempDir()
	succeed(t, repo.Export(workspace.Checkout(), []string{".gitattributes", "a.bin", "b.bin"}, exported, git.WorkTree), workspace.FillLarge(t.Context()))
	files["a.bin"] = "large"
	if diff := cmp.Diff(files, filesOnDisk(t, workspace.Root)) + cmp.Diff(files, filesOnDisk(t, exported)); diff != "" {
		t.Error(diff)
	}
	wantUnchanged(t, git, workspace)

	succeed(t, os.WriteFile(filepath.Join(workspace.Root, "a.bin"), []byte("other"), 0o644))
	tree, _, err := workspace.Snapshot(t.Context())
	if succeed(t, err); testenv.Git(t, git.WorkTree, "show", tree+":a.bin") != "other" {
		t.Error("an edit to a large file is lost")
	}
}
