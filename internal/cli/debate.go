package cli

import "github.com/spf13/cobra"

func debateCommands() []*cobra.Command { return nil }
