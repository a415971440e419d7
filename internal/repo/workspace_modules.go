package repo

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// submodule is one of a workspace's, at the commit that its tree names.
type submodule struct {
	path, commit string
	// workspace is nil if the user's checkout lacks that commit. The folder is then empty.
	workspace *Workspace
}

// fillSubmodules gives each submodule its files, from the repository that the user's checkout has for it.
func (w *Workspace) fillSubmodules(ctx context.Context) error {
	w.submodules = nil
	if _, err := os.Lstat(filepath.Join(w.Root, ".gitmodules")); err != nil {
		return nil //nolint:nilerr // most projects have none, and are spared a look at the index
	}
	_, modules, err := w.tracked(ctx)
	if err != nil {
		return err
	}
	for _, module := range modules {
		if module.workspace, err = w.fillSubmodule(ctx, module); err != nil {
			return fmt.Errorf("the submodule %s: %w", module.path, err)
		}
		w.submodules = append(w.submodules, module)
	}
	return nil
}

func (w *Workspace) fillSubmodule(ctx context.Context, module submodule) (*Workspace, error) {
	source := filepath.Join(w.source, module.path)
	git := NewGit(filepath.Join(source, ".git"), source)
	if _, err := git.Resolve(ctx, module.commit); err != nil {
		return nil, ctx.Err()
	}
	inner, err := git.Workspace(filepath.Join(w.Root, module.path), fmt.Sprintf("%s-%.8x", w.index, sha256.Sum256([]byte(module.path))))
	if err == nil {
		err = inner.Reset(ctx, module.commit)
	}
	if err != nil {
		return nil, err
	}
	return inner, inner.FillLarge(ctx)
}

// EmptySubmodules returns the submodules whose commit the user's checkout lacks.
func (w *Workspace) EmptySubmodules() []string {
	var empty []string
	for _, module := range w.submodules {
		if module.workspace == nil {
			empty = append(empty, module.path)
		} else {
			empty = append(empty, below(module.path, module.workspace.EmptySubmodules())...)
		}
	}
	return empty
}

// EditedInSubmodules returns the files of submodules that were changed since the last reset. No snapshot holds such a change.
func (w *Workspace) EditedInSubmodules(ctx context.Context) ([]string, error) {
	var all []string
	for _, module := range w.submodules {
		if module.workspace == nil {
			continue
		}
		if _, err := os.Stat(module.workspace.Root); err != nil {
			all = append(all, module.path)
			continue
		}
		edited, err := module.workspace.edited(ctx)
		if err != nil {
			return nil, err
		}
		deeper, err := module.workspace.EditedInSubmodules(ctx)
		if err != nil {
			return nil, err
		}
		all = append(all, below(module.path, slices.Concat(edited, deeper))...)
	}
	return all, nil
}

func below(folder string, paths []string) []string {
	for index, name := range paths {
		paths[index] = path.Join(folder, name)
	}
	return paths
}
