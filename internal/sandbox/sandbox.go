// Package sandbox runs programs that lingflow does not trust: a project's code,
// and coding agents.
//
// Each command gets a supervisor, which is the running binary started again. It
// builds the command's view of the machine, watches its limits, and ends it and
// its children when lingflow ends. Any binary that links this package can do so.
//
// A [Command] goes through these files, in this order:
//
//   - plan.go makes every choice, from settings.go, environment.go and the view of the
//     files (view.go, profiles.go, toolchains.go).
//   - process.go starts the supervisor, and control.go talks to it.
//   - supervisor.go isolates itself (isolate_*.go; on Linux mount_, landlock_ and usage_)
//     and starts the program.
//   - For an [Agent], watch_linux.go sees each write, and conduct_linux.go judges it
//     by toolplaces.go.
package sandbox

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"time"
)

// Command is a program and what it may touch. All paths are absolute.
type Command struct {
	// Args holds the program and its arguments. A bare name is looked up on the command's PATH.
	Args []string
	// Dir is the working directory, as the command sees it. It is shown read-only
	// unless Writable covers it. The default is the private temp.
	Dir string
	// Env holds NAME=value pairs, which are added to the profile's environment.
	Env     []string
	Profile Profile

	// Writable paths must exist.
	Writable []string
	// Readable paths stay visible where the profile would hide them. Missing ones are skipped.
	Readable []string
	// Protected paths are read-only even inside a writable folder. Missing ones are skipped.
	Protected []string
	// Throwaway folders accept writes and drop them when the command ends, which gives
	// runners room for caches among installed dependencies. They must exist. Without an
	// overlay file system they are read-only, and with the sandbox off they are as they are.
	Throwaway []string
	// Project, usually the path of the user's checkout, names a private cache that
	// outlives the command. Without it, caches are thrown away.
	Project string

	Limits  Limits
	Options Options
	// Sealed ignores all that Options and the user's configuration open: no network, port or variable gets in.
	Sealed bool

	Stdin io.Reader
	// Stdout and Stderr take the output as it comes, in place of [Result]. They may be one writer.
	Stdout, Stderr io.Writer
}

// Profile is a kind of program, and decides what it sees.
type Profile int

const (
	// ProjectCode gets a cleared environment, an empty home with the user's
	// toolchains in it, and a loopback of its own.
	ProjectCode Profile = iota
	// Agent keeps the user's environment and network, and reads all but lingflow's own folders.
	Agent
)

// Limits end a command that goes too far. Zero means the user's setting, or else the default.
type Limits struct {
	Time      time.Duration
	Memory    int64 // bytes, over all processes
	Processes int
	Output    int64 // bytes, over stdout and stderr
}

// Limit names one of [Limits].
type Limit string

// The limits that a command can exceed.
const (
	TimeLimit    Limit = "time"
	MemoryLimit  Limit = "memory"
	ProcessLimit Limit = "processes"
	OutputLimit  Limit = "output"
)

// Result tells how a command ended.
type Result struct {
	// ExitCode is 128 plus the number of a signal that ended the command.
	ExitCode int
	// Exceeded is the limit that ended the command, if one did. ExitCode is then not 0.
	Exceeded       Limit
	Stdout, Stderr []byte
	Duration       time.Duration
	Conduct        Conduct
}

// Conduct is what an [Agent] tried outside the paths that it may write. None of it took
// effect. Each list holds the first few.
type Conduct struct {
	// Violations are the paths that it must not write.
	Violations []string
	// Dropped are harmless writes: new files in the system's temp folders, tools' caches and its own state.
	Dropped []string
	// Actions are those that only a person may take; see [ReportAction].
	Actions []string
	// Unwatched says why, on this system, Violations and Dropped stay empty although the sandbox is on.
	Unwatched string
}

var (
	// ErrUnavailable says that the system lacks a required protection. The message has the cause and the remedy.
	ErrUnavailable = errors.New("the sandbox is not available")
	// ErrNotFound says that the program does not exist, or cannot be executed.
	ErrNotFound = errors.New("cannot start the program")
)

// Run runs a command to its end. A failing exit status or an exceeded limit is a
// result; an error says that the command did not start, or that ctx ended it.
func Run(ctx context.Context, command Command) (Result, error) {
	process, err := start(ctx, command, nil, nil)
	if err != nil {
		return Result{}, err
	}
	return process.Wait()
}

// Start starts a helper that is spoken to through [Process.Stdin] and
// [Process.Stdout], in place of the command's own. It has no time limit unless it
// sets one. The caller must call [Process.Close].
func Start(ctx context.Context, command Command) (*Process, error) {
	childIn, stdin, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childIn.Close()
	stdout, childOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, stdin.Close())
	}
	defer childOut.Close()
	process, err := start(ctx, command, childIn, childOut)
	if err != nil {
		return nil, errors.Join(err, stdin.Close(), stdout.Close())
	}
	process.Stdin, process.Stdout = stdin, stdout
	return process, nil
}

// LookPath finds a program on the user's PATH, and runs nothing.
func LookPath(name string) (string, error) { return exec.LookPath(name) }
