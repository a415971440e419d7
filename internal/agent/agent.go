// Package agent asks a role something, whichever model or program plays it.
//
// Callers give [Ask] a [Request] and a [Backend], usually the [Roster] that the user chose.
// Read agent.go for those types, ask.go and answer.go for how an answer is checked,
// errors.go for how a failure is sorted, and roster.go and settings.go for the user's choices.
//
// Each backend is a sub-package, and package backends knows them all. command runs any
// program; claude and codex run a host, through package host; anthropic and openai call
// an API, through packages loop and toolbox. Programs run in the sandbox (program.go).
package agent

import (
	"context"
	"encoding/json"

	"github.com/lingflow/lingflow/internal/sandbox"
)

// Backend is a model or a program that can play a role. It must be safe for concurrent use.
type Backend interface {
	// Ask makes one attempt, and leaves checking the answer to [Ask]. The answer
	// holds what was spent even if there is an error.
	Ask(ctx context.Context, request Request) (Answer, error)
}

// Unpriced is a [Backend] that may spend money which it cannot count.
type Unpriced interface {
	// Unpriced returns nil if the price of its tokens is known, or else what to do about that.
	Unpriced() error
}

// Func makes a function a [Backend].
type Func func(ctx context.Context, request Request) (Answer, error)

// Ask implements [Backend].
func (f Func) Ask(ctx context.Context, request Request) (Answer, error) { return f(ctx, request) }

// Request is one job or question for a role.
type Request struct {
	Role, Step string
	Attempt    int // from 1

	// Workspace is the absolute path of the folder that the role works in. Without
	// one the request is a plain question, and the role has no tools.
	Workspace string
	// GitDir, if set, is a git directory for the workspace that is the role's own to write.
	GitDir string
	// Checkout is the user's own checkout, if there is one. It names the agent's cache, and is never written.
	Checkout string
	// CheckoutGitDir is that checkout's git directory, which may lie elsewhere.
	CheckoutGitDir string
	// CanWrite says why the role may not write a path, which is relative to the
	// workspace and has forward slashes; nil allows it. Backends that can will refuse
	// such a write as it happens. The caller must still check the step's diff.
	// Without CanWrite the role writes nothing.
	CanWrite func(path string) error

	// System should be the same for every request to a role, so that providers can cache it.
	System, Prompt string

	// Schema, if set, is the JSON Schema of an object that the answer must be.
	Schema json.RawMessage
	// Validate, if set, checks an answer that fits Schema further. The role is asked again with its error.
	Validate func(answer json.RawMessage) error

	// RunTests, if set, becomes a tool. It returns a report for the model to read.
	RunTests func(ctx context.Context) (string, error)
	// Budget is what is left to spend.
	Budget Budget
	// Progress, if set, hears what the role is doing, one event at a time.
	Progress func(Event)
	// Sandbox holds the user's flags.
	Sandbox sandbox.Options
}

// Answer is what a role said, and what that cost.
type Answer struct {
	Text string
	// JSON is the answer to a request with a schema, and fits it.
	JSON  json.RawMessage
	Usage Usage
	// Model is the model that answered, if that is known.
	Model string
	// Notes are for the user, about how the role behaved.
	Notes []string
}

// Event is a sign of progress. Its text comes from a model: print it as untrusted.
type Event struct {
	Kind EventKind
	Text string
}

// EventKind sorts events.
type EventKind string

// The kinds of event.
const (
	Said    EventKind = "said"    // the role wrote to its reader
	Acted   EventKind = "acted"   // the role used a tool
	Waiting EventKind = "waiting" // the provider failed, and will be tried again
	Notice  EventKind = "notice"  // lingflow stepped in, as by asking again
)

// Report passes an event to whoever listens.
func (r Request) Report(kind EventKind, text string) {
	if r.Progress != nil && text != "" {
		r.Progress(Event{kind, text})
	}
}
