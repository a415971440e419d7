package gate

import (
	"context"
	"maps"
	"slices"

	"github.com/lingflow/lingflow/internal/cache"
	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/check/syntax"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/repo"
)

// ScreenEdit is [CheckEdit] for a hook, which needs only the findings that matter
// to it, and needs them on every edit. The trees of what the files refer to are
// cached, and a check that finds nothing which matters is left out of the verdict,
// which spares running it on the files as they were.
func ScreenEdit(ctx context.Context, checkout *repo.Checkout, options Options, matters func(finding.Finding) bool) (*Verdict, error) {
	own, all := cache.Open("edits", append(slices.Sorted(maps.Keys(options.Overlay)), checkout.Root)...).Pack(), treesOf(checkout)
	defer own.Close()
	defer all.Close()
	s, err := openEdit(checkout, options, own, all)
	if err != nil {
		return nil, err
	}
	defer s.Project.KeepTrees(own, len(options.Overlay))
	needed, err := s.checksThatFind(ctx, matters)
	if err != nil {
		return nil, err
	}
	s.Options.Only = append([]string{syntax.Check.Name}, needed...)
	return s.Judge(ctx)
}

// checksThatFind names the checks that compare versions, and those with a finding that matters, old or new.
func (s *Subject) checksThatFind(ctx context.Context, matters func(finding.Finding) bool) ([]string, error) {
	checks, err := s.chosenChecks()
	if err != nil {
		return nil, err
	}
	now, err := s.newAnalysis(ctx)
	if err != nil {
		return nil, err
	}
	parts := partsOf(checks)
	if err := s.judgeProject(ctx, parts, now); err != nil {
		return nil, err
	}
	found := lists.Filter(now.findings(parts), matters)
	return namesOf(lists.Filter(checks, func(c check.Check) bool {
		return c.Change != nil || slices.ContainsFunc(found, func(f finding.Finding) bool { return f.Check == c.Name })
	})), nil
}
