package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/hook/tasklist"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/report"
	"github.com/lingflow/lingflow/internal/schedule"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/team"
	"github.com/lingflow/lingflow/internal/terminal"
)

type planOptions struct {
	agentOptions
	workers                int
	format, from, taskList string
}

func planCommand() *cobra.Command {
	var o planOptions
	command := &cobra.Command{
		Use:   "plan [FILE]",
		Short: "Plan a file of tasks onto workers, or split a spec into one",
		Long: "Plan a file of tasks onto workers. With --from, the analyst first writes that file (tasks.yaml unless you\n" +
			"name another) for you to read and edit. Nothing runs until: lingflow run --tasks FILE",
		Example: "  lingflow plan tasks.yaml --workers 4\n  lingflow plan --from specs/shop.md --agent claude",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			switch {
			case command.Flags().Changed("export-claude") && (len(args) == 0 || command.Flags().Changed("from")):
				return errors.New("--export-claude takes the plan of a tasks file")
			case o.from != "":
				return o.split(command, append(args, "tasks.yaml")[0])
			case len(args) == 0:
				return errors.New("name a file of tasks, or a spec to split with --from SPEC")
			}
			return o.show(command, args[0])
		},
	}
	flags := command.Flags()
	flags.IntVar(&o.workers, "workers", schedule.DefaultWorkers, "how many workers there are, unless the file names them")
	flags.StringVar(&o.from, "from", "", "have the analyst split this `SPEC` into tasks")
	o.addFlags(command, "the analyst's `BACKEND`: claude, codex, anthropic:MODEL, openai:MODEL or cmd:PATH")
	flags.StringVar(&o.taskList, "export-claude", "", "write the plan as the Claude Code task `LIST` of this name, with owners")
	formatFlag(command, &o.format)
	return command
}

func (o *planOptions) show(command *cobra.Command, name string) error {
	file, err := loadTasks(command.InOrStdin(), name)
	if err != nil {
		return err
	}
	crew, err := crewOf(command, file, o.workers)
	if err != nil {
		return err
	}
	var learned schedule.Learned
	if engine, err := openEngine(); err == nil && repositoryHere() != "" { // without a home or a repository there is no past
		learned = team.Learn(command.Context(), engine, repositoryHere())
	}
	plan, err := schedule.New(file.Tasks, crew, learned)
	if err != nil {
		return err
	}
	if command.Flags().Changed("export-claude") {
		return o.export(command.OutOrStdout(), file.Tasks, plan)
	}
	if o.format == "json" {
		return writeJSON(command.OutOrStdout(), plan)
	}
	return report.Gantt(command.OutOrStdout(), plan)
}

func (o *planOptions) export(stdout io.Writer, planned []schedule.Task, plan *schedule.Plan) error {
	tasks := tasklist.FromPlan(planned, plan)
	dir, err := tasklist.Write(o.taskList, tasks)
	if err != nil {
		return err
	}
	if o.format == "json" {
		return writeJSON(stdout, struct {
			*schedule.Plan
			List string `json:"claude_task_list"`
		}{plan, dir})
	}
	out := terminal.NewPrinter(stdout)
	for _, task := range tasks {
		after := ""
		if len(task.BlockedBy) > 0 {
			after = " (after " + strings.Join(task.BlockedBy, ", ") + ")"
		}
		out.Cut(terminal.Safe(task.ID + "  " + task.Owner + "  " + task.Subject + after))
	}
	out.Line("\nWrote %s to %s. Start Claude Code on them, and name its teammates %s:",
		terminal.Count(len(tasks), "task"), terminal.Safe(dir), terminal.Safe(strings.Join(plan.Workers, ", ")))
	out.Line("  %s=%s CLAUDE_CODE_ENABLE_TODO_TOOLS=1 CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS=1 claude", tasklist.Variable, o.taskList)
	return out.Err()
}

// split settles all that can be wrong before the analyst is paid.
func (o *planOptions) split(command *cobra.Command, name string) error {
	if _, err := os.Lstat(name); err == nil || name == "-" {
		return fmt.Errorf("%s cannot be written, since it exists; name a new file, as in: lingflow plan NEW.yaml --from SPEC", name)
	}
	if _, err := os.Stat(filepath.Dir(name)); err != nil {
		return err
	}
	raw, err := os.ReadFile(o.from)
	if err != nil {
		return err
	}
	large, err := spec.Parse(filepath.ToSlash(o.from), raw)
	if err != nil {
		return err
	}
	checkout, err := repo.Open(".")
	if err != nil {
		return err
	}
	var tasks []byte
	var spent agent.Usage
	err = o.consult(command, "plan", "the analyst is splitting the spec", func(ctx context.Context, analyst agent.Backend, request agent.Request) (err error) {
		tasks, spent, err = team.Split(ctx, analyst, request, checkout, large)
		return err
	})
	if spent.Tokens() > 0 {
		fmt.Fprintf(command.ErrOrStderr(), "The analyst used %d tokens.\n", spent.Tokens())
	}
	if err == nil {
		err = os.WriteFile(name, tasks, 0o666)
	}
	if err == nil {
		defer fmt.Fprintf(command.ErrOrStderr(), "\nWrote %s. Read and edit it; to approve it: lingflow run --tasks %[1]s\n", terminal.Safe(name))
		err = o.show(command, name)
	}
	return err
}

func crewOf(command *cobra.Command, file *schedule.File, workers int) ([]schedule.Worker, error) {
	crew, err := file.Crew(workers)
	if err == nil && command.Flags().Changed("workers") && len(crew) != workers {
		fmt.Fprintf(command.ErrOrStderr(), "lingflow: the file names its own %d workers, so --workers is not used\n", len(crew))
	}
	return crew, err
}

// loadTasks reads a tasks file, or standard input for "-".
func loadTasks(stdin io.Reader, name string) (*schedule.File, error) {
	read := func() ([]byte, error) { return os.ReadFile(name) }
	if name == "-" {
		read = func() ([]byte, error) { return io.ReadAll(stdin) }
	}
	raw, err := read()
	if err != nil {
		return nil, err
	}
	return schedule.Load(name, raw)
}
