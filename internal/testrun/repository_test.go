package testrun

import (
	"os"
	"testing"

	"github.com/lingflow/lingflow/internal/testenv"
)

func TestTestsThatAskGitGetARepositoryWithoutTheHistory(t *testing.T) {
	w := pythonWorkspace(t, files{"test_git.py": `import subprocess

def git(*args):
    return subprocess.check_output(["git", *args], text=True).split()

def test_files():
    assert git("ls-files") == ["test_git.py"]

def test_history():
    assert git("log", "--all", "--format=", "--name-only") == ["test_git.py"]
`})
	w.Installed = testenv.Repository(t, files{"private.txt": "old"})
	wantResults(t, run(t, w, Options{}), map[string]string{"test_git.py::test_files": "passed", "test_git.py::test_history": "passed"})
	if exists(os.DirFS(w.Dir), ".git") {
		t.Error("the repository outlived the session")
	}
}
