package testrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/sandbox"
)

// process is a program to run in a package's folder.
type process struct {
	args          []string
	env           []string
	dir           string // the package's, if ""
	pytestOptions string
	limit         time.Duration // the package's, if 0
	stdout        io.Writer     // takes standard output, which otherwise joins standard error
}

// exit is how a process ended.
type exit struct {
	status   int
	output   string
	timedOut bool
	took     time.Duration
}

// notFound is the shell's status for a program that is not installed.
const notFound = 127

const tailLines = 25

// tail returns the end of the output, where runners say what went wrong.
func (e exit) tail() string {
	lines := strings.Split(strings.TrimSpace(e.output), "\n")
	return strings.Join(lines[max(0, len(lines)-tailLines):], "\n")
}

// execute runs a process in the sandbox.
func (u *unit) execute(ctx context.Context, p process) (exit, error) {
	var output strings.Builder
	command := u.command(p)
	command.Stdout, command.Stderr = cmp.Or[io.Writer](p.stdout, &output), &output
	result, err := sandbox.Run(ctx, command)
	if errors.Is(err, sandbox.ErrNotFound) {
		err = &EnvironmentError{u.Dir, err.Error(), "install it, or put it on PATH"}
	}
	if result.Exceeded != "" {
		fmt.Fprintf(&output, "\nit went over the sandbox's limit on %s", result.Exceeded)
	}
	return exit{result.ExitCode, withoutColour(output.String()), result.Exceeded == sandbox.TimeLimit, result.Duration}, err
}

func (u *unit) missingProgram(end exit) error {
	return &EnvironmentError{u.Dir, "a program is missing (" + u.clean(end.tail()) + ")", "install it, or put it on PATH"}
}

func (u *unit) command(p process) sandbox.Command {
	s := u.session
	readable := slices.Clone(s.readable)
	if folder := u.virtualEnvironment(); folder != "" {
		readable = append(readable, folder)
	}
	throwaway := slices.Clone(s.throwaway)
	if u.goCache != "" {
		throwaway = append(throwaway, u.goCache)
	}
	return sandbox.Command{
		Args: p.args, Dir: cmp.Or(p.dir, u.dir()), Env: append(u.environment(p.pytestOptions), p.env...),
		Writable: []string{s.Dir, s.scratch}, Readable: readable,
		Protected: []string{filepath.Join(s.Dir, ".git")}, Throwaway: throwaway,
		Project: s.Installed, Options: s.Sandbox,
		Limits: sandbox.Limits{Time: cmp.Or(p.limit, time.Duration(u.config.Timeout))},
	}
}

// environment returns the package's variables. The project's own may refer to the others.
func (u *unit) environment(pytestOptions string) []string {
	s := u.session
	var programs []string
	for _, folder := range layout.Upwards(u.Dir) {
		if isDir(filepath.Join(s.Dir, folder, "node_modules")) {
			programs = append(programs, filepath.Join(s.Dir, folder, "node_modules", ".bin"))
		}
	}
	env := map[string]string{"CI": "true", "NO_COLOR": "1", "PYTHONDONTWRITEBYTECODE": "1",
		"LINGFLOW_WORKSPACE": s.Dir, "LINGFLOW_CHECKOUT": s.Installed}
	if folder := u.virtualEnvironment(); folder != "" {
		programs, env["VIRTUAL_ENV"] = append(programs, filepath.Join(folder, "bin")), folder
	}
	env["PATH"] = joinPaths(append(programs, os.Getenv("PATH"))...)
	if u.goCache != "" {
		env["GOCACHE"] = u.goCache
	}
	builtIn := maps.Clone(env)
	for name, value := range u.config.Env {
		env[name] = reference().ReplaceAllStringFunc(value, func(match string) string {
			return cmp.Or(builtIn[strings.Trim(match, "${}")], match)
		})
	}
	env["PYTHONPATH"] = joinPaths(append(u.pythonPath(), env["PYTHONPATH"])...)
	env["PYTEST_ADDOPTS"] += " " + pytestOptions
	var variables []string
	for name, value := range env {
		variables = append(variables, name+"="+value)
	}
	return variables
}

var reference = pattern(`\$\w+|\$\{\w+\}`)

func joinPaths(folders ...string) string {
	return strings.TrimRight(strings.Join(folders, string(os.PathListSeparator)), string(os.PathListSeparator))
}

// shell returns the arguments that run a project's command, with more at its end.
func shell(command string, more ...string) []string {
	if len(more) > 0 {
		command = strings.TrimSpace(command) + ` "$@"`
	}
	return append([]string{"sh", "-c", command, "sh"}, more...)
}
