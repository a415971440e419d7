package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/lingflow/lingflow/internal/report"
	"github.com/lingflow/lingflow/internal/schedule"
)

func teamCommands() []*cobra.Command { return []*cobra.Command{planCommand()} }

type planOptions struct {
	workers int
	format  string
}

func planCommand() *cobra.Command {
	var o planOptions
	command := &cobra.Command{
		Use:     "plan FILE",
		Short:   "Plan a file of tasks onto workers",
		Example: "  lingflow plan tasks.yaml --workers 4",
		Args:    cobra.ExactArgs(1),
		RunE:    func(command *cobra.Command, args []string) error { return o.run(command, args[0]) },
	}
	command.Flags().IntVar(&o.workers, "workers", 4, "how many workers there are, unless the file names them")
	formatFlag(command, &o.format)
	return command
}

func (o *planOptions) run(command *cobra.Command, name string) error {
	file, err := loadTasks(command.InOrStdin(), name)
	if err != nil {
		return err
	}
	crew, err := file.Crew(o.workers)
	if err != nil {
		return err
	}
	if command.Flags().Changed("workers") && len(crew) != o.workers {
		fmt.Fprintf(command.ErrOrStderr(), "lingflow: the file names its own %d workers, so --workers is not used\n", len(crew))
	}
	plan, err := schedule.New(file.Tasks, crew, nil)
	if err != nil {
		return err
	}
	if o.format == "json" {
		return writeJSON(command.OutOrStdout(), plan)
	}
	return report.Gantt(command.OutOrStdout(), plan)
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
