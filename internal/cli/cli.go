// Package cli is the command line. It parses flags and renders results; the
// work is done below it.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/version"
)

// status is an exit status whose reason has already been printed. A command
// returns one as its error; any other error is printed and exits 2.
type status int

const (
	statusRejected status = 1
	statusFailed   status = 2
	statusWaiting  status = 3
)

func (s status) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Main runs a command line and returns its exit status.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	putOffCollection()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second Ctrl-C ends the process at once

	root := newRoot()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if exit, ok := errors.AsType[status](err); ok || err == nil {
		return int(exit)
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	fmt.Fprintln(stderr, "lingflow:", terminal.SafeLines(err.Error()))
	return int(statusFailed)
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "lingflow",
		Short:         "Make coding agents work to a spec, and prove whether their code is fit to merge",
		Long:          "Make coding agents work to a spec, and prove whether their code is fit to merge.\n\nExit status: 0 approved or done, 1 rejected, 2 could not do the job, 3 waiting for a person.",
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w\nSee: %s --help", err, command.CommandPath())
	})
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Judge code", []*cobra.Command{
			checkCommand(), explainCommand(), auditCommand(), cleanCommand(), reviewCommand(), debateCommand(), factorCommand(),
		}},
		{"Run agents", []*cobra.Command{
			runCommand(), statusCommand(), approveCommand(), rejectCommand(), reviseCommand(), resumeCommand(), cancelCommand(), logCommand(),
			planCommand(), traceCommand(), workerCommand(), serveCommand(),
		}},
		{"Inside a coding agent", []*cobra.Command{initCommand(), uninstallCommand(), doctorCommand(), hookCommand(), mcpCommand(), contextCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	return root
}
