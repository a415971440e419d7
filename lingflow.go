// Package lingflow makes coding agents work to a spec, and proves whether their
// code is fit to merge.
//
// [Check] is the gate, and [Run] the workflow. A program can add its own agent,
// step or check, and become a whole lingflow command with [Main].
package lingflow

import (
	"context"
	"os"

	"github.com/lingflow/lingflow/internal/agent/backends"
	"github.com/lingflow/lingflow/internal/cli"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/sandbox"
	"github.com/lingflow/lingflow/internal/workflow/executor"
)

// CheckOptions say what to judge. The zero value judges the project around the current folder.
type CheckOptions struct {
	// Dir is a folder in the project, and Paths limits the verdict to files and folders in it.
	Dir   string
	Paths []string
	// Base judges the change since the merge base with this ref.
	Base string
	// Only names the checks to run. The default is all.
	Only []string
	// Tests runs the project's tests in the sandbox, and Mutate also mutates the code.
	Tests, Mutate bool
	// ConfigDir replaces the project's .lingflow folder.
	ConfigDir string
	// Accept holds the ids of reviews that a reviewer has accepted.
	Accept  []string
	NoCache bool
}

// Check judges a tree or a change, with no model, account or network. Fault with
// the code is in the verdict; an error says that there is none.
func Check(ctx context.Context, options CheckOptions) (*Verdict, error) {
	return gate.Check(ctx, gate.Options{
		Dir: options.Dir, Paths: options.Paths, Base: options.Base, Only: options.Only, ConfigDir: options.ConfigDir,
		Extra: gate.Registered(), Accept: options.Accept, NoCache: options.NoCache, Tests: gate.TestOptions{Run: options.Tests, Mutate: options.Mutate},
	})
}

// RunOptions describe a new run.
type RunOptions struct {
	// Dir is a folder in the repository. The default is the current one.
	Dir  string
	Task string
	// Agent is the backend for every role. The default is the user's configuration.
	Agent string
	// Require are things that the spec must cover.
	Require []string
	// Workflow is a name or a file, and Spec the file of an existing spec.
	Workflow, Spec string
	// From names the commit to start from. Without it, uncommitted work is an
	// error unless IncludeUncommitted is set.
	From               string
	IncludeUncommitted bool
	// Unattended skips the stops at the spec and at acceptance. It waives no gate.
	Unattended bool
	Budget     Budget
	// AllowNetwork and NoSandbox loosen the sandbox.
	AllowNetwork, NoSandbox bool
}

// Run starts a run, and returns at its first stop or its end. The command line sees
// the same runs. With an error, the status is not nil if there is a run to [Resume].
func Run(ctx context.Context, options RunOptions) (*Status, error) {
	return withEngine(func(engine *executor.Engine) (*Status, error) {
		engine.Agent, engine.Sandbox = options.Agent, sandbox.Options{AllowNetwork: options.AllowNetwork, Disabled: options.NoSandbox}
		id, err := engine.Create(ctx, executor.Options{
			Dir: options.Dir, Task: options.Task, Require: options.Require, Workflow: options.Workflow, Spec: options.Spec, From: options.From,
			IncludeUncommitted: options.IncludeUncommitted, Unattended: options.Unattended, Budget: options.Budget,
		})
		if err != nil {
			return nil, err
		}
		return resume(ctx, engine, id)
	})
}

// Resume carries on a run that failed or was cut off. No finished step is repeated.
func Resume(ctx context.Context, id string) (*Status, error) {
	return withEngine(func(engine *executor.Engine) (*Status, error) { return resume(ctx, engine, id) })
}

// Decide records a person's answer at a run's stop, and carries the run on to the next.
func Decide(ctx context.Context, id string, answer Answer) (*Status, error) {
	return withEngine(func(engine *executor.Engine) (*Status, error) {
		if err := engine.Decide(ctx, id, answer); err != nil {
			return nil, err
		}
		return resume(ctx, engine, id)
	})
}

// Inspect returns all that is known of a run. It only reads.
func Inspect(ctx context.Context, id string) (*View, error) {
	return withEngine(func(engine *executor.Engine) (*View, error) { return engine.View(ctx, id) })
}

// Main is the lingflow command, with all that was registered. It does not return.
func Main() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

// withEngine opens the user's runs for the length of one call.
func withEngine[T any](use func(*executor.Engine) (*T, error)) (*T, error) {
	engine, err := executor.Open(backends.Choose)
	if err != nil {
		return nil, err
	}
	defer engine.Close()
	return use(engine)
}

func resume(ctx context.Context, engine *executor.Engine, id string) (*Status, error) {
	run, err := engine.Resume(ctx, id)
	if run == nil {
		return nil, err
	}
	return new(engine.StatusOf(ctx, run)), err
}
