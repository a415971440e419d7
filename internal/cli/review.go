package cli

import (
	"cmp"
	"io"

	"github.com/spf13/cobra"

	"github.com/lingflow/lingflow/internal/check/architecture"
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/review"
	"github.com/lingflow/lingflow/internal/terminal"
)

type reviewOptions struct {
	agentOptions
	gate   gate.Options
	format string
	always bool
}

func reviewCommand() *cobra.Command {
	var o reviewOptions
	command := &cobra.Command{
		Use:   "review architecture|security",
		Short: "Review a change's architecture or its security",
		Long: "Say whether the review is due, and answer what code can. With --agent, a model answers the rest.\n\n" +
			"Exit status: 0 passed or not due, 1 a critical finding, 2 could not do the job, 3 due and not reviewed.",
		Example:   "  lingflow review architecture --base main\n  lingflow review security --base main --agent claude",
		ValidArgs: []string{string(review.Architecture), string(review.Security)},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE:      func(command *cobra.Command, args []string) error { return o.run(command, review.Kind(args[0])) },
	}
	baseFlag(command, &o.gate.Base, "HEAD", "review the change since the merge base with `REF`")
	o.addFlags(command, "the `BACKEND` that answers what code cannot; without it no model is asked")
	command.Flags().BoolVar(&o.always, "always", false, "review even if nothing triggers it")
	configFlag(command, &o.gate.ConfigDir)
	formatFlag(command, &o.format, "markdown")
	return command
}

func (o *reviewOptions) run(command *cobra.Command, kind review.Kind) error {
	change, err := gate.Open(command.Context(), o.gate)
	if err != nil {
		return err
	}
	defer change.Close()
	result, err := review.OfChange(command.Context(), kind, change)
	if err != nil {
		return err
	}
	if o.always && len(change.Change) > 0 {
		result.Demand()
	}
	if o.agent != "" && result.Due() {
		if err := o.consult(command, string(kind)+"-review", "the reviewer is at work", result.Ask); err != nil {
			return err
		}
	}
	if err := o.render(command.OutOrStdout(), result); err != nil {
		return err
	}
	return map[review.Verdict]error{review.FixFirst: statusRejected, review.Block: statusRejected, review.NotReviewed: statusWaiting}[result.Verdict]
}

func (o *reviewOptions) render(out io.Writer, result *review.Review) error {
	switch o.format {
	case "json":
		return writeJSON(out, result)
	case "markdown":
		_, err := io.WriteString(out, terminal.SafeLines(result.Markdown()))
		return err
	}
	return printReview(terminal.NewPrinter(out), result)
}

func printReview(p *terminal.Printer, result *review.Review) error {
	if result.Due() {
		printQuestions(p, result)
	}
	for _, f := range result.Findings {
		style := terminal.Yellow
		if f.Severity >= finding.High {
			style = terminal.Red
		}
		p.Wrap("", p.Paint(terminal.Bold, f.Location())+"  "+p.Paint(style, f.Severity.String())+"  "+f.Question)
		p.Wrap("  ", terminal.Safe(f.Problem))
		p.Cut("    " + p.Paint(terminal.Faint, f.Evidence.Quote))
		p.Wrap("  Scenario: ", terminal.Safe(f.Scenario))
		p.Wrap("  Fix: ", terminal.Safe(f.Fix))
		p.Line("")
	}
	for _, file := range result.Unchecked {
		p.Wrap("Not analysed: ", terminal.Safe(file.Path+": "+file.Reason))
	}
	style := map[review.Verdict]terminal.Style{
		review.NotDue: terminal.Green, review.Pass: terminal.Green, review.NotReviewed: terminal.Yellow, review.FixFirst: terminal.Red, review.Block: terminal.Red,
	}[result.Verdict]
	advice := map[review.Verdict]string{review.NotDue: "; --always reviews anyway", review.NotReviewed: "; add --agent BACKEND for the rest"}[result.Verdict]
	p.Wrap(p.Paint(style, result.Verdict.Headline())+": ", result.Reason+advice)
	return p.Err()
}

func printQuestions(p *terminal.Printer, result *review.Review) {
	p.Wrap("Due for: ", terminal.Safe(architecture.Describe(result.Triggers)))
	p.Line("")
	for _, question := range result.Questions {
		p.Wrap(p.Paint(terminal.Bold, question.ID)+"  ", question.Question)
		for _, fact := range question.Facts {
			p.Wrap("  - ", terminal.Safe(fact))
		}
		p.Wrap("  ", cmp.Or(terminal.Safe(question.Answer), p.Paint(terminal.Yellow, "not reviewed")))
	}
	p.Line("")
	if result.DataFlow != "" {
		p.Line("%s", terminal.SafeLines(result.DataFlow))
	}
}
