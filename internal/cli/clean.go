package cli

import (
	"io"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"github.com/lingflow/lingflow/internal/check/cleanup"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/report"
	"github.com/lingflow/lingflow/internal/terminal"
)

type cleanOptions struct {
	gate.Options
	format     string
	write, all bool
}

// cleaning is what `clean --format json` prints.
type cleaning struct {
	*cleanup.Plan
	Diff    string `json:"diff"`
	Written bool   `json:"written"`
}

func cleanCommand() *cobra.Command {
	var o cleanOptions
	command := &cobra.Command{
		Use:     "clean [PATH...]",
		Short:   "Show, or make, the safe edits that remove dead code",
		Long:    "Print a diff that removes unused imports, variables, private definitions and commented-out code,\nand the tokens that it saves. What cannot be removed safely is listed, with the reason.",
		Example: "  lingflow clean\n  lingflow clean --base main --write",
		RunE: func(command *cobra.Command, paths []string) error {
			o.Paths = paths
			return o.run(command)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&o.write, "write", false, "make the edits")
	baseFlag(command, &o.Base, "", "touch only the lines added since the merge base with `REF`")
	configFlag(command, &o.ConfigDir)
	flags.BoolVar(&o.all, "all", false, "list everything that is left, not only the first few")
	formatFlag(command, &o.format)
	return command
}

func (o *cleanOptions) run(command *cobra.Command) error {
	subject, err := gate.Open(command.Context(), o.Options)
	if err != nil {
		return err
	}
	defer subject.Close()
	plan, err := subject.Clean(command.Context())
	if err != nil {
		return err
	}
	result := cleaning{Plan: plan, Written: o.write}
	var diff strings.Builder
	var files []repo.Replacement
	for _, file := range plan.Files {
		diff.WriteString(udiff.Unified("a/"+file.Path, "b/"+file.Path, file.Before, file.After))
		files = append(files, repo.Replacement{Path: file.Path, Old: file.Before, New: file.After})
	}
	if result.Diff = diff.String(); o.write {
		if err := subject.Checkout.Replace(files); err != nil {
			return err
		}
	}
	if o.format == "json" {
		return writeJSON(command.OutOrStdout(), result)
	}
	return o.print(command.OutOrStdout(), result)
}

// print puts the diff first and indents nothing that git apply would take for a part of it.
func (o *cleanOptions) print(out io.Writer, result cleaning) error {
	printer := terminal.NewPrinter(out)
	for line := range strings.Lines(result.Diff) {
		if line = strings.TrimSuffix(line, "\n"); terminal.IsTerminal(out) || strings.ContainsFunc(line, isEscape) {
			line = printer.Paint(diffStyle(line), strings.TrimSuffix(line, "\r"))
		}
		printer.Line("%s", line)
	}
	if result.Diff != "" {
		printer.Line("")
	}
	o.printLeft(printer, result.Left)
	removed := terminal.Count(len(result.Removed), "leftover") + " from " + terminal.Count(len(result.Files), "file")
	switch saved := terminal.Count(result.TokensSaved, "token"); {
	case len(result.Files) == 0:
		printer.Line("Nothing is safe to remove: 0 tokens saved.")
	case o.write:
		printer.Line("Removed %s: %s saved.", removed, saved)
	default:
		printer.Line("`lingflow clean --write` would remove %s: %s saved.", removed, saved)
	}
	return printer.Err()
}

// isEscape reports whether a terminal would obey a character. Other lines are printed as they are, so that the diff applies.
func isEscape(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }

func (o *cleanOptions) printLeft(printer *terminal.Printer, left []cleanup.Left) {
	if len(left) == 0 {
		return
	}
	printer.Line("%s", printer.Paint(terminal.Bold, "Left for you:"))
	for index, item := range left {
		if index == report.DefaultLimit && !o.all {
			printer.Line("  and %d more; --all lists them", len(left)-index)
			break
		}
		printer.Wrap("  ", terminal.Safe(report.Location(item.Place)+" "+item.Message)+" "+printer.Paint(terminal.Faint, "Left because "+item.Reason+"."))
	}
	printer.Line("")
}
