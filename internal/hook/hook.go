// Package hook answers the hook events of Claude Code and Codex, and those of
// lingflow's Claude Code mod.
//
// Hosts carry on when a hook fails, so each failure is mapped on purpose: an edit
// that could not be judged goes to the person, and anything else goes ahead with a
// warning.
package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"
)

// Each limit is below the timeout that the host is given, so that we answer first.
const (
	editTimeLimit  = 20 * time.Second
	otherTimeLimit = 280 * time.Second
)

// ErrBlocked says that the answer is exit status 2, and its reason is on stderr.
var ErrBlocked = errors.New("blocked")

// Options say how a hook was started.
type Options struct {
	// Plugin is set for the plugin's hooks, which yield to the project's own.
	Plugin bool
	// Background, if set, has another process answer an event, and does not wait.
	Background func(event []byte) error
}

// Run reads one event and answers it. Any error but [ErrBlocked] says that the
// input is no event, or that the answer could not be written.
func Run(ctx context.Context, options Options, stdin io.Reader, stdout, stderr io.Writer) error {
	e, err := readEvent(stdin)
	if err != nil || (options.Plugin && projectHasHooks()) {
		return err
	}
	e.background = options.Background
	a, err := handleInTime(ctx, e)
	if err != nil {
		a = e.failed(err)
	}
	if a.Warning == "" && (e.name == "PostToolUse" || e.name == "Stop") {
		a.Warning = windowWarning(e)
	}
	return a.write(stdout, stderr)
}

func handleInTime(ctx context.Context, e *event) (answer, error) {
	limit := otherTimeLimit
	switch e.name {
	case preToolUse:
		limit = editTimeLimit
	case warmEvent:
		limit = warmTimeLimit
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	type outcome struct {
		answer answer
		err    error
	}
	done := make(chan outcome, 1)
	go func() {
		var o outcome
		defer func() {
			if cause := recover(); cause != nil {
				o.err = fmt.Errorf("internal error: %v", cause)
			}
			done <- o
		}()
		o.answer, o.err = handle(ctx, e)
	}()
	select {
	case o := <-done:
		return o.answer, o.err
	case <-ctx.Done():
		if errors.Is(ctx.Err(), context.Canceled) {
			return answer{}, errors.New("it was interrupted")
		}
		return answer{}, fmt.Errorf("it took over %s", limit)
	}
}

func handle(ctx context.Context, e *event) (answer, error) {
	switch e.name {
	case preToolUse:
		return beforeTool(ctx, e)
	case "PostToolUse":
		return afterTool(e)
	case "SessionStart":
		return sessionStart(ctx, e)
	case warmEvent:
		return warm(ctx, e)
	case "PreCompact":
		return beforeCompaction(e)
	case "Stop":
		return stop(ctx, e)
	case "TaskCompleted":
		return taskCompleted(ctx, e)
	case "TeammateIdle":
		return teammateIdle(e)
	case "ModOutput":
		return modOutput(e)
	case "ModMeasure":
		return modMeasure(e)
	case "ModCompact":
		return modCompact(ctx, e)
	}
	return answer{}, nil
}

func (e *event) failed(err error) answer {
	switch e.name {
	case preToolUse:
		return e.needsPerson(fmt.Sprintf("lingflow could not check this (%v).", err))
	case "TaskCompleted":
		return answer{veto: fmt.Sprintf("lingflow could not check the work, so the task stays open. Tell the user: %v", err)}
	case "Stop":
		return answer{Warning: fmt.Sprintf("lingflow did NOT check this conversation's changes: %v", err)}
	}
	return answer{Warning: fmt.Sprintf("lingflow's %s hook failed: %v", e.name, err)}
}
