package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lingflow/lingflow/internal/hook/tasklist"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/schedule"
	"github.com/lingflow/lingflow/internal/team"
	"github.com/lingflow/lingflow/internal/terminal"
)

const exportFlag = "export-claude"

// withClaudeExport gives the plan command among some its --export-claude.
func withClaudeExport(commands []*cobra.Command) []*cobra.Command {
	for _, command := range commands {
		if command.Name() != "plan" {
			continue
		}
		list := command.Flags().String(exportFlag, "", "write the plan as the Claude Code task `LIST` of this name, with owners")
		printPlan := command.RunE
		command.RunE = func(command *cobra.Command, args []string) error {
			if !command.Flags().Changed(exportFlag) {
				return printPlan(command, args)
			}
			if len(args) != 1 || command.Flags().Changed("from") {
				return errors.New("--export-claude takes the plan of a tasks file")
			}
			return exportPlan(command, args[0], *list)
		}
	}
	return commands
}

// learnedHere is nil without a home or a repository, where there is no past.
func learnedHere(ctx context.Context) schedule.Learned {
	engine, engineErr := openEngine()
	checkout, checkoutErr := repo.Open(".")
	if engineErr != nil || checkoutErr != nil {
		return nil
	}
	return team.Learn(ctx, engine, checkout.Root)
}

func exportPlan(command *cobra.Command, name, list string) error {
	file, err := loadTasks(command.InOrStdin(), name)
	if err != nil {
		return err
	}
	workers, err := command.Flags().GetInt("workers")
	if err != nil {
		return err
	}
	crew, err := crewOf(command, file, workers)
	if err != nil {
		return err
	}
	plan, err := schedule.New(file.Tasks, crew, learnedHere(command.Context()))
	if err != nil {
		return err
	}
	tasks := tasklist.FromPlan(file.Tasks, plan)
	dir, err := tasklist.Write(list, tasks)
	if err != nil {
		return err
	}
	if command.Flag("format").Value.String() == "json" {
		return writeJSON(command.OutOrStdout(), struct {
			*schedule.Plan
			List string `json:"claude_task_list"`
		}{plan, dir})
	}
	out := terminal.NewPrinter(command.OutOrStdout())
	for _, task := range tasks {
		after := ""
		if len(task.BlockedBy) > 0 {
			after = " (after " + strings.Join(task.BlockedBy, ", ") + ")"
		}
		out.Cut(terminal.Safe(task.ID + "  " + task.Owner + "  " + task.Subject + after))
	}
	out.Line("\nWrote %s to %s. Start Claude Code on them, and name its teammates %s:",
		terminal.Count(len(tasks), "task"), terminal.Safe(dir), terminal.Safe(strings.Join(plan.Workers, ", ")))
	out.Line("  %s=%s CLAUDE_CODE_ENABLE_TODO_TOOLS=1 CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS=1 claude", tasklist.Variable, list)
	return out.Err()
}
