package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lingflow/lingflow/internal/sandbox"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/trace"
)

type traceOptions struct {
	format, tasks string
	tests, strict bool
	sandbox       sandbox.Options
}

func traceCommand() *cobra.Command {
	var o traceOptions
	command := &cobra.Command{
		Use:   "trace [REQUIREMENT]",
		Short: "Link requirements to their tests, code and commits, and show the gaps",
		Long: "Link each requirement to its criteria, tasks, tests, code and commits, and show the gaps both ways.\n" +
			"It runs none of the project's code unless you pass --tests.",
		Example: "  lingflow trace\n  lingflow trace refund\n  lingflow trace --tests --strict\n  lingflow trace --format csv > trace.csv",
		Args:    cobra.MaximumNArgs(1),
		RunE:    func(command *cobra.Command, args []string) error { return o.run(command, strings.Join(args, "")) },
	}
	flags := command.Flags()
	flags.BoolVar(&o.tests, "tests", false, "first run each criterion's tests, and record the code that they run")
	flags.BoolVar(&o.strict, "strict", false, "exit 1 if something implemented or released is not verified, or a spec cannot be read")
	flags.StringVar(&o.tasks, "tasks", "", "also link the planned tasks in `FILE`")
	sandboxFlags(command, &o.sandbox.AllowNetwork, &o.sandbox.Disabled, "the tests")
	formatFlag(command, &o.format, "markdown", "csv")
	command.AddCommand(
		traceEditCommand("link", "Enter what cannot be derived: a title, status, parent, dependency or link"),
		traceEditCommand("unlink", "Remove what was entered"))
	return command
}

func (o *traceOptions) run(command *cobra.Command, id string) error {
	var options trace.Options
	if o.tasks != "" {
		file, err := loadTasks(command.InOrStdin(), o.tasks)
		if err != nil {
			return err
		}
		options.Tasks = file.Tasks
	}
	matrix, err := traceOf(command, options, id)
	if err == nil && o.tests {
		if err = o.measure(command, options, matrix); err == nil {
			matrix, err = traceOf(command, options, id)
		}
	}
	if err == nil {
		err = o.print(command.OutOrStdout(), matrix, id != "")
	}
	if err == nil && o.strict && !matrix.Sound() {
		return statusRejected
	}
	return err
}

// traceOf returns the whole matrix, or that of one requirement and those below it.
func traceOf(command *cobra.Command, options trace.Options, id string) (*trace.Matrix, error) {
	matrix, err := trace.Build(command.Context(), options)
	if err != nil || id == "" {
		return matrix, err
	}
	return matrix.From(id)
}

func (o *traceOptions) measure(command *cobra.Command, options trace.Options, shown *trace.Matrix) error {
	progress := terminal.NewProgress(command.ErrOrStderr())
	defer progress.Done()
	return trace.Measure(command.Context(), options, trace.Trial{
		Sandbox:  o.sandbox,
		Progress: func(_ string, done, total int) { progress.Update("testing criteria", done, total) },
		Wanted: func(r *trace.Requirement, _ *trace.Criterion) bool {
			return slices.ContainsFunc(shown.Requirements, func(other *trace.Requirement) bool { return other.ID == r.ID })
		},
	})
}

func (o *traceOptions) print(stdout io.Writer, matrix *trace.Matrix, detailed bool) error {
	switch o.format {
	case "json":
		return writeJSON(stdout, matrix)
	case "markdown":
		return matrix.Markdown(stdout)
	case "csv":
		return matrix.CSV(stdout)
	}
	return printTrace(stdout, matrix, detailed)
}

// traceEdit holds the flags of link and unlink.
type traceEdit struct {
	trace.Fact
	dependencies, tests, code, tasks, commits, branches, pullRequests []string
	format                                                            string
}

func traceEditCommand(verb, short string) *cobra.Command {
	var o traceEdit
	command := &cobra.Command{
		Use: verb + " REQUIREMENT", Short: short, Long: short + ".\nIt is kept in " + trace.Dir + "/REQUIREMENT.yaml, for you to commit.",
		Example: "  lingflow trace " + verb + " refund --parent REQ-4\n  lingflow trace " + verb + " refund --criterion AC-2 --test tests/test_pay.py::test_zero",
		Args:    cobra.ExactArgs(1),
		RunE:    func(command *cobra.Command, args []string) error { return o.run(command, verb, args[0]) },
	}
	flags := command.Flags()
	flags.StringVar(&o.Title, "title", "", "its title, as `TEXT`")
	flags.StringVar((*string)(&o.Status), "status", "", "its `STAGE`: draft, approved, in_progress, implemented, released or cancelled")
	flags.StringVar(&o.Parent, "parent", "", "the `REQUIREMENT` that it is a part of")
	flags.StringArrayVar(&o.dependencies, "depends-on", nil, "a `REQUIREMENT` that it needs")
	flags.StringArrayVar(&o.tests, "test", nil, "a test, as `FILE::NAME`, or a file of them")
	flags.StringVar(&o.Criterion, "criterion", "", "the `ID` of the criterion that --test checks")
	flags.StringArrayVar(&o.code, "code", nil, "a `FILE` that no coverage shows; a change to it lapses the requirement")
	flags.StringArrayVar(&o.tasks, "task", nil, "a task's or ticket's `ID`")
	flags.StringArrayVar(&o.commits, "commit", nil, "a commit's `ID`")
	flags.StringArrayVar(&o.branches, "branch", nil, "a branch's `NAME`")
	flags.StringArrayVar(&o.pullRequests, "pull-request", nil, "a pull request's number or `URL`")
	formatFlag(command, &o.format)
	return command
}

func (o *traceEdit) run(command *cobra.Command, verb, id string) error {
	facts := o.facts()
	if len(facts) == 0 {
		return errors.New("say what to " + verb + "; see: lingflow trace " + verb + " --help")
	}
	edit := trace.Edit{Add: facts}
	if verb == "unlink" {
		edit = trace.Edit{Remove: facts}
	}
	file, err := trace.Enter(command.Context(), trace.Options{}, id, edit)
	if err != nil {
		return err
	}
	if o.format == "json" {
		return writeJSON(command.OutOrStdout(), map[string]string{"file": file})
	}
	_, err = fmt.Fprintln(command.OutOrStdout(), "Wrote", terminal.Safe(file))
	return err
}

func (o *traceEdit) facts() []trace.Fact {
	facts := []trace.Fact{{Title: o.Title}, {Status: o.Status}, {Parent: o.Parent}}
	add := func(values []string, fact func(string) trace.Fact) {
		for _, value := range values {
			facts = append(facts, fact(value))
		}
	}
	add(o.dependencies, func(id string) trace.Fact { return trace.Fact{DependsOn: id} })
	add(o.tests, func(test string) trace.Fact { return trace.Fact{Test: test, Criterion: o.Criterion} })
	add(o.code, func(file string) trace.Fact { return trace.Fact{Code: file} })
	add(o.tasks, func(id string) trace.Fact { return trace.Fact{Task: id} })
	add(o.commits, func(id string) trace.Fact { return trace.Fact{Commit: id} })
	add(o.branches, func(name string) trace.Fact { return trace.Fact{Branch: name} })
	add(o.pullRequests, func(name string) trace.Fact { return trace.Fact{PullRequest: name} })
	if len(o.tests) == 0 {
		facts = append(facts, trace.Fact{Criterion: o.Criterion}) // which is refused
	}
	return slices.DeleteFunc(facts, func(fact trace.Fact) bool { return fact == trace.Fact{} })
}
