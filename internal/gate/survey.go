package gate

import (
	"context"

	"github.com/lingflow/lingflow/internal/check"
	"github.com/lingflow/lingflow/internal/lists"
)

// Survey runs the File part of a check that is no part of the verdict, on the files that checks
// see, and returns its result for each. Like theirs, a result is cached until a change can reach it.
func (s *Subject) Survey(ctx context.Context, c check.Check) ([]check.Result, error) {
	a, err := s.newAnalysis(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.judgeWithCache(ctx, []check.Check{c}, a); err != nil {
		return nil, err
	}
	return lists.Map(a.byFile, func(j judgement) check.Result { return j.results[0] }), nil
}
