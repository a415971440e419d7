package workflow

import (
	"context"
	"errors"
	"time"
)

// ResumePatiently is [Engine.Resume], which waits its turn if another process has the run.
func (e *Engine) ResumePatiently(ctx context.Context, id string) (*Run, error) {
	for {
		if run, err := e.Resume(ctx, id); !errors.Is(err, ErrHeld) || ctx.Err() != nil {
			return run, err
		}
		time.Sleep(100 * time.Millisecond)
	}
}
