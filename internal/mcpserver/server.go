// Package mcpserver offers lingflow's engines as MCP tools. No tool approves
// anything, runs the project's code, or reads a file outside the project.
//
// [New] lists the tools, and each is in a file named for its subject. files.go guards the
// paths that they are given, and http.go is the transport beside stdio.
package mcpserver

import (
	"context"
	"io"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/version"
	"github.com/lingflow/lingflow/internal/workflow/executor"
)

// Server serves one project.
type Server struct {
	root       string
	openEngine func() (*executor.Engine, error)
	mcp        *mcp.Server
}

// New returns a server for the project around dir. openEngine gives the user's runs.
func New(dir string, openEngine func() (*executor.Engine, error)) (*Server, error) {
	checkout, err := repo.Open(dir)
	if err != nil {
		return nil, err
	}
	s := &Server{checkout.Root, openEngine, mcp.NewServer(&mcp.Implementation{Name: "lingflow", Version: version.String()}, nil)}
	add(s, "check_code", s.checkCode, "Judge code for security flaws, secrets, tests that prove nothing and weakened tests. "+
		"Gives approve, review (a person must decide) or reject, with each finding's CWE and fix. Runs no tests. "+
		"Use base to judge only your change, or path and content to judge a file before writing it.")
	add(s, "compress_context", s.compressContext, "Shorten a conversation or a Markdown context file by cutting its least valuable lines. "+
		"Keeps system messages, the task, order and tool-call pairs. Give one of messages, text and file.")
	add(s, "score_messages", s.scoreMessages, "Score each message of a conversation from 0 to 100 for how much it still matters, with the reasons. "+
		"Give one of messages, text and file.")
	add(s, "expand_output", expandOutput, "Get the lines that lingflow cut from a command's output, by the id in its last line. "+
		"Prefer match or a range to the whole.")
	add(s, "schedule_tasks", s.scheduleTasks, "Plan tasks onto parallel workers by their dependencies, skills and files. "+
		"Gives each task's worker, start and end in minutes, and the critical path. Starts nothing. Give tasks or file.")
	add(s, "trace_requirement", s.traceRequirement, "Trace a requirement to its criteria, tests with their last results, code, tasks and commits, "+
		"and show what is missing. Without id, lists every requirement's status and the gaps. Runs no tests.")
	add(s, "run_status", s.runStatus, "List this project's lingflow runs, or show one: its state, its steps, and what it waits for.")
	return s, nil
}

// add registers a tool whose result is text if it is a string, and otherwise JSON.
func add[In any](s *Server, name string, handle func(context.Context, In) (any, error), description string) {
	tool := &mcp.Tool{Name: name, Description: description, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)}}
	mcp.AddTool(s.mcp, tool, func(ctx context.Context, _ *mcp.CallToolRequest, input In) (*mcp.CallToolResult, any, error) {
		result, err := handle(ctx, input)
		if text, isText := result.(string); isText {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, err
		}
		return nil, result, err
	})
}

// ServeStdio serves one client until it closes its end.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	return s.mcp.Run(ctx, &mcp.IOTransport{Reader: io.NopCloser(in), Writer: unclosed{out}})
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }
