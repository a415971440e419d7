package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lingflow/lingflow/internal/agent/backends"
	"github.com/lingflow/lingflow/internal/audit"
	"github.com/lingflow/lingflow/internal/terminal"
)

type auditOptions struct {
	audit.Options
	format, output string
	replay, all    bool
}

const (
	defaultAuditTokens = 1_000_000
	shownAuditFindings = 20
)

func auditCommands() []*cobra.Command {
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
	flags.Float64Var(&o.Budget.USD, "budget", 0, "spend at most this many `USD`")
	flags.Int64Var(&o.Budget.Tokens, "budget-tokens", defaultAuditTokens, "spend at most this many `TOKENS`; 0 is no limit")
	flags.BoolVar(&o.Prove, "prove", false, "try each finding with a harmless marker, on a copy of the project in the sandbox")
	flags.BoolVar(&o.replay, "replay", false, "run the saved proofs, each of which passes once its flaw is fixed")
	flags.StringVar(&o.ProofDir, "proofs", "", "keep proofs in this `DIR`; --replay also takes one proof's file")
	flags.StringVar(&o.ConfigDir, "config", "", "read the policy from `DIR` in place of .lingflow")
	flags.BoolVar(&o.NoCache, "no-cache", false, "neither read nor write the cache")
	flags.BoolVar(&o.all, "all", false, "shorten no list in the text")
	flags.StringVarP(&o.output, "output", "o", "", "write the result to `FILE`, and the text summary to stderr")
	formatFlag(command, &o.format, "sarif", "html")
	command.MarkFlagsMutuallyExclusive("replay", "prove")
	command.MarkFlagsMutuallyExclusive("replay", "agent")
	return []*cobra.Command{command}
}

func (o *auditOptions) run(command *cobra.Command) error {
	if o.Budget.USD < 0 || math.IsNaN(o.Budget.USD) || o.Budget.Tokens < 0 {
		return errors.New("a budget must be 0 or more")
	}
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
	text := func(out io.Writer) error {
		if o.all {
			return result.Text(out, 0)
		}
		return result.Text(out, shownAuditFindings)
	}
	asJSON := func(out io.Writer) error { return writeJSON(out, result) }
	switch err := o.write(command, map[string]func(io.Writer) error{"text": text, "json": asJSON, "sarif": result.SARIF, "html": result.HTML}); {
	case err != nil:
		return err
	case result.Fails():
		return statusRejected
	case result.OutOfBudget:
		return statusWaiting
	}
	return nil
}

func (o *auditOptions) write(command *cobra.Command, formats map[string]func(io.Writer) error) error {
	if o.output == "" || o.output == "-" {
		return formats[o.format](command.OutOrStdout())
	}
	var rendered bytes.Buffer
	if err := formats[o.format](&rendered); err != nil {
		return err
	}
	return errors.Join(os.WriteFile(o.output, rendered.Bytes(), 0o666), formats["text"](command.ErrOrStderr()))
}

func (o *auditOptions) runReplay(command *cobra.Command, progress *terminal.Progress) error {
	if o.format != "text" && o.format != "json" {
		return fmt.Errorf("--replay prints text or json, not %s", o.format)
	}
	replayed, err := audit.Replay(command.Context(), o.Options)
	if progress.Done(); err != nil {
		return err
	}
	some := func(result string) bool {
		return slices.ContainsFunc(replayed, func(r audit.Replayed) bool { return r.Result == result })
	}
	switch err := o.write(command, map[string]func(io.Writer) error{
		"text": func(out io.Writer) error { return printReplays(out, replayed) },
		"json": func(out io.Writer) error { return writeJSON(out, map[string]any{"replays": replayed}) },
	}); {
	case err != nil:
		return err
	case some(audit.Fail):
		return statusRejected
	case some(audit.Inconclusive):
		return statusFailed
	}
	return nil
}

func printReplays(out io.Writer, replayed []audit.Replayed) error {
	p := terminal.NewPrinter(out)
	for _, r := range replayed {
		style := map[string]terminal.Style{audit.Pass: terminal.Green, audit.Fail: terminal.Red, audit.Inconclusive: terminal.Yellow}[r.Result]
		p.Line("%s  %s  %s:%d", p.Paint(style, r.Result), r.Rule, terminal.Safe(r.Path), r.Line)
		p.Wrap("  ", terminal.Safe(r.Detail))
	}
	return p.Err()
}
