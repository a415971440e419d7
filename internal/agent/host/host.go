// Package host holds what the backends for agent hosts, Claude Code and Codex, share.
package host

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/sandbox"
	"github.com/lingflow/lingflow/internal/userconfig"
)

// Host is an installed agent host.
type Host struct {
	// Program is a full path. Without a Model, the host uses the user's own.
	Program, Model string
	Settings       agent.Settings
}

// Find looks for a host's program on PATH.
func Find(name, npmPackage, model string, settings agent.Settings) (Host, error) {
	program, err := sandbox.LookPath(name)
	if err != nil {
		return Host{}, fmt.Errorf("%s is not on PATH; install it with: npm install -g %s", name, npmPackage)
	}
	return Host{program, model, settings.WithDefaults()}, nil
}

// Stream follows what a host prints.
type Stream interface {
	// Hear takes one line. Its error stops the host.
	Hear(line []byte) error
	// Conclude is told how the program ended.
	Conclude(ended sandbox.Result, err error) (agent.Answer, error)
}

// Play has the host answer a request, in a session that prepare furnishes.
func (h Host) Play(ctx context.Context, request agent.Request, prepare func(*Session) (sandbox.Command, Stream, error)) (agent.Answer, error) {
	s := begin(ctx, request, h.Settings)
	defer s.close()
	if err := errors.Join(s.makeDir(), s.serve()); err != nil {
		return agent.Answer{}, fmt.Errorf("%w: %w", agent.ErrSetup, err)
	}
	command, stream, err := prepare(s)
	if err != nil {
		return agent.Answer{}, fmt.Errorf("%w: %w", agent.ErrSetup, err)
	}
	ended, err := s.run(command, stream.Hear)
	answer, err := stream.Conclude(ended, err)
	answer.Notes = append(answer.Notes, agent.NotesOn(ended)...)
	return answer, err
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

// Session is one run of a host.
type Session struct {
	Request agent.Request
	// Dir stands in for the host's own folder, so that a role cannot leave settings
	// or hooks behind that would later run outside the sandbox.
	Dir string
	// URL and Token lead back to lingflow: "/mcp" has the tool that runs the tests, and "/write" judges a write.
	URL, Token string

	settings agent.Settings
	ctx      context.Context
	stop     func()
	watchdog agent.Watchdog
	testing  sync.Mutex
	closers  []func()
}

func begin(ctx context.Context, request agent.Request, settings agent.Settings) *Session {
	s := &Session{Request: request, settings: settings}
	if progress := request.Progress; progress != nil {
		var mutex sync.Mutex // the host's output and its calls to us arrive side by side
		s.Request.Progress = func(event agent.Event) {
			mutex.Lock()
			defer mutex.Unlock()
			progress(event)
		}
	}
	s.ctx, s.watchdog, s.stop = agent.Watch(ctx, settings.IdleTimeout,
		fmt.Errorf("%w: it was silent for %s, and was stopped (agents.idle_timeout sets the limit)", agent.ErrHung, settings.IdleTimeout))
	return s
}

// makeDir uses lingflow's cache, where no other agent can read.
func (s *Session) makeDir() error {
	cache, err := userconfig.CacheDir()
	if err != nil {
		return err
	}
	parent := filepath.Join(cache, "hosts")
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return err
	}
	room, err := os.MkdirTemp(parent, "")
	if err != nil {
		return err
	}
	s.closers = append(s.closers, func() { _ = os.RemoveAll(room) }) // what stays is only cache
	s.Dir = filepath.Join(room, "host")
	return os.Mkdir(s.Dir, 0o700)
}

func (s *Session) close() {
	s.stop() // first, so that a test run ends and is not waited for
	for _, closer := range slices.Backward(s.closers) {
		closer()
	}
}

// Command returns the host's sandboxed command.
func (s *Session) Command(args []string) sandbox.Command {
	command := s.Request.Command(s.settings.Timeout, args...)
	command.Writable = append(command.Writable, filepath.Dir(s.Dir)) // Claude Code puts a lock beside its folder
	return command
}

// run runs the host, and hands each line that it prints to hear, whose error stops it.
func (s *Session) run(command sandbox.Command, hear func(line []byte) error) (sandbox.Result, error) {
	ctx, stop := context.WithCancelCause(s.ctx)
	defer stop(nil)
	command.Stdout = &lines{each: func(line []byte) {
		s.watchdog.Feed()
		if err := hear(line); err != nil {
			stop(err)
		}
	}}
	return s.Request.RunProgram(ctx, command)
}

type lines struct {
	pending []byte
	each    func([]byte)
}

func (l *lines) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		if l.pending = append(l.pending, piece...); piece[len(piece)-1] == '\n' {
			l.each(l.pending)
			l.pending = nil
		}
	}
	return len(data), nil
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
