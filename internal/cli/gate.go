package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/report"
	"github.com/lingflow/lingflow/internal/terminal"
)

var verdictFormats = []string{"text", "json", "sarif", "markdown", "html", "github", "gitlab"}

type checkOptions struct {
	gate.Options
	output  outputOptions
	failOn  string
	reports []string
	all     bool
}

func checkCommand() *cobra.Command {
	var o checkOptions
	command := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Judge a tree or a change: security, honest tests, the team's principles",
		Long: "Judge a tree or a change, with no model, account or network.\n\n" +
			"Exit status: 0 approve, 1 reject, 2 could not check, 3 review by a person.",
		Example: "  lingflow check\n  lingflow check --base main --tests\n  lingflow check --format sarif -o lingflow.sarif",
		RunE: func(command *cobra.Command, paths []string) error {
			o.Paths = paths
			return o.run(command)
		},
	}
	flags := command.Flags()
	baseFlag(command, &o.Base, "", "judge the change since the merge base with `REF`, untracked files included")
	flags.BoolVar(&o.Staged, "staged", false, "judge what is staged for the next commit")
	listFlag(command, &o.Only, "only", "run only these `CHECKS`: %s", gate.CheckNames())
	flags.BoolVar(&o.Tests.Run, "tests", false, "run the project's tests in the sandbox, with coverage")
	flags.BoolVar(&o.Tests.Mutate, "mutate", false, "also mutate the code, to see whether the tests notice")
	sandboxFlags(command, &o.Tests.AllowNetwork, &o.Tests.NoSandbox, "the tests")
	configFlag(command, &o.ConfigDir)
	flags.BoolVar(&o.NoCache, "no-cache", false, "neither read nor write the cache")
	flags.StringSliceVar(&o.Accept, "accept", nil, "accept the review with this `ID`")
	flags.BoolVar(&o.all, "all", false, fmt.Sprintf("show every finding in text, not only the worst %d", report.DefaultLimit))
	flags.StringArrayVar(&o.reports, "report", nil, "also write `FORMAT=FILE`; may be repeated")
	choiceFlag(command, &o.failOn, "fail-on", "the mildest decision that exits with a failure", "review", "reject")
	o.output.addFlags(command, verdictFormats[2:]...)
	command.MarkFlagsMutuallyExclusive("staged", "tests")
	command.MarkFlagsMutuallyExclusive("staged", "mutate")
	return command
}

func (o *checkOptions) run(command *cobra.Command) error {
	for index, name := range o.Only {
		o.Only[index] = strings.TrimSpace(name)
	}
	for _, extra := range o.reports {
		if format, file, _ := strings.Cut(extra, "="); file == "" || !slices.Contains(verdictFormats, format) {
			return fmt.Errorf("--report %s is not FORMAT=FILE; choose a format from %s", extra, strings.Join(verdictFormats, ", "))
		}
	}
	progress := terminal.NewProgress(command.ErrOrStderr())
	o.Progress, o.Extra = progress.Update, gate.Registered()
	verdict, err := gate.Check(command.Context(), o.Options)
	progress.Done()
	if err != nil {
		return err
	}
	if err := o.print(command, verdict); err != nil {
		return err
	}
	if verdict.Decision == gate.Review && len(o.Accept) > 0 && !slices.Contains(o.Accept, "") {
		fmt.Fprintln(command.ErrOrStderr(), "lingflow: --accept names another review; the code or the policy has changed since")
	}
	switch {
	case verdict.Decision == gate.Reject:
		return statusRejected
	case verdict.Decision == gate.Review && o.failOn == "review":
		return statusWaiting
	}
	return nil
}

func (o *checkOptions) print(command *cobra.Command, verdict *gate.Verdict) error {
	render := renderer(func(out io.Writer, format string) error { return o.render(out, format, verdict) })
	for _, extra := range o.reports {
		format, file, _ := strings.Cut(extra, "=")
		if err := render.save(file, format); err != nil {
			return err
		}
	}
	return o.output.write(command, render)
}

func (o *checkOptions) render(out io.Writer, format string, verdict *gate.Verdict) error {
	switch format {
	case "json":
		return writeJSON(out, verdict)
	case "sarif":
		return report.SARIF(out, verdict, nil)
	case "markdown":
		return report.Markdown(out, verdict)
	case "html":
		return report.HTML(out, verdict)
	case "github":
		return report.GitHub(out, verdict)
	case "gitlab":
		return report.GitLab(out, verdict)
	}
	if o.all {
		return report.Text(out, verdict, 0)
	}
	return report.Text(out, verdict, report.DefaultLimit)
}
