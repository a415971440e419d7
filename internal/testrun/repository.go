package testrun

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/repo"
)

// addRepository makes the workspace a repository of one commit, if the checkout is one and
// its code may ask git. Such tests would otherwise fail on the base too, and so not count.
// The checkout's history and settings stay out of reach.
func (s *Session) addRepository(ctx context.Context) error {
	dir := filepath.Join(s.Dir, ".git")
	if exists(s.tree, ".git") || !exists(os.DirFS(s.Installed), ".git") || !slices.ContainsFunc(s.files, s.mayUseGit) {
		return nil
	}
	s.added = append(s.added, dir)
	git := repo.NewGit(dir, s.Dir, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=lingflow", "GIT_AUTHOR_EMAIL=lingflow@localhost", "GIT_COMMITTER_NAME=lingflow", "GIT_COMMITTER_EMAIL=lingflow@localhost")
	for _, args := range [][]string{
		{"init", "--quiet", "--template=", "--initial-branch=main"},
		{"add", "--all"},
		{"commit", "--quiet", "--allow-empty", "--message=The files under test"},
	} {
		if _, err := git.Run(ctx, args...); err != nil {
			return fmt.Errorf("making a repository for the tests: %w", err)
		}
	}
	return nil
}

func (s *Session) mayUseGit(file string) bool {
	if layout.Language(file) == "" {
		return false
	}
	text := readText(s.tree, file)
	return slices.ContainsFunc([]string{`"git"`, `'git'`, `"git `, `'git `, "`git ", `".git"`, `'.git'`, "import git", "from git ", "simple-git", "go-git", "jgit"},
		func(sign string) bool { return strings.Contains(text, sign) })
}
