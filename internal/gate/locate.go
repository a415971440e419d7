package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/lingflow/lingflow/internal/repo"
)

// locate finds the project that the options name, and the paths asked for within it.
func (s *Subject) locate(ctx context.Context) error {
	dir := cmp.Or(s.Options.Dir, ".")
	if git := s.Options.Git; git != nil {
		dir = git.WorkTree
	}
	targets, err := existing(dir, s.Options.Paths)
	if err != nil {
		return err
	}
	if s.Checkout, err = s.checkoutOf(ctx, dir, targets); err != nil {
		return err
	}
	for _, target := range targets {
		path, inside := s.Checkout.Rel(target)
		if !inside {
			return fmt.Errorf("%s lies outside the project at %s; check one project at a time", target, s.Checkout.Root)
		}
		s.Paths = append(s.Paths, path)
	}
	if slices.Contains(s.Paths, ".") {
		s.Paths = nil
	}
	return nil
}

func existing(dir string, paths []string) ([]string, error) {
	var targets []string
	for _, path := range paths {
		target := path
		if !filepath.IsAbs(path) {
			target = filepath.Join(dir, path)
		}
		if _, err := os.Stat(target); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s: no such file or folder", path)
		} else if err != nil {
			return nil, err
		}
		targets = append(targets, target)
	}
	return targets, nil
}

// checkoutOf picks the project: the repository around what was asked for, or
// else the plain folder. A folder that a repository ignores is no part of it.
func (s *Subject) checkoutOf(ctx context.Context, dir string, targets []string) (*repo.Checkout, error) {
	if git := s.Options.Git; git != nil {
		return repo.NewCheckout(git.WorkTree, git), nil
	}
	folder, err := commonFolder(dir, targets)
	if err != nil {
		return nil, err
	}
	checkout, err := repo.Open(folder)
	if err != nil {
		return nil, err
	}
	if inner, _ := checkout.Rel(folder); checkout.Ignores(ctx, inner) {
		return repo.NewCheckout(filepath.Join(checkout.Root, inner), nil), nil
	}
	if checkout.Git == nil && !slices.ContainsFunc(s.Options.Paths, func(path string) bool { return !filepath.IsLocal(path) }) {
		return repo.Open(dir)
	}
	return checkout, nil
}

func commonFolder(dir string, targets []string) (string, error) {
	common := ""
	for _, target := range targets {
		folder, err := filepath.Abs(target)
		if err != nil {
			return "", err
		}
		if info, err := os.Stat(folder); err == nil && !info.IsDir() {
			folder = filepath.Dir(folder)
		}
		for common = cmp.Or(common, folder); ; common = filepath.Dir(common) {
			if rel, err := filepath.Rel(common, folder); err != nil || filepath.IsLocal(rel) {
				break
			}
		}
	}
	return cmp.Or(common, dir), nil
}
