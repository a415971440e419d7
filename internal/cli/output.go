package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lingflow/lingflow/internal/terminal"
)

// renderer writes one result in any format of its command.
type renderer func(out io.Writer, format string) error

func (render renderer) save(file, format string) error {
	var rendered bytes.Buffer
	if err := render(&rendered, format); err != nil {
		return err
	}
	return os.WriteFile(file, rendered.Bytes(), 0o666)
}

// outputOptions are --format and --output.
type outputOptions struct{ format, file string }

func (o *outputOptions) addFlags(command *cobra.Command, moreFormats ...string) {
	command.Flags().StringVarP(&o.file, "output", "o", "", "write the result to `FILE`, and the text summary to stderr")
	formatFlag(command, &o.format, moreFormats...)
}

func (o *outputOptions) write(command *cobra.Command, render renderer) error {
	if o.file == "" || o.file == "-" {
		return render(command.OutOrStdout(), o.format)
	}
	// A result that was paid for is shown even if it cannot be saved.
	return errors.Join(render.save(o.file, o.format), render(command.ErrOrStderr(), "text"))
}

func writeJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func diffStyle(line string) terminal.Style {
	switch {
	case strings.HasPrefix(line, "diff "), strings.HasPrefix(line, "--- a/"), strings.HasPrefix(line, "+++ b/"):
		return terminal.Bold
	case strings.HasPrefix(line, "@@"):
		return terminal.Cyan
	case strings.HasPrefix(line, "-"):
		return terminal.Red
	case strings.HasPrefix(line, "+"):
		return terminal.Green
	}
	return terminal.Plain
}

// printNext lists the commands that a person may want now.
func printNext(out *terminal.Printer, commands []string) {
	if len(commands) > 0 {
		out.Line("\nNext:")
	}
	for _, command := range commands {
		out.Line("  %s", out.Paint(terminal.Bold, command))
	}
}
