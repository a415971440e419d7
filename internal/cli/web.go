package cli

import (
	"fmt"
	"net"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lingflow/lingflow/internal/web"
)

type serveOptions struct {
	server         web.Server
	listen, format string
}

func serveCommand() *cobra.Command {
	var o serveOptions
	command := &cobra.Command{
		Use:   "serve",
		Short: "Follow runs and decide on them in a browser",
		Long:  "Follow runs and decide on them in a browser. The printed address holds a token: whoever has it decides as you.",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return o.run(command) },
	}
	flags := command.Flags()
	flags.StringVar(&o.listen, "listen", "127.0.0.1:0", "listen on `[HOST:]PORT`; port 0 is any free one")
	flags.StringSliceVar(&o.server.Hosts, "host", nil, "also answer to this host `NAME`, as behind a proxy")
	flags.BoolVar(&o.server.All, "all", false, "show the runs of every repository")
	formatFlag(command, &o.format)
	return command
}

func (o *serveOptions) run(command *cobra.Command) (err error) {
	if o.server.Engine, err = openEngine(); err != nil {
		return err
	}
	o.server.Project = repositoryHere()
	if !strings.Contains(o.listen, ":") {
		o.listen = "127.0.0.1:" + o.listen
	}
	listener, err := net.Listen("tcp", o.listen)
	if err != nil {
		return err
	}
	if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		fmt.Fprintln(command.ErrOrStderr(), "lingflow: other machines can reach this page, and it is not encrypted; put it behind TLS")
	}
	return o.server.Serve(command.Context(), listener, func(url string) {
		if o.format == "json" {
			_ = writeJSON(command.OutOrStdout(), map[string]string{"url": url}) // the page is served all the same
		} else {
			fmt.Fprintln(command.OutOrStdout(), url)
		}
	})
}
