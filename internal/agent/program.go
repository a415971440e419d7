package agent

import (
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"time"

	"github.com/lingflow/lingflow/internal/sandbox"
)

// Command returns the sandboxed command with which a program plays the request's role.
func (r Request) Command(timeout time.Duration, args ...string) sandbox.Command {
	command := sandbox.Command{
		Args: args, Dir: r.Workspace, Profile: sandbox.Agent, Project: r.Checkout, Options: r.Sandbox,
		Limits: sandbox.Limits{Time: timeout, Output: 64 << 20},
		Env:    []string{"LINGFLOW_ROLE=" + r.Role, "LINGFLOW_STEP=" + r.Step, "LINGFLOW_ATTEMPT=" + strconv.Itoa(max(r.Attempt, 1))},
	}
	if r.Checkout != "" {
		command.Readable = []string{r.Checkout}
	}
	switch {
	case r.Workspace == "":
	case r.CanWrite == nil:
		command.Readable = append(command.Readable, r.Workspace)
	default:
		command.Writable = []string{r.Workspace}
		command.Protected = []string{filepath.Join(r.Workspace, ".git"), filepath.Join(r.Workspace, ".lingflow")}
	}
	if r.GitDir != "" {
		command.Writable = append(command.Writable, r.GitDir)
	}
	return command
}

// RunProgram runs an agent's command, and sorts the ways in which it can fail, but for its exit status.
func RunProgram(ctx context.Context, command sandbox.Command) (sandbox.Result, error) {
	result, err := sandbox.Run(ctx, command)
	switch {
	case err != nil && ctx.Err() != nil:
		return result, context.Cause(ctx)
	case err != nil:
		return result, fmt.Errorf("%w: %w", ErrSetup, err)
	case result.Exceeded == sandbox.TimeLimit:
		return result, fmt.Errorf("%w: it timed out after %s, and was stopped (agents.timeout sets the limit)", ErrHung, command.Limits.Time)
	case result.Exceeded != "":
		return result, fmt.Errorf("%w: it went over the sandbox's limit on %s", ErrFailed, result.Exceeded)
	}
	return result, nil
}
