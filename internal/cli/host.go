package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lingflow/lingflow/internal/hook"
	"github.com/lingflow/lingflow/internal/mcpserver"
	"github.com/lingflow/lingflow/internal/sandbox"
	"github.com/lingflow/lingflow/internal/terminal"
)

func hookCommand() *cobra.Command {
	options := hook.Options{Background: sandbox.Respawn}
	command := &cobra.Command{
		Use:   "hook",
		Short: "Answer one hook event of Claude Code or Codex",
		Long:  "Answer one hook event of Claude Code or Codex, read as JSON from standard input.\n`lingflow init` has them call this. The exit status follows their protocol.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if terminal.IsTerminal(command.InOrStdin()) {
				return errors.New("a coding agent calls this, with an event on standard input; set that up with: lingflow init")
			}
			err := hook.Run(command.Context(), options, command.InOrStdin(), command.OutOrStdout(), command.ErrOrStderr())
			if errors.Is(err, hook.ErrBlocked) {
				return statusFailed
			}
			return err
		},
	}
	command.Flags().BoolVar(&options.Plugin, "plugin", false, "do nothing if the project's own settings call lingflow too")
	return command
}

func mcpCommand() *cobra.Command {
	var address, dir string
	command := &cobra.Command{
		Use:     "mcp",
		Short:   "Serve lingflow's tools over the Model Context Protocol",
		Example: "  lingflow mcp\n  lingflow mcp --http 7391",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			server, err := mcpserver.New(dir, openEngine)
			if err != nil {
				return err
			}
			if address == "" {
				return server.ServeStdio(command.Context(), command.InOrStdin(), command.OutOrStdout())
			}
			token, source, err := mcpserver.Token()
			if err != nil {
				return err
			}
			listener, err := mcpserver.Listen(address)
			if err != nil {
				return err
			}
			fmt.Fprintf(command.ErrOrStderr(), "Serving MCP at http://%s%s\nThe bearer token is in %s\n", listener.Addr(), mcpserver.Endpoint, source)
			return server.Serve(command.Context(), listener, token)
		},
	}
	command.Flags().StringVar(&address, "http", "", "serve streamable HTTP on this loopback `[HOST:]PORT`, in place of stdio")
	command.Flags().StringVar(&dir, "dir", ".", "serve the project around `DIR`")
	return command
}
