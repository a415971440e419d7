// Package testenv gives tests real tools and a machine of their own.
//
// Tools beyond Go, a C compiler and git are installed by .ci/install into one
// folder. A test that needs one is skipped where it is missing, and fails in CI.
//
// Read testenv.go for the tools, home.go for a home of the test's own, files.go for
// folders and repositories, and postgres.go for a database. Package model is a scripted model.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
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
