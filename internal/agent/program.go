package agent

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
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
		// Named, these stay read-only in a temp folder too. A linked worktree brings its main checkout.
		command.Readable = slices.Compact([]string{r.Checkout, strings.TrimSuffix(cmp.Or(r.CheckoutGitDir, r.Checkout), "/.git")})
		command.Throwaway = r.installed()
	}
	if r.Workspace != "" {
		command.Protected = []string{filepath.Join(r.Workspace, ".git"), filepath.Join(r.Workspace, ".lingflow")}
		if r.CanWrite == nil {
			command.Readable = append(command.Readable, r.Workspace)
		} else {
			command.Writable = []string{r.Workspace}
		}
	}
	if r.GitDir != "" {
		command.Writable = append(command.Writable, r.GitDir)
	}
	return command
}

// installed returns the checkout's dependencies, among which tools keep their caches.
func (r Request) installed() []string {
	var folders []string
	for _, name := range []string{"node_modules", ".venv", "venv"} {
		dir := filepath.Join(r.Checkout, name)
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			folders = append(folders, dir)
		}
	}
	return folders
}

// RunProgram runs the request's command, and sorts the ways in which it can fail, but for its exit status.
func (r Request) RunProgram(ctx context.Context, command sandbox.Command) (sandbox.Result, error) {
	result, err := sandbox.Run(ctx, command)
	switch {
	case err != nil && ctx.Err() != nil:
		return result, context.Cause(ctx)
	case err != nil:
		return result, fmt.Errorf("%w: %w", ErrSetup, err)
	case len(result.Conduct.Actions) > 0:
		return result, fmt.Errorf("%w: it tried to %s, which only a person may do", ErrFailed, strings.Join(result.Conduct.Actions, " and to "))
	case len(result.Conduct.Violations) > 0:
		return result, fmt.Errorf("%w: it tried to write %s. That was refused, and its work is thrown away. "+
			"A role writes only in its workspace, and new files in $TMPDIR", ErrFailed, r.describe(result.Conduct.Violations))
	case result.Exceeded == sandbox.TimeLimit:
		return result, fmt.Errorf("%w: it timed out after %s, and was stopped (agents.timeout sets the limit)", ErrHung, command.Limits.Time)
	case result.Exceeded != "":
		return result, fmt.Errorf("%w: it went over the sandbox's limit on %s", ErrFailed, result.Exceeded)
	}
	return result, nil
}

// NotesOn returns what a person should know of any program's run, whatever it answered.
func NotesOn(result sandbox.Result) []string {
	if result.Conduct.Unwatched == "" {
		return nil
	}
	return []string{"an agent's write outside its workspace is refused here, but not noticed: " + result.Conduct.Unwatched}
}

// describe lists paths, each with what it belongs to.
func (r Request) describe(paths []string) string {
	described := make([]string, len(paths))
	for index, path := range paths {
		described[index] = fmt.Sprintf("%s (%s)", path, r.placeOf(path))
	}
	return strings.Join(described, ", ")
}

func (r Request) placeOf(path string) string {
	for _, place := range []struct{ dir, name string }{
		{r.Workspace + "/.lingflow", "lingflow's policy"},
		{r.Checkout + "/.lingflow", "lingflow's policy"},
		{r.Workspace, "read-only to this role"},
		{r.CheckoutGitDir, "the user's git directory"},
		{r.Checkout, "the user's checkout"},
	} {
		if rel, err := filepath.Rel(place.dir, path); err == nil && filepath.IsLocal(rel) {
			return place.name
		}
	}
	return "outside its workspace"
}
