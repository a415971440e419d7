package cli

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lingflow/lingflow/internal/agent/backends"
	"github.com/lingflow/lingflow/internal/audit"
	"github.com/lingflow/lingflow/internal/report"
	"github.com/lingflow/lingflow/internal/terminal"
)

type auditOptions struct {
	audit.Options
	output      outputOptions
	replay, all bool
}

const defaultAuditTokens = 1_000_000

func auditCommand() *cobra.Command {
	var o auditOptions
	command := &cobra.Command{
		Use:   "audit [PATH]",
		Short: "Account for every dangerous call, and say how sure each finding is",
		Long: "List the stack, the entry points and every sink, and give each finding a fidelity and a verdict.\n" +
			"No model is used without --agent, and no code is run without --prove or --replay.\n\n" +
			"Exit status: 0 done, 1 a finding is confirmed, or is likely and serious, 2 could not do the job, 3 the budget ran out.",
		Example: "  lingflow audit --prove --format html -o audit.html\n  lingflow audit --agent claude --budget 5\n  lingflow audit --replay",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			o.Paths = args
			return o.run(command)
		},
	}
	flags := command.Flags()
	flags.StringVar(&o.BackendName, "agent", "", "the `BACKEND` that examines what the engine cannot settle, and judges")
	o.Budget.Tokens = defaultAuditTokens
	budgetFlags(command, &o.Budget, spendAtMost)
	flags.BoolVar(&o.Prove, "prove", false, "try each finding with a harmless marker, on a copy of the project in the sandbox")
	flags.BoolVar(&o.replay, "replay", false, "run the saved proofs, each of which passes once its flaw is fixed")
	flags.StringVar(&o.ProofDir, "proofs", "", "keep proofs in this `DIR`; --replay also takes one proof's file")
	configFlag(command, &o.ConfigDir)
	flags.BoolVar(&o.NoCache, "no-cache", false, "neither read nor write the cache")
	flags.BoolVar(&o.all, "all", false, "shorten no list in the text")
	o.output.addFlags(command, "sarif", "html")
	command.MarkFlagsMutuallyExclusive("replay", "prove")
	command.MarkFlagsMutuallyExclusive("replay", "agent")
	return command
}

func (o *auditOptions) run(command *cobra.Command) error {
	if o.BackendName != "" {
		roster, err := backends.Choose(o.BackendName)
		if err != nil {
			return err
		}
		o.Backend, o.BackendName = roster, roster.Flag()
	}
	progress := terminal.NewProgress(command.ErrOrStderr())
	defer progress.Done()
	if o.Progress = progress.Update; o.replay {
		return o.runReplay(command, progress)
	}
	result, err := audit.Run(command.Context(), o.Options)
	if progress.Done(); err != nil {
		return err
	}
	switch err := o.output.write(command, func(out io.Writer, format string) error { return o.render(out, format, result) }); {
	case err != nil:
		return err
	case result.Fails():
		return statusRejected
	case result.OutOfBudget:
		return statusWaiting
	}
	return nil
}

func (o *auditOptions) render(out io.Writer, format string, result *audit.Result) error {
	switch format {
	case "json":
		return writeJSON(out, result)
	case "sarif":
		return result.SARIF(out)
	case "html":
		return result.HTML(out)
	}
	if o.all {
		return result.Text(out, 0)
	}
	return result.Text(out, report.DefaultLimit)
}

func (o *auditOptions) runReplay(command *cobra.Command, progress *terminal.Progress) error {
	if o.output.format != "text" && o.output.format != "json" {
		return fmt.Errorf("--replay prints text or json, not %s", o.output.format)
	}
	replayed, err := audit.Replay(command.Context(), o.Options)
	if progress.Done(); err != nil {
		return err
	}
	some := func(result string) bool {
		return slices.ContainsFunc(replayed, func(r audit.Replayed) bool { return r.Result == result })
	}
	switch err := o.output.write(command, func(out io.Writer, format string) error { return printReplays(out, format, replayed) }); {
	case err != nil:
		return err
	case some(audit.Fail):
		return statusRejected
	case some(audit.Inconclusive):
		return statusFailed
	}
	return nil
}

func printReplays(out io.Writer, format string, replayed []audit.Replayed) error {
	if format == "json" {
		return writeJSON(out, map[string]any{"replays": replayed})
	}
	p := terminal.NewPrinter(out)
	for _, r := range replayed {
		style := map[string]terminal.Style{audit.Pass: terminal.Green, audit.Fail: terminal.Red, audit.Inconclusive: terminal.Yellow}[r.Result]
		p.Line("%s  %s  %s:%d", p.Paint(style, r.Result), r.Rule, terminal.Safe(r.Path), r.Line)
		p.Wrap("  ", terminal.Safe(r.Detail))
	}
	return p.Err()
}
