// Package testrun runs a project's tests with its own runners, in the sandbox,
// and reads their results and line coverage.
//
// A [Workspace] is a scratch copy of a project. Opening it gives a [Session], which has a
// unit for each [Package] that detect.go and config.go find. Each start of a package's
// runner is a job, which adds to a [Result]. Read workspace.go, session.go, job.go and
// result.go first.
//
// The python_, go_, node_ and jvm_ files each drive one family of runners, and custom.go
// a project's own command. Most runners get a plugin from scripts/, which writes the lines
// that events.go reads. The harness files run the same tests again and again for package mutate.
package testrun

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/lingflow/lingflow/internal/sandbox"
)

// Workspace is a folder whose tests may be run.
type Workspace struct {
	// Dir holds the code. Tests and setup commands may write to it, so it is never
	// the user's checkout.
	Dir string
	// Installed is where .venv and node_modules are looked for: the user's
	// checkout. It is only read, and its code is never what is tested.
	Installed string
	// Commit is the one in Installed whose history the tests may see. The default is HEAD.
	Commit  string
	Config  Config
	Sandbox sandbox.Options
}

// Options say what to run.
type Options struct {
	// Only limits the run to some tests. Runners that cannot pick a test by name
	// run its whole file. Nil is all tests.
	Only     []Selector
	Coverage bool
	// Retry tries each failure twice more, unless it failed in Base as well. One
	// that then passes is [Flaky].
	Retry bool
	Base  *Result
	// Limit stops each runner sooner than the package's own timeout does. See [Patience].
	Limit time.Duration
}

// Patience is the limit for tests that lack their code, and so may hang, in a suite that usually takes so long.
func Patience(usual time.Duration) time.Duration { return time.Minute + 5*usual }

// Run opens a session for one [Session.Run].
func (w Workspace) Run(ctx context.Context, options Options) (*Result, error) {
	session, err := w.Open()
	if err != nil {
		return nil, err
	}
	result, err := session.Run(ctx, options)
	return result, errors.Join(err, session.Close())
}

// Packages detects the packages. It runs and writes nothing, so Dir may be the user's checkout.
func (w Workspace) Packages() ([]Package, error) {
	s, err := w.detectPackages()
	if err != nil {
		return nil, err
	}
	return s.Packages(), nil
}

// EnvironmentError is something that must be installed or set before tests can
// run. It is no fault of the code.
type EnvironmentError struct {
	Package string // the package's folder
	Missing string // what is wrong, as a clause
	Remedy  string // a command, or what to do
}

func (e *EnvironmentError) Error() string {
	if e.Package == "." {
		return fmt.Sprintf("cannot run the tests: %s; %s", e.Missing, e.Remedy)
	}
	return fmt.Sprintf("cannot run the tests in %s: %s; %s\nTo leave that package out, give it `runner: none` in .lingflow/%s.", e.Package, e.Missing, e.Remedy, ConfigFile)
}
