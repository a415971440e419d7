package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lingflow/lingflow/internal/journal"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/team"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/executor"
)

// runID also takes a run by the name of its branch.
func runID(argument string) string {
	return strings.TrimPrefix(strings.TrimSpace(argument), "lingflow/")
}

// repositoryHere returns the root of the repository around the current folder, or "".
func repositoryHere() string {
	if checkout, err := repo.Open("."); err == nil && checkout.Git != nil {
		return checkout.Root
	}
	return ""
}

// listRuns returns the runs of the repository here. Outside one, and with all, it returns every run.
func listRuns(ctx context.Context, engine *executor.Engine, all bool) ([]workflow.Status, error) {
	if all {
		return engine.List(ctx, "")
	}
	return engine.List(ctx, repositoryHere())
}

func completeRun(command *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var completions []cobra.Completion
	if engine, err := openEngine(); err == nil && len(args) == 0 {
		runs, _ := listRuns(command.Context(), engine, false) // a shell shows no error
		for _, run := range runs {
			completions = append(completions, cobra.CompletionWithDesc(run.Run, terminal.Safe(string(run.State)+": "+run.Title)))
		}
	}
	return completions, cobra.ShellCompDirectiveNoFileComp
}

func statusCommand() *cobra.Command {
	var format string
	var all bool
	command := &cobra.Command{
		Use:               "status [RUN]",
		Short:             "List the runs, or show one",
		Long:              "List this repository's runs, or show one. It only reads, and exits 0 whatever a run's state is.",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeRun,
		RunE: func(command *cobra.Command, args []string) error {
			engine, err := openEngine()
			if err != nil {
				return err
			}
			if len(args) == 1 && team.IsID(runID(args[0])) {
				return showTeam(command, engine, runID(args[0]), format)
			} else if len(args) == 1 {
				return showRun(command.Context(), command.OutOrStdout(), engine, runID(args[0]), format)
			}
			runs, err := listRuns(command.Context(), engine, all)
			if err != nil {
				return err
			}
			if err := printRuns(command.OutOrStdout(), runs, format); err != nil || format != "text" {
				return err
			}
			return printTeams(command, engine, runs)
		},
	}
	command.Flags().BoolVar(&all, "all", false, "list the runs of every repository")
	formatFlag(command, &format, "markdown")
	return command
}

func showRun(ctx context.Context, stdout io.Writer, engine *executor.Engine, id, format string) error {
	view, err := engine.View(ctx, id)
	if _, broken := errors.AsType[*journal.BrokenError](err); err != nil && !broken { // log reports that
		return err
	}
	switch format {
	case "json":
		return writeJSON(stdout, view.Status)
	case "markdown":
		_, err := io.WriteString(stdout, view.Markdown())
		return err
	}
	out := terminal.NewPrinter(stdout)
	printHeading(out, view.Run, view.Title)
	for _, record := range view.Steps {
		printRecord(out, record, nameWidth(view.Graph))
	}
	printOutcome(out, view)
	printNext(out, nextForRun(&view.Status))
	return out.Err()
}

func printRuns(stdout io.Writer, runs []workflow.Status, format string) error {
	switch format {
	case "json":
		return writeJSON(stdout, runs)
	case "markdown":
		return errors.New("--format markdown is the report of one run; name it")
	}
	out := terminal.NewPrinter(stdout)
	if len(runs) == 0 {
		out.Line("No runs yet. Start one with: lingflow run \"TASK\" --agent BACKEND")
	}
	for _, run := range runs {
		state, style := stateOf(&run)
		out.Cut(fmt.Sprintf("%s  %s  %s  %s", out.Paint(terminal.Bold, run.Run), out.Paint(style, fmt.Sprintf("%-22s", state)),
			out.Paint(terminal.Faint, run.Started.Local().Format("Jan _2 15:04")), terminal.Safe(cmp.Or(run.Title, run.Error))))
	}
	return out.Err()
}

func logCommand() *cobra.Command {
	var format string
	var verify bool
	command := runSubcommand("log RUN", "Show a run's journal, or verify its hash chain", func(command *cobra.Command, id string) error {
		engine, err := openEngine()
		if err != nil {
			return err
		}
		entries, err := engine.Log(command.Context(), id)
		broken, isBroken := errors.AsType[*journal.BrokenError](err)
		if err != nil && !isBroken {
			return err
		}
		if err := printLog(command.OutOrStdout(), id, entries, broken, format, verify); err != nil || !isBroken {
			return err
		}
		fmt.Fprintln(command.ErrOrStderr(), "lingflow:", broken)
		return statusRejected
	})
	command.Long = "Show each step, verdict and decision of a run: who, when and why.\n\nExit status: 0 the journal is intact, 1 it was changed, 2 could not read it."
	command.Flags().BoolVar(&verify, "verify", false, "only say whether the journal is what was written")
	formatFlag(command, &format)
	return command
}

func printLog(stdout io.Writer, id string, entries []journal.Entry, broken *journal.BrokenError, format string, verify bool) error {
	head := journal.HeadOf(entries)
	if format == "json" {
		result := map[string]any{"run": id, "intact": broken == nil, "head": head, "entries": entries}
		if broken != nil {
			result["error"] = broken.Error()
		}
		return writeJSON(stdout, result)
	}
	out := terminal.NewPrinter(stdout)
	if verify && broken == nil {
		out.Line("%s: %d entries, the last with the hash %s", out.Paint(terminal.Green, "Intact"), head.Sequence, head.Hash)
	}
	if verify {
		return out.Err()
	}
	for _, entry := range entries {
		lead := out.Paint(terminal.Faint, fmt.Sprintf("%3d %s", entry.Sequence, entry.Time.Local().Format(time.DateTime))) + "  "
		text := terminal.SafeLines(entry.Summary)
		if entry.Actor != "lingflow" {
			text = out.Paint(terminal.Bold, entry.Actor) + " " + text
		}
		out.Wrap(lead, text)
	}
	return out.Err()
}
