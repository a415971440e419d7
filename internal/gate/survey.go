package gate

import (
	"context"

	"github.com/lingflow/lingflow/internal/check"
)

// Survey runs the File part of a check that is no part of the verdict, on the files that checks
// see, and returns its result for each. Like theirs, a result is cached until a change can reach it.
func (s *Subject) Survey(ctx context.Context, c check.Check) ([]check.Result, error) {
	files, err := s.selectFiles(ctx, newVerdict(s, nil))
	if err != nil {
		return nil, err
	}
	a := &analysis{pass: &check.Pass{Project: s.Project, Policy: s.Policy, Files: files}}
	if err := s.judgeWithCache(ctx, []check.Check{c}, a); err != nil {
		return nil, err
	}
	results := make([]check.Result, len(files))
	for index := range files {
		results[index] = a.byFile[index].results[0]
	}
	return results, nil
}
