package agent

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// ProviderError sorts a provider's refusal by its HTTP status, which is 0 for a lost connection.
func ProviderError(status int, message string) error {
	kind := ErrSetup
	switch {
	case ContextIsFull(message):
		kind = ErrFailed
	case mentions(message, "insufficient_quota", "credit balance"):
	case status == 0, status == http.StatusRequestTimeout, status == http.StatusConflict, status == http.StatusTooManyRequests, status >= 500:
		kind = ErrOutage
	}
	return fmt.Errorf("%w: %s", kind, Shorten(message, 1000))
}

// ContextIsFull reports whether a provider's message says that the conversation is too long for the model.
func ContextIsFull(message string) bool {
	return mentions(message, "prompt is too long", "context length", "context_length", "context window", "context size", "request_too_large")
}

func mentions(message string, phrases ...string) bool {
	message = strings.ToLower(message)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
}

// Watchdog cancels a context once it has gone unfed for too long.
type Watchdog struct {
	timer *time.Timer
	limit time.Duration
}

// Watch returns a context that ends with cause after a silence of limit. The caller must call stop.
func Watch(ctx context.Context, limit time.Duration, cause error) (_ context.Context, _ Watchdog, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(limit, func() { cancel(cause) })
	return ctx, Watchdog{timer, limit}, func() {
		timer.Stop()
		cancel(nil)
	}
}

// Feed starts the silence anew.
func (w Watchdog) Feed() { w.timer.Reset(w.limit) }

// Pause stops the watch until it is next fed.
func (w Watchdog) Pause() { w.timer.Stop() }
