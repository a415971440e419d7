package trace

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/schedule"
	"github.com/lingflow/lingflow/internal/testrun"
	"github.com/lingflow/lingflow/internal/userconfig"
)

// Options say what to trace. The zero value is the project around the current folder, as it is on disk.
type Options struct {
	Dir string
	// Commit is traced in place of the files on disk.
	Commit string
	// Tasks are planned ones, which no commit need name yet.
	Tasks []schedule.Task
}

// Build returns the whole matrix. It runs none of the project's code, and writes nothing.
func Build(ctx context.Context, options Options) (*Matrix, error) {
	s, err := open(ctx, options)
	if err != nil {
		return nil, err
	}
	defer s.close()
	b, err := s.build(ctx)
	if err != nil {
		return nil, err
	}
	return &b.Matrix, nil
}

// Find returns one requirement, as [Matrix.Requirement] does.
func Find(ctx context.Context, options Options, id string) (*Requirement, error) {
	matrix, err := Build(ctx, options)
	if err != nil {
		return nil, err
	}
	return matrix.Requirement(id)
}

// source is one version of a project.
type source struct {
	Options
	root     string
	git      *repo.Git // nil outside a repository
	tree     repo.Tree
	evidence evidence
	close    func()

	// These are set by build.
	files      []string
	project    *project.Project
	declared   map[string][]declaration
	codeDigest string
}

func open(ctx context.Context, options Options) (*source, error) {
	checkout, err := repo.Open(cmp.Or(options.Dir, "."))
	if err != nil {
		return nil, err
	}
	state, err := userconfig.StateDir()
	if err != nil {
		return nil, err
	}
	s := &source{Options: options, root: checkout.Root, git: checkout.Git, tree: checkout, close: func() {}}
	identity := checkout.Root
	if s.git != nil {
		if identity, err = s.git.CommonDir(ctx); err != nil {
			return nil, err
		}
	}
	s.evidence = evidence(filepath.Join(state, "trace", digestOf(identity)))
	if options.Commit != "" && s.git != nil {
		commit, err := s.git.Commit(ctx, options.Commit)
		if err != nil {
			return nil, err
		}
		s.tree, s.close = commit, commit.Close
	}
	return s, nil
}

func (s *source) declarations(file string) []declaration {
	if _, known := s.declared[file]; !known {
		s.declared[file] = declarationsOf(s.project.Source(file).IR())
	}
	return s.declared[file]
}

func (s *source) faulty(file string) bool {
	parsed := s.project.Source(file).IR()
	return parsed == nil || len(parsed.Errors) > 0
}

func (s *source) contentOf(file string) string {
	hash := s.project.Source(file).Hash()
	return digestOf(file, string(hash[:]))
}

// allCode returns a digest of every file that can run.
func (s *source) allCode() string {
	if s.codeDigest == "" {
		for _, file := range s.files {
			if layout.IsCode(file) && !layout.IsVendored(file) && !testrun.IsInstalled(file) {
				s.codeDigest = digestOf(s.codeDigest, s.contentOf(file))
			}
		}
	}
	return s.codeDigest
}

// useTree says where files are read from, and forgets what was read before.
func (s *source) useTree(tree repo.Tree) {
	s.project, s.declared, s.codeDigest = project.New(tree), map[string][]declaration{}, ""
}
