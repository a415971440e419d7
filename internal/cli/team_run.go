package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/lingflow/lingflow/internal/schedule"
	"github.com/lingflow/lingflow/internal/team"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/executor"
)

// teamOptions are the flags with which run and resume drive a team.
type teamOptions struct {
	*driveOptions
	tasks   string
	workers int
	retry   []string
}

func (o *teamOptions) addRunFlags(command *cobra.Command) {
	command.Flags().StringVar(&o.tasks, "tasks", "", "run the tasks in `FILE` side by side, and merge them into one branch")
	command.Flags().IntVar(&o.workers, "workers", schedule.DefaultWorkers, "how many tasks run at once, unless their file names its workers")
}

func (o *teamOptions) addResumeFlags(command *cobra.Command) {
	command.Flags().StringArrayVar(&o.retry, "retry", nil, "start a team's rejected `TASK` afresh; may be repeated")
}

func (o *teamOptions) start(command *cobra.Command, engine *executor.Engine, shared executor.Options) error {
	if o.tasks == "" {
		return errors.New("--workers goes with --tasks FILE")
	}
	if shared.Task != "" || shared.Spec != "" {
		return errors.New("give a task, --spec or --tasks, and only one; to split a spec into tasks: lingflow plan --from SPEC")
	}
	file, err := loadTasks(command.InOrStdin(), o.tasks)
	if err != nil {
		return err
	}
	crew, err := crewOf(command, file, o.workers)
	if err != nil {
		return err
	}
	id, known, err := team.Open(command.Context(), engine, team.Options{Run: shared, Tasks: file.Tasks, Workers: crew, File: o.tasks})
	if err != nil {
		return err
	}
	if known {
		fmt.Fprintf(command.ErrOrStderr(), "lingflow: going on with %s, which has these tasks and keeps its own workflow, stops and budget; to start over: lingflow cancel %[1]s\n", id)
	}
	if len(file.Workers) == 0 && !command.Flags().Changed("workers") {
		crew = nil
	}
	return o.resume(command, engine, id, crew)
}

func (o *teamOptions) resume(command *cobra.Command, engine *executor.Engine, id string, crew []schedule.Worker) error {
	if command.Name() == "resume" && o.budget != (workflow.Budget{}) {
		return errors.New("each of a team's runs has a budget of its own; give this to the run that waits for one")
	}
	progress := newTeamProgress(command.ErrOrStderr(), id)
	status, err := team.Resume(command.Context(), engine, id, team.Resumption{Crew: crew, Retry: o.retry, Changed: progress.changed, Stepped: progress.stepped})
	progress.out.Status("")
	if err != nil && command.Context().Err() != nil {
		return fmt.Errorf("interrupted\nNo finished step is lost. Go on with: lingflow resume %s", id)
	} else if err != nil {
		return err
	}
	return cmp.Or(printTeam(command.OutOrStdout(), status, o.format), exitStatus(status.State))
}

func showTeam(command *cobra.Command, engine *executor.Engine, id, format string) error {
	if format == "markdown" {
		return errors.New("--format markdown is the report of one run; name a task's run")
	}
	status, err := team.Show(command.Context(), engine, id)
	if err != nil {
		return err
	}
	return printTeam(command.OutOrStdout(), status, format)
}

func cancelTeam(command *cobra.Command, engine *executor.Engine, id, format string) error {
	status, err := team.Cancel(command.Context(), engine, id)
	if err != nil {
		return err
	}
	return printTeam(command.OutOrStdout(), status, format)
}

// printTeams lists the teams that these runs belong to.
func printTeams(command *cobra.Command, engine *executor.Engine, runs []workflow.Status) error {
	out, listed := terminal.NewPrinter(command.OutOrStdout()), map[string]bool{"": true}
	for _, run := range runs {
		if listed[run.Team] {
			continue
		}
		listed[run.Team] = true
		if status, err := team.Show(command.Context(), engine, run.Team); err == nil { // naming it shows why it cannot be read
			out.Cut(out.Paint(terminal.Bold, status.Run) + "  " + teamSummary(status))
		}
	}
	return out.Err()
}

func printTeam(stdout io.Writer, status *team.Status, format string) error {
	if format == "json" {
		return writeJSON(stdout, status)
	}
	out, width := terminal.NewPrinter(stdout), 0
	for _, task := range status.Tasks {
		width = max(width, ansi.StringWidth(terminal.Safe(task.ID)))
	}
	out.Line("\n%s  %s", out.Paint(terminal.Bold, status.Run), teamSummary(status))
	for _, task := range status.Tasks {
		printTask(out, task.Task, width)
	}
	printNext(out, nextForTeam(status))
	return out.Err()
}

func teamSummary(status *team.Status) string {
	state := string(status.State)
	if status.Stalled {
		state = "stalled"
	}
	summary := fmt.Sprintf("%s: %d of %s merged into %s", state, status.Merged(), terminal.Count(len(status.Tasks), "task"), status.Branch)
	if status.Cost.USD > 0 {
		summary += fmt.Sprintf(", for $%.2f", status.Cost.USD)
	}
	return summary
}

func printTask(out *terminal.Printer, task team.Task, width int) {
	styles := map[team.State]terminal.Style{team.Merged: terminal.Green, team.Waiting: terminal.Yellow, team.Failed: terminal.Red, team.Rejected: terminal.Red}
	state, text := string(task.State), task.Reason
	switch {
	case task.State == team.Pending && task.Reason != "":
		state = "returned"
	case task.State == team.Running:
		text = strings.TrimSuffix("on "+task.Worker+": "+task.Reason, ": ")
	case task.State == team.Merged && len(task.Returns) > 0:
		text = "after " + terminal.Count(len(task.Returns), "return")
	}
	lead := fmt.Sprintf("  %s  %s  ", terminal.Pad(terminal.Safe(task.ID), width), out.Paint(styles[task.State], terminal.Pad(state, len("returned"))))
	out.Wrap(lead, strings.TrimSpace(out.Paint(terminal.Faint, task.Run())+"  "+terminal.SafeLines(text)))
}

func nextForTeam(status *team.Status) []string {
	var next []string
	resume := "lingflow resume " + status.Run
	switch status.State {
	case workflow.Approved:
		return []string{"git merge " + status.Branch}
	case workflow.Cancelled:
		return nil
	case workflow.Rejected:
		return []string{resume + " --retry TASK"}
	}
	for _, task := range status.Tasks {
		if task.State == team.Waiting {
			next = append(next, fmt.Sprintf("lingflow status %s   # %s: read it, then approve, revise or reject", task.Run, task.ID))
		}
	}
	if status.State != workflow.Running || status.Stalled {
		next = append(next, resume)
	}
	return next
}
