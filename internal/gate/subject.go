package gate

import (
	"context"
	"fmt"
	"slices"

	"github.com/lingflow/lingflow/internal/cache"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
)

// Subject is an opened project, ready to be judged. Close it when done.
type Subject struct {
	Options  Options
	Checkout *repo.Checkout
	Project  *project.Project
	Policy   *policy.Policy
	// Paths are Options.Paths within the project. None means all of it.
	Paths []string

	// Before is the project at the base, or nil without one.
	Before *project.Project
	// BaseID is the base's commit or tree.
	BaseID string
	Change repo.Change

	changed map[string]repo.FileChange // by FileChange.Path
	commits []*repo.Commit
	// memory and trees are nil without a cache.
	memory *project.Memory
	trees  *cache.Pack
}

// Open finds the project, its change and its policy.
func Open(ctx context.Context, options Options) (*Subject, error) {
	s := &Subject{Options: options}
	if err := s.locate(ctx); err != nil {
		return nil, err
	}
	if err := s.openTrees(ctx); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close stores what was learnt of the files, and ends the processes that read commits.
func (s *Subject) Close() {
	if s.memory != nil {
		s.keep()
	}
	for _, commit := range s.commits {
		commit.Close()
	}
}

// InScope reports whether a file lies within the paths that were asked for.
func (s *Subject) InScope(file string) bool {
	return len(s.Paths) == 0 || within(s.Paths, file)
}

func within(paths []string, file string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return layout.Within(path, file) })
}

func (s *Subject) openTrees(ctx context.Context) error {
	options, git := s.Options, s.Checkout.Git
	if options.Base == "" && !options.Staged {
		s.setTree(s.Checkout)
		if err := s.loadPolicy(s.Project); err != nil {
			return err
		}
		return s.includeNamedFiles()
	}
	if git == nil {
		return fmt.Errorf("%s is not in a git repository, so it has no change to judge; leave out --base and --staged", s.Checkout.Root)
	}
	base, err := s.openBase(ctx)
	if err != nil {
		return err
	}
	tree, change, err := s.openChange(ctx, base)
	if err != nil {
		return err
	}
	s.setTree(tree)
	s.setBase(base, change.With(base, options.Overlay))
	return s.loadPolicy(base) // so that a change cannot loosen its own gate
}

func (s *Subject) setTree(tree repo.Tree) {
	if len(s.Options.Overlay) > 0 {
		tree = repo.Overlay(tree, s.Options.Overlay)
	}
	if s.Project = project.New(tree); !s.Options.NoCache {
		s.memory = s.Project.Remember(cache.Open("files", s.Checkout.Root))
		s.trees = treesOf(s.Checkout)
		s.Project.Recall(s.trees)
	}
}

func treesOf(checkout *repo.Checkout) *cache.Pack { return cache.Open("trees", checkout.Root).Pack() }

func (s *Subject) keep() {
	defer s.trees.Close()
	if paths, err := s.Project.List(); err == nil {
		// Rewriting the pack costs about as much as parsing one file in a hundred.
		s.Project.KeepTrees(s.trees, len(paths)/100, paths...)
		s.memory.Keep()
	}
}

// includeNamedFiles judges a file that was asked for by name even if it is ignored.
// A folder with nothing to judge is an error, or it would pass unread.
func (s *Subject) includeNamedFiles() error {
	err := s.Checkout.Include(lists.Filter(s.Paths, func(path string) bool {
		info, err := s.Checkout.Stat(path)
		return err == nil && !info.IsDir()
	})...)
	if err != nil {
		return err
	}
	for _, path := range s.Paths {
		if files, folders := s.Checkout.Dir(path); len(files)+len(folders) == 0 && !s.Checkout.Has(path) {
			return fmt.Errorf("%s is empty or ignored, so nothing in it would be checked; name its files, or run lingflow inside it", path)
		}
	}
	return nil
}

func (s *Subject) openBase(ctx context.Context) (base *repo.Commit, err error) {
	switch {
	case s.Options.ExactBase:
		s.BaseID = s.Options.Base
	case s.Options.Base == "":
		s.BaseID, err = s.Checkout.Git.StagedBase(ctx)
	default:
		s.BaseID, err = s.Checkout.Git.MergeBase(ctx, s.Options.Base)
	}
	if err != nil {
		return nil, err
	}
	if base, err = s.Checkout.Git.Commit(ctx, s.BaseID); err == nil {
		s.commits = append(s.commits, base)
	}
	return base, err
}

func (s *Subject) openChange(ctx context.Context, base *repo.Commit) (repo.Tree, repo.Change, error) {
	if !s.Options.Staged {
		if err := s.includeNamedFiles(); err != nil {
			return nil, nil, err
		}
		change, err := s.Checkout.ChangeSince(ctx, base)
		return s.Checkout, change, err
	}
	staged, change, err := s.Checkout.Git.Staged(ctx, base)
	if err != nil {
		return nil, nil, err
	}
	s.commits = append(s.commits, staged)
	return staged, change, nil
}

func (s *Subject) setBase(base repo.Tree, change repo.Change) {
	s.Before, s.Change = s.Project.Before(base, change), change
	s.changed = make(map[string]repo.FileChange, len(change))
	for _, file := range change {
		s.changed[file.Path()] = file
	}
}

func (s *Subject) loadPolicy(tree repo.Tree) (err error) {
	switch {
	case s.Options.Policy != nil:
		s.Policy = s.Options.Policy
	case s.Options.ConfigDir != "":
		s.Policy, err = policy.LoadDir(s.Options.ConfigDir)
	default:
		if s.Policy, err = policy.Load(tree); err != nil && s.BaseID != "" {
			err = fmt.Errorf("%w\nThat is the policy at the base, %.12s. To judge a change that mends it, add --config .lingflow", err, s.BaseID)
		}
	}
	return err
}

// oldPath returns where a file was at the base, or "" if it is new.
func (s *Subject) oldPath(path string) string {
	if file, changed := s.changed[path]; changed {
		return file.Old
	}
	return path
}

// touches reports whether the verdict answers for a file's content: any file in
// scope, or with a base any that changed.
func (s *Subject) touches(path string) bool {
	_, changed := s.changed[path]
	return (changed || s.Before == nil) && s.InScope(path)
}
