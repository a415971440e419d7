package cli

import "github.com/spf13/cobra"

func cleanCommands() []*cobra.Command { return nil }
