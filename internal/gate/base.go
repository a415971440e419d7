package gate

import (
	"context"
	"maps"
	"slices"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/parallel"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/resolve"
)

// judgeBase finds out which findings the base had. It judges only the files that
// changed, and those with a finding now that rests on the change.
func (s *Subject) judgeBase(ctx context.Context, checks []check.Check, now *analysis) (*analysis, error) {
	changes, err := s.outdatedByChange(ctx, now)
	if err != nil {
		return nil, err
	}
	before := &analysis{pass: &check.Pass{Project: s.Before, Policy: s.Policy}}
	if before.pass.Shipped, err = s.shippedIn(ctx, s.Before); err != nil {
		return nil, err
	}
	if !slices.Equal(before.pass.Shipped.Paths(), now.pass.Shipped.Paths()) {
		changes = nil // no premise says which files count as tests
	}
	judgements := make(map[string]*judgement, len(now.byFile))
	var tasks []task
	for index, file := range now.pass.Files {
		if _, changed := s.changed[file.Path]; changed {
			continue
		}
		j := &now.byFile[index]
		if stale := j.findingsInDoubt(changes); stale != nil {
			j = &judgement{slices.Clone(j.results), slices.Clone(j.premises)}
			tasks = append(tasks, task{file, j, stale})
		}
		judgements[file.Path] = j
	}
	for _, file := range s.Change {
		if old := s.Before.Source(file.Old); file.Old != "" && !s.foreign(file.Old) && old.Err() == nil && !old.Binary() && !traitsOf(old).minified {
			judgements[file.Old] = &judgement{}
			tasks = append(tasks, task{file: old, into: judgements[file.Old]})
		}
	}
	for _, path := range slices.Sorted(maps.Keys(judgements)) {
		before.pass.Files = append(before.pass.Files, s.Before.Source(path))
	}
	if err := s.judgeFiles(ctx, checks, before.pass, tasks, false); err != nil {
		return nil, err
	}
	for _, file := range before.pass.Files {
		before.byFile = append(before.byFile, *judgements[file.Path])
	}
	return before, s.judgeWhole(ctx, checks, before, func(index int) bool { return len(now.whole[index].Findings) > 0 })
}

// findingsInDoubt says which checks have findings that the base may not have had,
// or returns nil. Without changes to go by, all findings are in doubt.
func (j judgement) findingsInDoubt(changes *outdated) (doubted []bool) {
	for index, result := range j.results {
		if len(result.Findings) > 0 && (changes == nil || changes.anyOf(j.premises[index])) {
			if doubted == nil {
				doubted = make([]bool, len(j.results))
			}
			doubted[index] = true
		}
	}
	return doubted
}

// outdatedByChange returns nil if the analysis does not say what it rests on.
func (s *Subject) outdatedByChange(ctx context.Context, now *analysis) (*outdated, error) {
	if !now.watched {
		return nil, nil
	}
	outlineIn := func(p *project.Project, file string) resolve.Outline {
		if !p.Has(file) || layout.Language(file) == "" {
			return ""
		}
		return resolve.Of(p).Outline(p.Source(file))
	}
	premises, err := parallel.Map(ctx, s.Change.Paths(), func(file string) []resolve.Premise {
		return append(resolve.Outdated(outlineIn(s.Before, file), outlineIn(s.Project, file)), resolve.Content(file))
	})
	if slices.ContainsFunc(s.Change, func(file repo.FileChange) bool { return file.Old != file.New }) {
		before, _ := s.Before.List() // a commit's list cannot fail
		after, _ := s.Project.List() // listed before
		premises = append(premises, resolve.Relisted(before, after))
	}
	return outdate(slices.Concat(premises...)), err
}
