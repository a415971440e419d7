package testrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/strs"
)

// addRepository makes the workspace a repository, if the checkout is one and its code may
// ask git. Such tests would otherwise fail on the base too, and so show nothing.
func (s *Session) addRepository(ctx context.Context) error {
	if exists(s.tree, ".git") || !exists(os.DirFS(s.Installed), ".git") || !slices.ContainsFunc(s.files, s.mayUseGit) {
		return nil
	}
	dir := filepath.Join(s.Dir, ".git")
	s.added = append(s.added, dir)
	view := repo.NewGit(dir, s.Dir, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=lingflow", "GIT_AUTHOR_EMAIL=lingflow@localhost", "GIT_COMMITTER_NAME=lingflow", "GIT_COMMITTER_EMAIL=lingflow@localhost")
	if err := s.fillRepository(ctx, view); err != nil {
		return fmt.Errorf("making a repository for the tests: %w", err)
	}
	return nil
}

func (s *Session) fillRepository(ctx context.Context, view *repo.Git) error {
	checkout := repo.NewGit(filepath.Join(s.Installed, ".git"), s.Installed)
	format, err := checkout.Run(ctx, "rev-parse", "--show-object-format")
	if err != nil {
		return err
	}
	if _, err := view.Run(ctx, "init", "--quiet", "--template=", "--initial-branch=main", "--object-format="+format); err != nil {
		return err
	}
	commit := []string{"commit-tree", "-m", "The files under test"}
	head, err := checkout.Resolve(ctx, cmp.Or(s.Commit, "HEAD"))
	if err != nil { // a base may be a bare tree
		head, err = checkout.Resolve(ctx, "HEAD")
	}
	if err == nil { // or else nothing is committed yet
		if err := copyHistory(ctx, checkout, view, head); err != nil {
			return err
		}
		commit = append(commit, "-p", head)
	}
	if _, err := view.Run(ctx, "add", "--all", "--force"); err != nil {
		return err
	}
	tree, err := view.Run(ctx, "write-tree")
	if err != nil {
		return err
	}
	if committed, _ := view.Run(ctx, "rev-parse", head+"^{tree}"); committed != tree { // it fails without a head
		if head, err = view.Run(ctx, append(commit, tree)...); err != nil {
			return err
		}
	}
	_, err = view.Run(ctx, "update-ref", "HEAD", head)
	return err
}

// copyHistory gives view the commits up to head, and their tags. It leaves out what old files
// held, which may be a secret that was deleted, and the checkout's other branches and settings.
func copyHistory(ctx context.Context, checkout, view *repo.Git, head string) error {
	tags, err := checkout.Run(ctx, "for-each-ref", "--merged="+head, "--format=%(objectname) %(refname)%0a", "refs/tags")
	if err != nil {
		return err
	}
	tips, refs := head+"\n", ""
	for tag := range strings.Lines(tags) {
		if id, _, found := strings.Cut(tag, " "); found {
			tips, refs = tips+id+"\n", refs+tag
		}
	}
	objects, err := checkout.Pipe(ctx, strings.NewReader(tips), "rev-list", "--stdin", "--objects", "--no-object-names", "--filter=blob:none", "--missing=allow-any")
	if err != nil {
		return err
	}
	// Git writes a pack beside the objects that it reads, so the view borrows the checkout's for this one command.
	store, err := checkout.Run(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir")
	if err != nil {
		return err
	}
	if ends, err := os.ReadFile(filepath.Join(store, "shallow")); err == nil {
		if err := os.WriteFile(filepath.Join(view.Dir, "shallow"), ends, 0o644); err != nil {
			return err
		}
	}
	borrower := repo.NewGit(view.Dir, view.WorkTree, append(slices.Clone(view.Env), "GIT_ALTERNATE_OBJECT_DIRECTORIES="+strconv.Quote(filepath.Join(store, "objects")))...)
	_, packErr := borrower.Pipe(ctx, strings.NewReader(objects+"\n"), "pack-objects", "--quiet", "--window=0", filepath.Join(view.Dir, "objects", "pack", "pack"))
	_, configErr := view.Run(ctx, "config", "diff.renames", "false") // finding them needs the old files
	return errors.Join(packErr, configErr, os.WriteFile(filepath.Join(view.Dir, "packed-refs"), []byte(refs), 0o644))
}

func (s *Session) mayUseGit(file string) bool {
	signs := []string{`"git"`, `'git'`, `"git `, `'git `, "`git ", `".git"`, `'.git'`, "import git", "from git ", "simple-git", "go-git", "jgit",
		"setuptools_scm", "versioneer", "dunamai"}
	switch name := path.Base(file); {
	case name == "pom.xml", strings.Contains(name, ".gradle"): // plugins that stamp a build with its commit or tag
		signs = append(signs, "git-commit-id", "buildnumber-maven", "git-properties", "git-version", "grgit", "axion-release", "nebula.release", "<ratchetFrom>")
	case layout.Language(file) == "":
		return false
	}
	return strs.Contains(readText(s.tree, file), signs...)
}
