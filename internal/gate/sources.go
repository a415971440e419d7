package gate

import (
	"context"

	"github.com/lingflow/lingflow/internal/project"
)

// Sources returns the files that checks see: those in scope, and those from which data could flow into it.
func (s *Subject) Sources(ctx context.Context) ([]*project.Source, error) {
	return s.selectFiles(ctx, newVerdict(s, nil))
}
