package agent

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/lingflow/lingflow/internal/strs"
)

// Every error from [Ask] wraps one of these, unless it is the context's own.
var (
	// ErrFailed is the role's own failure: a crash, a refusal, an answer that never fit. It uses up an attempt.
	ErrFailed = errors.New("the agent failed")
	// ErrHung says that the role ran out of time and was stopped. It uses up an attempt.
	ErrHung = errors.New("the agent hung")
	// ErrOutage says that the provider stayed unreachable or overloaded. It uses up no attempt.
	ErrOutage = errors.New("the model's provider is unavailable")
	// ErrBudget says that the request's budget is spent. It uses up no attempt.
	ErrBudget = errors.New("the budget is spent")
	// ErrSetup is for the user to mend: a missing program, login, model or sandbox. It uses up no attempt.
	ErrSetup = errors.New("the agent is not set up")
)

// UsesAttempt reports whether an error from [Ask] is the role's own doing.
func UsesAttempt(err error) bool { return errors.Is(err, ErrFailed) || errors.Is(err, ErrHung) }

func isClassified(err error) bool {
	return UsesAttempt(err) || errors.Is(err, ErrOutage) || errors.Is(err, ErrBudget) || errors.Is(err, ErrSetup)
}

// ProviderError sorts a provider's refusal by its HTTP status, which is 0 for a lost connection.
func ProviderError(status int, message string) error {
	kind := ErrSetup
	switch {
	case ContextIsFull(message):
		kind = ErrFailed
	case strs.Contains(strings.ToLower(message), "insufficient_quota", "credit balance"):
	case status == 0, status == http.StatusRequestTimeout, status == http.StatusConflict, status == http.StatusTooManyRequests, status >= 500:
		kind = ErrOutage
	}
	return fmt.Errorf("%w: %s", kind, Shorten(message, 1000))
}

// ContextIsFull reports whether a provider's message says that the conversation is too long for the model.
func ContextIsFull(message string) bool {
	return strs.Contains(strings.ToLower(message), "prompt is too long", "context length", "context_length", "context window", "context size", "request_too_large")
}
