// Package testenv gives tests real tools and a machine of their own.
//
// Tools beyond Go, a C compiler and git are installed by .ci/install into one
// folder. A test that needs one is skipped where it is missing, and fails in CI.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// ToolsDir is where .ci/install puts tools. It is read before any test moves HOME.
var ToolsDir = toolsDir()

func toolsDir() string {
	if dir := os.Getenv("LINGFLOW_TEST_TOOLS"); dir != "" {
		return dir
	}
	return filepath.Join(os.Getenv("HOME"), ".cache", "lingflow-test-tools")
}

// Tool returns the full path of a file or folder in [ToolsDir]. It never looks
// on PATH, so a test cannot pick up a developer's own coding agent.
func Tool(t testing.TB, path string) string {
	t.Helper()
	full := filepath.Join(ToolsDir, path)
	if _, err := os.Stat(full); err != nil {
		Missing(t, path)
	}
	return full
}

// Program returns the full path of a system program, such as node or java.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name)
	}
	return path
}

// Missing skips a test for lack of something, or fails it where all must run.
func Missing(t interface {
	Skip(...any)
	Fatal(...any)
}, what string,
) {
	if os.Getenv("LINGFLOW_TEST_ALL") != "" {
		t.Fatal("needs " + what + ", which .ci/install should have set up")
	}
	t.Skip("needs " + what + "; run .ci/install")
}

// Environment returns variables that keep a process away from the developer's
// files and credentials: home is its HOME, and git has an identity.
func Environment(home string) []string {
	return append([]string{
		"HOME=" + home, "XDG_CONFIG_HOME=", "XDG_STATE_HOME=", "XDG_CACHE_HOME=",
		"PATH=" + filepath.Join(ToolsDir, "python", "bin") + string(os.PathListSeparator) + os.Getenv("PATH"),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com", "LANG=C.UTF-8",
	}, goCaches()...)
}

// goCaches keeps Go's caches where they are, or each test would rebuild the standard library.
var goCaches = sync.OnceValue(func() []string {
	output, _ := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output() // without Go there is no cache to keep
	build, modules, _ := strings.Cut(strings.TrimSpace(string(output)), "\n")
	return []string{"GOCACHE=" + build, "GOMODCACHE=" + modules, "GOTOOLCHAIN=local", "GOPROXY=off"}
})

// Isolate puts the test's own process in the [Environment] of a new home.
func Isolate(t *testing.T) {
	t.Helper()
	for _, variable := range Environment(t.TempDir()) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}

// Write writes files, given by their paths with forward slashes, below dir.
func Write(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		mode := os.FileMode(0o644)
		if strings.HasPrefix(text, "#!") {
			mode = 0o755
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), mode); err != nil {
			t.Fatal(err)
		}
	}
}

// Git runs git in dir, free of the developer's configuration, and returns its output.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	command := exec.Command("git", args...)
	command.Dir, command.Env = dir, Environment(os.DevNull)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, output)
	}
	return strings.TrimSpace(string(output))
}

// Repository returns a new repository with files committed on main.
func Repository(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	Write(t, dir, files)
	Git(t, dir, "init", "-q", "-b", "main")
	Git(t, dir, "add", "-A")
	Git(t, dir, "commit", "-q", "--allow-empty", "-m", "Start")
	return dir
}
