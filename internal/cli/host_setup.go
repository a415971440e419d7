package cli

import (
	"bufio"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"github.com/lingflow/lingflow/internal/agent/backends"
	"github.com/lingflow/lingflow/internal/redact"
	"github.com/lingflow/lingflow/internal/setup"
	"github.com/lingflow/lingflow/internal/terminal"
)

type setupOptions struct {
	plan   func(ctx context.Context, dir string, hosts []string) (*setup.Plan, error)
	hosts  []string
	yes    bool
	format string
}

func initCommand() *cobra.Command {
	o := setupOptions{plan: setup.Init}
	command := o.command("init", "Put the gate into this project's coding agents, or a git hook", "those in use, and not git")
	command.Example = "  lingflow init\n  lingflow init --host claude,git --yes"
	return command
}

func uninstallCommand() *cobra.Command {
	o := setupOptions{plan: setup.Uninstall}
	return o.command("uninstall", "Take out what init added", "all")
}

func (o *setupOptions) command(use, short, defaultHosts string) *cobra.Command {
	command := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		Long: short + ".\nThe edits are shown first. Without a terminal or --yes nothing is written, and the exit status is 3.",
		RunE: func(command *cobra.Command, _ []string) error { return o.run(command) },
	}
	listFlag(command, &o.hosts, "host", "`HOSTS` among %s; the default is "+defaultHosts, setup.Hosts())
	command.Flags().BoolVarP(&o.yes, "yes", "y", false, "write the edits without asking")
	formatFlag(command, &o.format)
	return command
}

func (o *setupOptions) run(command *cobra.Command) error {
	plan, err := o.plan(command.Context(), ".", o.hosts)
	if err != nil {
		return err
	}
	out := terminal.NewPrinter(command.OutOrStdout())
	if o.format == "text" {
		printPreview(out, plan)
	}
	waits := len(plan.Changes) > 0 && !o.yes && (o.format == "json" || !confirmEdits(command))
	if !waits {
		if err := plan.Apply(); err != nil {
			return err
		}
	}
	if o.format == "json" {
		err = writeJSON(command.OutOrStdout(), struct {
			*setup.Plan
			Applied bool `json:"applied"`
		}{plan, !waits})
	} else {
		printSetupOutcome(out, plan, waits)
		err = out.Err()
	}
	if err == nil && waits {
		return statusWaiting
	}
	return err
}

func confirmEdits(command *cobra.Command) bool {
	if !terminal.IsTerminal(command.InOrStdin()) {
		return false
	}
	fmt.Fprint(command.ErrOrStderr(), "Write these changes? [y/N] ")
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(command.InOrStdin()).ReadString('\n') // the end of input is a no
		typed <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case reply := <-typed:
		return reply == "y" || reply == "yes"
	case <-command.Context().Done():
		return false
	}
}

func printPreview(out *terminal.Printer, plan *setup.Plan) {
	out.Line("Project: %s", terminal.Safe(plan.Root))
	for _, pkg := range plan.Packages {
		out.Line("Tests:   %s", terminal.Safe(pkg.Name()))
	}
	out.Line("Hosts:   %s\n", strings.Join(plan.Hosts, ", "))
	for _, change := range plan.Changes {
		out.Line("%s", out.Paint(terminal.Bold, change.Action+" "+change.Path))
		if change.Action == "delete" || strings.HasSuffix(change.Path, ".js") { // the mod is too long to help here
			continue
		}
		diff := udiff.Unified("", "", redact.File(change.Path, change.Before), redact.File(change.Path, change.After))
		for _, line := range slices.Collect(strings.Lines(diff))[min(2, len(diff)):] { // less the two lines of names
			out.Line("  %s", out.Paint(diffStyle(line), strings.TrimRight(line, "\r\n")))
		}
	}
}

func printSetupOutcome(out *terminal.Printer, plan *setup.Plan, waits bool) {
	switch {
	case waits:
		out.Line("\nNothing was written. Add --yes to write it.")
		return
	case len(plan.Changes) == 0:
		out.Line("Nothing to change.")
		return
	}
	out.Line("\nChanged %s.", terminal.Count(len(plan.Changes), "file"))
	lead := "Commit:"
	for _, change := range plan.Changes {
		if change.Commit {
			out.Line("%-7s %s", lead, terminal.Safe(change.Path))
			lead = ""
		}
	}
	for _, note := range plan.Notes {
		out.Wrap("- ", terminal.Safe(note))
	}
}

func doctorCommand() *cobra.Command {
	var format string
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check the toolchains, the sandbox and the backends, and prove the hooks",
		Long:  "Check the toolchains, the sandbox and the backends, and prove the hooks with a planted violation.\nThe exit status is 2 if anything has failed.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			checks, err := setup.Doctor(command.Context(), ".", backends.Choose)
			if err != nil {
				return err
			}
			failed := slices.ContainsFunc(checks, func(check setup.Diagnosis) bool { return check.Health == setup.Broken })
			if format == "json" {
				err = writeJSON(command.OutOrStdout(), map[string]any{"ok": !failed, "checks": checks})
			} else {
				err = printDiagnoses(terminal.NewPrinter(command.OutOrStdout()), checks)
			}
			if err == nil && failed {
				return statusFailed
			}
			return err
		},
	}
	formatFlag(command, &format)
	return command
}

func printDiagnoses(out *terminal.Printer, checks []setup.Diagnosis) error {
	styles := map[setup.Health]terminal.Style{setup.Healthy: terminal.Green, setup.Absent: terminal.Yellow, setup.Broken: terminal.Red}
	for _, check := range checks {
		out.Wrap(out.Paint(styles[check.Health], fmt.Sprintf("%-8s", check.Health))+fmt.Sprintf(" %-12s ", check.Name), terminal.SafeLines(check.Detail))
	}
	return out.Err()
}
