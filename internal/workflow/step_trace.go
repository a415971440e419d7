package workflow

import (
	"context"
	"time"

	"github.com/lingflow/lingflow/internal/trace"
)

// traceTime bounds what a run spends on a record that decides nothing.
const traceTime = 3 * time.Minute

// recordTrace measures the code that each of the spec's criteria runs, and again
// that of any other whose proof the change has lapsed. It returns a note if it could not.
func (s *Step) recordTrace(ctx context.Context) []string {
	if s.Run.Spec == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, traceTime)
	defer cancel()
	err := trace.Measure(ctx, trace.Options{Dir: s.session.checkout, Commit: s.Run.Head()}, trace.Trial{
		Sandbox:  s.Run.Sandbox,
		Progress: func(criterion string, _, _ int) { s.Say("tracing " + criterion) },
		Wanted: func(r *trace.Requirement, c *trace.Criterion) bool {
			return c.State == trace.Lapsed || (r.Spec == s.Run.Spec.Path && c.State != trace.Passing)
		},
	})
	if err != nil {
		return []string{"the trace is incomplete (" + err.Error() + "); after merging, run: lingflow trace --tests"}
	}
	return nil
}
