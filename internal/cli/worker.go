package cli

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/workflow/executor"
)

func workerCommand() *cobra.Command {
	var drive driveOptions
	var worker executor.Worker
	command := &cobra.Command{
		Use:   "worker",
		Short: "Execute this repository's runs from a shared Postgres database",
		Long: "Execute this repository's runs from the Postgres database in LINGFLOW_DATABASE_URL, or database.url in your\n" +
			"configuration. Start it in a clone that can push to the team's remote, on as many machines as you like.\n" +
			"It takes only runs whose --agent and sandbox flags it was given itself. Ctrl-C or SIGTERM leaves its runs to the others.",
		Example: "  lingflow worker --agent claude --runs 4",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if worker.Runs < 1 {
				return errors.New("--runs must be at least 1")
			}
			engine, err := drive.open()
			if err != nil {
				return err
			}
			var printing sync.Mutex
			worker.Log = func(run, text string) {
				printing.Lock()
				defer printing.Unlock()
				fmt.Fprintln(command.ErrOrStderr(), time.Now().Format(time.DateTime), cmp.Or(run, "worker")+":", terminal.Safe(text))
			}
			return engine.Work(command.Context(), worker)
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&worker.Agents, "agent", nil, "a `BACKEND` that runs may name; may be repeated, and the first serves runs that name none")
	flags.IntVar(&worker.Runs, "runs", 2, "execute at most `N` runs at once")
	sandboxFlags(command, &drive.sandbox.AllowNetwork, &drive.sandbox.Disabled, "all agents and tests")
	return command
}

// detach leaves a new run to the workers.
func (o *driveOptions) detach(command *cobra.Command, engine *executor.Engine, id string) error {
	run, err := engine.Load(command.Context(), id)
	if err != nil {
		return err
	}
	status := engine.StatusOf(command.Context(), run)
	if status.Stalled {
		fmt.Fprintln(command.ErrOrStderr(), "lingflow: no live worker would take it yet")
	}
	if o.format == "json" {
		return writeJSON(command.OutOrStdout(), status)
	}
	out := terminal.NewPrinter(command.OutOrStdout())
	out.Line("Queued run %s. Watch it with: lingflow resume %[1]s", id)
	return out.Err()
}
