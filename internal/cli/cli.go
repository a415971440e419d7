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
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/lingflow/lingflow/internal/lists"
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
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()

	root := newRoot(strings.Join(lists.Head(args, 1), ""))
	root.PersistentPreRun = endOnSignal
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

// endOnSignal lets a command finish tidily after Ctrl-C. A second one ends the process at once.
func endOnSignal(command *cobra.Command, _ []string) {
	ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	command.SetContext(ctx)
}

// newRoot returns the program, with the commands that a line with this first word can need.
func newRoot(first string) *cobra.Command {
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
	groups := commandGroups()
	// Only what is needed is built, since a hook starts the program on every edit.
	all := first != "--version" && !slices.ContainsFunc(groups, func(g commandGroup) bool { return g.commands[first] != nil })
	for _, group := range groups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for name, build := range group.commands {
			if all || name == first {
				command := build()
				command.GroupID = group.title
				root.AddCommand(command)
			}
		}
	}
	return root
}

type commandGroup struct {
	title    string
	commands map[string]func() *cobra.Command
}

func commandGroups() []commandGroup {
	type byName = map[string]func() *cobra.Command
	return []commandGroup{
		{"Judge code", byName{
			"check": checkCommand, "explain": explainCommand, "audit": auditCommand, "clean": cleanCommand,
			"review": reviewCommand, "debate": debateCommand, "factor": factorCommand,
		}},
		{"Run agents", byName{
			"run": runCommand, "status": statusCommand, "approve": approveCommand, "reject": rejectCommand, "revise": reviseCommand,
			"resume": resumeCommand, "cancel": cancelCommand, "log": logCommand,
			"plan": planCommand, "trace": traceCommand, "worker": workerCommand, "serve": serveCommand,
		}},
		{"Inside a coding agent", byName{
			"init": initCommand, "uninstall": uninstallCommand, "doctor": doctorCommand, "hook": hookCommand, "mcp": mcpCommand, "context": contextCommand,
		}},
	}
}
