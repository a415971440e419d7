package cli

import "github.com/spf13/cobra"

func contextCommands() []*cobra.Command { return nil }
