package gate

import (
	"context"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/check/cleanup"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/repo"
)

// Clean returns the cleanup check's safe edits, in the subject's paths. With a base
// they are limited to the lines that the change adds. Nothing is written.
func (s *Subject) Clean(ctx context.Context) (*cleanup.Plan, error) {
	a, err := s.newAnalysis(ctx)
	if err != nil {
		return nil, err
	}
	index := indexSuppressions(suppressionsInAll(a.pass.Files))
	plan, err := cleanup.NewPlan(ctx, a.pass, cleanup.Scope{
		Owns:       s.lineOwner(),
		Unreleased: s.Before != nil,
		Suppressed: func(f finding.Finding) bool { return index.find(f) != nil },
	})
	if err != nil {
		return nil, err
	}
	annotator := newAnnotator(s, rulesOf([]check.Check{cleanup.Check}), nil)
	annotate := func(f *finding.Finding) {
		f.Check = cleanup.Check.Name
		annotator.annotate(f)
	}
	for at := range plan.Removed {
		annotate(&plan.Removed[at])
	}
	for at := range plan.Left {
		annotate(&plan.Left[at].Finding)
	}
	return plan, nil
}

// lineOwner returns whether a range of lines is ours to edit. A line of closing brackets or
// of nothing is nobody's, since a diff may match it with any other.
func (s *Subject) lineOwner() func(path string, first, last int) bool {
	added := map[string][]int{}
	return func(path string, first, last int) bool {
		source := s.Project.Source(path)
		if !s.touches(path) || s.generated(source) {
			return false
		}
		if s.Before == nil || s.oldPath(path) == "" {
			return true
		}
		if _, known := added[path]; !known {
			added[path] = repo.AddedLines(s.Before.Source(s.oldPath(path)).Text().Source, source.Text().Source)
		}
		for line := first; line <= last; line++ {
			if _, own := slices.BinarySearch(added[path], line); !own && !isFiller(source.Text().Line(line)) {
				return false
			}
		}
		return true
	}
}

func isFiller(line string) bool { return strings.Trim(line, " \t)]};") == "" }
