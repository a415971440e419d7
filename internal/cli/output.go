package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// choice is a flag that takes one of a few words.
type choice struct {
	value *string
	valid []string
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.valid, "|") }

func (c choice) Set(value string) error {
	if !slices.Contains(c.valid, value) {
		return fmt.Errorf("choose from %s", strings.Join(c.valid, ", "))
	}
	*c.value = value
	return nil
}

// choiceFlag adds a flag whose default is the first valid word.
func choiceFlag(command *cobra.Command, value *string, name, usage string, valid ...string) {
	*value = valid[0]
	command.Flags().Var(choice{value, valid}, name, usage)
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(valid, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

// formatFlag adds --format with text, json and any further formats.
func formatFlag(command *cobra.Command, format *string, more ...string) {
	choiceFlag(command, format, "format", "how to print the result", append([]string{"text", "json"}, more...)...)
}

func writeJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
