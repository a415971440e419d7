package testrun

import (
	"os"
	"testing"

	"github.com/lingflow/lingflow/internal/testenv"
)

func TestTestsThatAskGitGetCommitsAndTagsButNoOldContent(t *testing.T) {
	w := pythonWorkspace(t, files{"test_git.py": `import subprocess

def git(*args):
    return subprocess.run(["git", *args], text=True, stdout=subprocess.PIPE).stdout.split()

def test_files():
    assert git("ls-files") == ["test_git.py"] and git("status", "--short") == []

def test_history():
    assert git("describe")[0].startswith("v1.0-1-g")
    assert git("log", "--format=", "--name-only") == ["private.txt", "test_git.py", "private.txt"]

def test_privacy():
    assert git("show", "v1.0:private.txt") == []
    assert git("for-each-ref", "--format=%(refname)") == ["refs/heads/main", "refs/tags/v1.0"]
`})
	w.Installed = testenv.Repository(t, files{"private.txt": "old"})
	testenv.Git(t, w.Installed, "tag", "--message=first", "v1.0")
	testenv.Git(t, w.Installed, "branch", "private")
	wantResults(t, run(t, w, Options{}), map[string]string{
		"test_git.py::test_files": "passed", "test_git.py::test_history": "passed", "test_git.py::test_privacy": "passed",
	})
	if exists(os.DirFS(w.Dir), ".git") {
		t.Error("the repository outlived the session")
	}
}
