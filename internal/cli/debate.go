package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/debate"
	"github.com/lingflow/lingflow/internal/factor"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/policy"
	"github.com/lingflow/lingflow/internal/repo"
)

const debateStatuses = "Exit status: 0 adopt, 1 reject, 2 could not do the job, 3 further experiments are needed."

type debateOptions struct {
	agentOptions
	rubric, config string
	output         outputOptions
}

func (o *debateOptions) bind(command *cobra.Command) {
	o.addFlags(command, "the `BACKEND` that plays the advocate and the critic")
	command.Flags().StringVar(&o.rubric, "rubric", "", "your own vetoes and briefs: a `NAME` in .lingflow/rubrics, or a file")
	configFlag(command, &o.config)
	o.output.addFlags(command, "html")
}

func debateCommand() *cobra.Command {
	var o debateOptions
	var base string
	command := &cobra.Command{
		Use:     "debate [DOCUMENT]",
		Short:   "Have an advocate and a critic argue over a change or a design",
		Long:    "Apply vetoes, have an advocate and a critic argue apart, and judge in code.\n\n" + debateStatuses,
		Example: "  lingflow debate --base main --agent claude\n  lingflow debate docs/design.md --agent claude",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			switch {
			case len(args) == 0:
				return o.debateChange(command, cmp.Or(base, "HEAD"))
			case base != "":
				return errors.New("debate either a document or, with --base, a change")
			case strings.EqualFold(filepath.Ext(args[0]), ".csv"):
				return o.debateFactor(command, args[0], factorFlags{argue: true})
			}
			return o.debateDesign(command, args[0])
		},
	}
	baseFlag(command, &base, "", "debate the change since the merge base with `REF` (default HEAD)")
	o.bind(command)
	return command
}

type factorFlags struct {
	start, notes string
	waive        []string
	argue        bool
}

func factorCommand() *cobra.Command {
	var o debateOptions
	var own factorFlags
	command := &cobra.Command{
		Use:     "factor FILE.csv",
		Short:   "Apply eight vetoes to a trading factor; with --agent, debate a survivor",
		Long:    "Judge a trading factor. The file has the columns date, asset, factor, and close or fwd_return;\noptionally regime, available_at, and existing factors as factor_NAME.\n\n" + debateStatuses,
		Example: "  lingflow factor momentum.csv --waive redundancy --format html -o momentum.html",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			own.argue = o.agent != ""
			return o.debateFactor(command, args[0], own)
		},
	}
	command.Flags().StringSliceVar(&own.waive, "waive", nil, "let these `VETOES` go unevaluated")
	command.Flags().StringVar(&own.start, "start", "", "the backtest's first `DATE`; by default the file's")
	command.Flags().StringVar(&own.notes, "notes", "", "a `FILE` that tells the two sides how the factor is built")
	o.bind(command)
	return command
}

func (o *debateOptions) debateChange(command *cobra.Command, base string) error {
	change, err := gate.Open(command.Context(), gate.Options{Base: base, ConfigDir: o.config})
	if err != nil {
		return err
	}
	defer change.Close()
	subject, err := debate.OfChange(command.Context(), change)
	if err != nil {
		return err
	}
	return o.decide(command, debate.Result{Subject: "The change since " + base}, debate.Change, subject, change.Policy, true)
}

func (o *debateOptions) debateDesign(command *cobra.Command, file string) error {
	rules, text, err := o.load(file)
	if err != nil {
		return err
	}
	if strings.TrimSpace(text) == "" || strings.Contains(text, "\x00") {
		return fmt.Errorf("%s holds no text to debate; save it as Markdown or plain text", file)
	}
	return o.decide(command, debate.Result{Subject: file}, debate.Design, debate.OfDesign(filepath.Base(file), text), rules, true)
}

func (o *debateOptions) debateFactor(command *cobra.Command, file string, flags factorFlags) error {
	rules, text, err := o.load(file)
	if err != nil {
		return err
	}
	settings := factor.Defaults()
	if err := rules.Decode(factor.SettingsFile, &settings); err != nil {
		return err
	}
	settings.Start, settings.Waive = cmp.Or(flags.start, settings.Start), append(settings.Waive, flags.waive...)
	panel, err := factor.Read(file, text)
	if err != nil {
		return err
	}
	figures, err := factor.Evaluate(command.Context(), panel, settings)
	if err != nil {
		return err
	}
	subject := debate.OfFactor(figures)
	if flags.notes != "" {
		notes, err := os.ReadFile(flags.notes)
		if err != nil {
			return err
		}
		subject.Show(filepath.Base(flags.notes), repo.Decode(notes))
	}
	return o.decide(command, debate.Result{Subject: file, Figures: figures}, debate.Factor, subject, rules, flags.argue)
}

// load returns the policy around the current folder, and a file's text.
func (o *debateOptions) load(file string) (*policy.Policy, string, error) {
	rules, err := policy.Find(".", o.config)
	if err != nil {
		return nil, "", err
	}
	raw, err := os.ReadFile(file)
	return rules, repo.Decode(raw), err
}

func (o *debateOptions) decide(command *cobra.Command, result debate.Result, kind *debate.Kind, subject *debate.Subject, rules *policy.Policy, argue bool) error {
	rubric, err := debate.LoadRubric(kind, o.rubric, rules)
	if err != nil {
		return err
	}
	if result.Outcome, err = debate.Screen(subject, rubric); err != nil {
		return err
	}
	if argue && result.Verdict != debate.Reject {
		err := o.consult(command, "debate", "the advocate and the critic are at work", func(ctx context.Context, backend agent.Backend, request agent.Request) error {
			return result.Argue(ctx, backend, request, subject, rubric)
		})
		if err != nil {
			return err
		}
	}
	if err := o.output.write(command, func(out io.Writer, format string) error { return renderDebate(out, format, result) }); err != nil {
		return err
	}
	return map[debate.Verdict]error{debate.Reject: statusRejected, debate.Experiment: statusWaiting}[result.Verdict]
}

func renderDebate(out io.Writer, format string, result debate.Result) error {
	switch format {
	case "json":
		return writeJSON(out, result)
	case "html":
		return result.HTML(out)
	}
	return printDebate(out, result)
}
