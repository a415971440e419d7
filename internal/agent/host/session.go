package host

import (
	"bytes"
	"context"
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

// Session is one run of a host.
type Session struct {
	Host    Host
	Request agent.Request
	// Dir stands in for the host's own folder, so that a role cannot leave settings
	// or hooks behind that would later run outside the sandbox.
	Dir string
	// URL leads back to lingflow: "/mcp" has the tool that runs the tests, and "/write" judges a write.
	URL string

	token    string
	ctx      context.Context
	stop     func()
	watchdog *agent.Watchdog
	testing  sync.Mutex
	closers  []func()
}

func (h Host) newSession(ctx context.Context, request agent.Request) *Session {
	s := &Session{Host: h, Request: request}
	if progress := request.Progress; progress != nil {
		var mutex sync.Mutex // the host's output and its calls to us arrive side by side
		s.Request.Progress = func(event agent.Event) {
			mutex.Lock()
			defer mutex.Unlock()
			progress(event)
		}
	}
	s.ctx, s.watchdog, s.stop = agent.Watch(ctx, h.Settings.IdleTimeout,
		fmt.Errorf("%w: it was silent for %s, and was stopped (agents.idle_timeout sets the limit)", agent.ErrHung, h.Settings.IdleTimeout))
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
	outer, err := os.MkdirTemp(parent, "")
	if err != nil {
		return err
	}
	s.closers = append(s.closers, func() { _ = os.RemoveAll(outer) }) // what stays is only cache
	s.Dir = filepath.Join(outer, "host")
	return os.Mkdir(s.Dir, 0o700)
}

func (s *Session) close() {
	s.stop() // first, so that a test run ends and is not waited for
	for _, closer := range slices.Backward(s.closers) {
		closer()
	}
}

// Path returns where a file lies in [Session.Dir].
func (s *Session) Path(name string) string { return filepath.Join(s.Dir, name) }

// Write puts a file in [Session.Dir], in the form that marshal gives a value.
func (s *Session) Write(name string, value any, marshal func(any) ([]byte, error)) error {
	text, err := marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(s.Path(name), text, 0o600)
}

// Command returns the host's sandboxed command, with a prompt as its input.
func (s *Session) Command(prompt string, args ...string) sandbox.Command {
	command := s.Request.Command(s.Host.Settings.Timeout, append([]string{s.Host.Program}, args...)...)
	command.Stdin = strings.NewReader(prompt)
	command.Writable = append(command.Writable, filepath.Dir(s.Dir)) // Claude Code puts a lock beside its folder
	return command
}

// run runs the host, and hands each line that it prints to stream.
func (s *Session) run(command sandbox.Command, stream Stream) (sandbox.Result, error) {
	ctx, stop := context.WithCancelCause(s.ctx)
	defer stop(nil)
	command.Stdout = &lineWriter{each: func(line []byte) {
		s.watchdog.Feed()
		if err := stream.Line(line); err != nil {
			stop(err)
		}
	}}
	return s.Request.RunProgram(ctx, command)
}

// lineWriter calls each for every whole line that is written to it.
type lineWriter struct {
	pending []byte
	each    func([]byte)
}

func (l *lineWriter) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		if l.pending = append(l.pending, piece...); piece[len(piece)-1] == '\n' {
			l.each(l.pending)
			l.pending = nil
		}
	}
	return len(data), nil
}
