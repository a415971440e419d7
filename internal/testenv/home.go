package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// Environment returns variables that keep a process away from the developer's
// files and credentials: home is its HOME, and git has an identity.
func Environment(home string) []string {
	return append([]string{
		"HOME=" + home, "XDG_CONFIG_HOME=", "XDG_STATE_HOME=", "XDG_CACHE_HOME=",
		"PATH=" + filepath.Join(ToolsDir, "python", "bin") + string(os.PathListSeparator) + os.Getenv("PATH"),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com", "LANG=C.UTF-8", "VIRTUAL_ENV=", "CONDA_PREFIX=",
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
	Setenv(t, Environment(t.TempDir()))
}

// Setenv sets variables, given as NAME=VALUE, until the test ends.
func Setenv(t *testing.T, variables []string) {
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}

// Main is a TestMain that runs all of a package's tests in the [Environment] of one
// new home. Unlike [Isolate], it lets them run in parallel.
func Main(m *testing.M) {
	home, err := os.MkdirTemp("", "lingflow-home-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	for _, variable := range Environment(home) {
		name, value, _ := strings.Cut(variable, "=")
		os.Setenv(name, value)
	}
	m.Run()
}
