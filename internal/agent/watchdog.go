package agent

import (
	"context"
	"sync/atomic"
	"time"
)

// Watchdog cancels a context after a silence that is too long. It is safe for concurrent use.
type Watchdog struct {
	timer  *time.Timer
	limit  time.Duration
	paused atomic.Bool
}

// Watch returns a context that ends with cause after a silence of limit. The caller must call stop.
func Watch(ctx context.Context, limit time.Duration, cause error) (_ context.Context, _ *Watchdog, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	w := &Watchdog{limit: limit}
	w.timer = time.AfterFunc(limit, func() {
		if !w.paused.Load() {
			cancel(cause)
		}
	})
	return ctx, w, func() {
		w.timer.Stop()
		cancel(nil)
	}
}

// Feed starts the silence anew.
func (w *Watchdog) Feed() { w.timer.Reset(w.limit) }

// Pause lets any silence pass until resume is called, even if the watchdog is fed meanwhile.
func (w *Watchdog) Pause() (resume func()) {
	w.paused.Store(true)
	return func() {
		w.Feed()
		w.paused.Store(false)
	}
}
