package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/agent/backends"
	"github.com/lingflow/lingflow/internal/sandbox"
	"github.com/lingflow/lingflow/internal/team"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/executor"
)

const runStatuses = "Exit status: 0 approved, 1 rejected or cancelled, 2 could not do the job, 3 waiting for a person."

// driveOptions are the flags of every command that carries a run on.
type driveOptions struct {
	agent    string
	sandbox  sandbox.Options
	budget   workflow.Budget
	format   string
	noPrompt bool
}

func (o *driveOptions) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&o.agent, "agent", "", "the `BACKEND` for every role: claude, codex, anthropic:MODEL, openai:MODEL or cmd:PATH")
	sandboxFlags(command, &o.sandbox.AllowNetwork, &o.sandbox.Disabled, "agents and tests")
	flags.BoolVar(&o.noPrompt, "no-prompt", false, "at a stop, exit instead of asking on the terminal")
	formatFlag(command, &o.format)
}

func (o *driveOptions) addBudgetFlags(command *cobra.Command) {
	budgetFlags(command, (*agent.Budget)(&o.budget), "stop for a person once the run has spent this many")
}

// openEngine returns the engine on the user's own runs.
func openEngine() (*executor.Engine, error) { return executor.Open(backends.Choose) }

func (o *driveOptions) open() (*executor.Engine, error) {
	engine, err := openEngine()
	if err == nil {
		engine.Agent, engine.Sandbox = o.agent, o.sandbox
	}
	return engine, err
}

func runCommand() *cobra.Command {
	var drive driveOptions
	var options executor.Options
	var detach bool
	many := teamOptions{driveOptions: &drive}
	command := &cobra.Command{
		Use:   "run TASK",
		Short: "Take a task through spec, tests, code and review to a branch",
		Long: "Take a task through spec, tests, code and review to the branch lingflow/RUN.\n" +
			"Your checkout is not touched. The run stops for you at the spec and at the end.\n\n" + runStatuses,
		Example: "  lingflow run \"Let users sign up by e-mail and password\" --agent claude\n" +
			"  lingflow run \"Fix the typo in the greeting\" --workflow quick --unattended\n  lingflow run --spec specs/refund.md\n" +
			"  lingflow run --tasks tasks.yaml --workers 4",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 {
				return errors.New("the task is one argument; put it in quotes")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 1 {
				options.Task = args[0]
			}
			options.Budget = drive.budget
			engine, err := drive.open()
			if err != nil {
				return err
			}
			if many.tasks != "" || command.Flags().Changed("workers") {
				return many.start(command, engine, options)
			}
			if detach && !engine.Shared() {
				return executor.ErrNoDatabase
			}
			id, err := engine.Create(command.Context(), options)
			if err != nil {
				return err
			} else if detach {
				return drive.detach(command, engine, id)
			}
			return drive.follow(command, engine, id)
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.Workflow, "workflow", "", "a workflow's `NAME` or file: s-tdd-ee (the default), lifecycle, spec_driven_development, quick, or your own")
	flags.StringArrayVar(&options.Require, "require", nil, "a `TEXT` that the spec must cover; may be repeated")
	flags.StringVar(&options.Spec, "spec", "", "start from the spec in `FILE`")
	flags.StringVar(&options.From, "from", "", "start from `REF`, and leave uncommitted work out")
	flags.BoolVar(&options.IncludeUncommitted, "include-uncommitted", false, "start from a copy of the uncommitted work")
	flags.BoolVar(&options.Unattended, "unattended", false, "skip the stops at the spec and at acceptance; no gate is waived")
	flags.BoolVar(&detach, "detach", false, "leave the run to the workers of a shared database, and exit 0")
	many.addRunFlags(command)
	command.MarkFlagsMutuallyExclusive("detach", "tasks")
	drive.addFlags(command)
	drive.addBudgetFlags(command)
	return command
}

func resumeCommand() *cobra.Command {
	var drive driveOptions
	many := teamOptions{driveOptions: &drive}
	command := runSubcommand("resume RUN", "Carry on a run that failed or was cut off", func(command *cobra.Command, id string) error {
		engine, err := drive.open()
		if err != nil {
			return err
		}
		if team.IsID(id) || len(many.retry) > 0 {
			return many.resume(command, engine, id, nil)
		}
		run, err := engine.Load(command.Context(), id)
		if err != nil {
			return err
		}
		if drive.budget == (workflow.Budget{}) {
			return drive.carryOn(command, engine, id, engine.Resume)
		}
		if run.State != workflow.Waiting || run.Stop.For != workflow.ForBudget {
			return fmt.Errorf("run %s does not wait for a budget; leave the flag out", id)
		}
		return drive.decide(command, engine, id, workflow.Answer{Action: workflow.Approve, Stop: run.Stop.Number})
	})
	command.Long = "Carry on a run that failed or was cut off. No finished step is repeated.\n\n" + runStatuses
	many.addResumeFlags(command)
	drive.addFlags(command)
	drive.addBudgetFlags(command)
	return command
}

// runSubcommand returns a command whose one argument is a run.
func runSubcommand(use, short string, run func(command *cobra.Command, id string) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, ValidArgsFunction: completeRun,
		Args: func(command *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("usage: %s\nList the runs with: lingflow status", command.UseLine())
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error { return run(command, runID(args[0])) },
	}
}

// follow carries a run on. If another process is doing that, it waits for its turn.
func (o *driveOptions) follow(command *cobra.Command, engine *executor.Engine, id string) error {
	return o.carryOn(command, engine, id, engine.ResumePatiently)
}

type resumer func(ctx context.Context, id string) (*workflow.Run, error)

// carryOn runs to the next stop, and on a terminal asks there and goes on.
func (o *driveOptions) carryOn(command *cobra.Command, engine *executor.Engine, id string, resume resumer) error {
	ctx := command.Context()
	asker := newAsker(command, engine)
	for {
		run, err := showProgress(ctx, command.ErrOrStderr(), engine, id, resume)
		if errors.Is(err, executor.ErrHeld) || (err != nil && run == nil) {
			return err
		} else if err != nil {
			return fmt.Errorf("%w\nNo finished step is lost. Once that is put right, go on with: lingflow resume %s", err, id)
		}
		if o.format == "json" {
			return cmp.Or(writeJSON(command.OutOrStdout(), engine.StatusOf(ctx, run)), exitStatus(run.State))
		}
		view, err := engine.View(ctx, id)
		if err != nil {
			return err
		}
		out := terminal.NewPrinter(command.OutOrStdout())
		printOutcome(out, view)
		if run.State == workflow.Waiting && !o.noPrompt && asker.interactive() && asker.ask(ctx, run) {
			resume = engine.ResumePatiently
			continue
		}
		if printNext(out, nextForRun(&view.Status)); out.Err() != nil {
			return out.Err()
		}
		return exitStatus(run.State)
	}
}

func exitStatus(state workflow.State) error {
	switch state {
	case workflow.Approved:
		return nil
	case workflow.Rejected, workflow.Cancelled:
		return statusRejected
	case workflow.Waiting:
		return statusWaiting
	}
	return statusFailed
}
