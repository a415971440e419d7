package gate

import (
	"context"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/repo"
)

// CheckSince is [Check] against options.Base, a snapshot of the working tree. Git
// calls each of its untracked files changed, so those are compared by content. What
// is not the change's own is left out of it.
func CheckSince(ctx context.Context, options Options, notOwn func(repo.FileChange) bool) (*Verdict, error) {
	subject, err := Open(ctx, options)
	if err != nil {
		return nil, err
	}
	defer subject.Close()
	base := subject.commits[0]
	change := lists.Filter(subject.Change, func(file repo.FileChange) bool {
		return !notOwn(file) && (file.Old != file.New || !repo.SameContent(base, subject.Checkout, file.New))
	})
	subject.setBase(base, change)
	if len(change) == 0 {
		verdict := newVerdict(subject, nil)
		verdict.Decision = Approve
		return verdict, nil
	}
	return subject.Judge(ctx)
}

// Warm fills the cache that [CheckSince] reads with the same options, and gives no verdict.
func Warm(ctx context.Context, options Options) error {
	s, err := Open(ctx, options)
	if err != nil {
		return err
	}
	defer s.Close()
	checks, err := s.chosenChecks()
	if err != nil {
		return err
	}
	a, err := s.newAnalysis(ctx)
	if err != nil {
		return err
	}
	return s.judgeWithCache(ctx, partsOf(checks), a)
}
