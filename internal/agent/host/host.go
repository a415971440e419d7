// Package host runs an agent host, such as Claude Code or Codex, as a backend.
//
// A [Kind] holds all that is particular to one. For each request, host.go opens a
// [Session] (session.go) with a settings folder of its own. bridge.go lets the host call
// back to run the tests or ask about a write, and login.go lends it the user's login.
package host

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/sandbox"
)

// Kind is what sets one agent host apart from another.
type Kind struct {
	// Name is its program, and Package the npm package that installs it.
	Name, Package string
	// Prepare writes the host's settings in a session's folder, and says how to start it and read its output.
	Prepare func(*Session) (sandbox.Command, Stream, error)
}

// Host is an installed agent host, and an [agent.Backend].
type Host struct {
	Kind
	// Program is a full path. Without a Model, the host uses the user's own.
	Program, Model string
	Settings       agent.Settings
}

// Find looks for the host's program on PATH.
func (k Kind) Find(model string, settings agent.Settings) (Host, error) {
	program, err := sandbox.LookPath(k.Name)
	if err != nil {
		return Host{}, fmt.Errorf("%s is not on PATH; install it with: npm install -g %s", k.Name, k.Package)
	}
	return Host{k, program, model, settings.WithDefaults()}, nil
}

// Stream reads what a host prints.
type Stream interface {
	// Line takes one line. Its error stops the host.
	Line(line []byte) error
	// Answer returns what the lines came to, given how the program ended.
	Answer(ended sandbox.Result, err error) (agent.Answer, error)
}

// Ask implements [agent.Backend].
func (h Host) Ask(ctx context.Context, request agent.Request) (agent.Answer, error) {
	s := h.newSession(ctx, request)
	defer s.close()
	if err := errors.Join(s.makeDir(), s.serve()); err != nil {
		return agent.Answer{}, fmt.Errorf("%w: %w", agent.ErrSetup, err)
	}
	command, stream, err := h.Prepare(s)
	if err != nil {
		return agent.Answer{}, fmt.Errorf("%w: %w", agent.ErrSetup, err)
	}
	ended, err := s.run(command, stream)
	answer, err := stream.Answer(ended, err)
	answer.Notes = append(answer.Notes, agent.NotesOn(ended)...)
	return answer, err
}

// NoResult is the error for a host that ended without saying how the work went.
func NoResult(name string, result sandbox.Result, started bool) error {
	kind := agent.ErrSetup
	if started {
		kind = agent.ErrFailed
	}
	return fmt.Errorf("%w: %s ended with exit status %d and no result: %s",
		kind, name, result.ExitCode, agent.Shorten(string(bytes.TrimSpace(result.Stderr)), 2000))
}

// Keep returns the named keys of a user's settings, and no others.
func Keep(settings map[string]any, keys string) map[string]any {
	kept := map[string]any{}
	for key := range strings.FieldsSeq(keys) {
		if value, ok := settings[key]; ok {
			kept[key] = value
		}
	}
	return kept
}
