// Package gate judges a tree or a change: it runs the checks, applies the
// policy, and gives a verdict. It uses no model, cachedFile or network.
package gate

import (
	"context"
	"errors"

	"github.com/lingflow/lingflow/internal/cache"
	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
)

// Options say what to judge and how. The zero value judges the project around
// the current folder, by its own policy.
type Options struct {
	// Dir is a folder in the project.
	Dir string
	// Git, if set, names the repository and its work tree in place of Dir, so that
	// no .git in that tree is trusted.
	Git *repo.Git
	// Paths limits the verdict to these files and folders, relative to Dir.
	Paths []string
	// Base judges the change since the merge base of this ref and HEAD.
	Base string
	// ExactBase takes Base, a commit or tree id, as it is instead of a merge base.
	ExactBase bool
	// Staged judges git's index in place of the files on disk. Base defaults to HEAD.
	Staged bool
	// Overlay holds files as they would be after an edit, by their paths in the project.
	Overlay map[string]string

	// Only names the checks to run. The default is all.
	Only []string
	// Extra are a program's own checks. Their findings above low ask for review.
	Extra []check.Check
	// Policy, or else ConfigDir, replaces the project's policy.
	Policy    *policy.Policy
	ConfigDir string
	// Deployment adds the policy's gates for a run's last step.
	Deployment bool
	// Accept holds the ids of reviews that a reviewer has accepted.
	Accept []string

	Tests   TestOptions
	NoCache bool
	// Progress, if set, is told of each stage, from any goroutine. total is 0 if unknown.
	Progress func(stage string, done, total int)
}

// Check judges a project on disk.
func Check(ctx context.Context, options Options) (*Verdict, error) {
	subject, err := Open(ctx, options)
	if err != nil {
		return nil, err
	}
	defer subject.Close()
	return subject.Judge(ctx)
}

// CheckEdit judges what writing options.Overlay would change. It reads only what
// those files refer to, so its time does not depend on the project's size.
func CheckEdit(ctx context.Context, checkout *repo.Checkout, options Options) (*Verdict, error) {
	subject, err := openEdit(checkout, options)
	if err != nil {
		return nil, err
	}
	return subject.Judge(ctx)
}

func openEdit(checkout *repo.Checkout, options Options, trees ...*cache.Pack) (*Subject, error) {
	s := &Subject{Options: options, Checkout: checkout, Project: project.New(repo.Overlay(checkout, options.Overlay))}
	s.Project.Partial = true
	s.Project.Recall(trees...)
	s.setBase(checkout, repo.Change(nil).With(checkout, options.Overlay))
	return s, s.loadPolicy(checkout)
}

// Judge gives the verdict on a subject.
func (s *Subject) Judge(ctx context.Context) (*Verdict, error) {
	checks, err := s.chosenChecks()
	if err != nil {
		return nil, err
	}
	verdict := newVerdict(s, checks)
	files, err := s.selectFiles(ctx, verdict)
	if err != nil {
		return nil, err
	}
	outcome, err := s.analyse(ctx, checks, files, verdict)
	if err != nil {
		return nil, err
	}
	s.applyGates(verdict, checks, outcome)
	if err := s.judgeTests(ctx, verdict); err != nil {
		return nil, err
	}
	return verdict, errors.Join(s.decide(verdict), ctx.Err())
}

func (s *Subject) progress(stage string, done, total int) {
	if s.Options.Progress != nil {
		s.Options.Progress(stage, done, total)
	}
}
