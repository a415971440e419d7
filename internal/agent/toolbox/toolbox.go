// Package toolbox holds the tools with which a model works in a workspace. They
// run in lingflow's own process, so each holds itself to the workspace and to the
// role's scope.
package toolbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/agent"
)

// maxResult keeps one result from filling a model's context.
const maxResult = 40_000

// Tool is something that a model can call.
type Tool struct {
	Name, Description string
	// Schema is the JSON Schema of the tool's input.
	Schema map[string]any
	run    func(context.Context, workspace, input) (string, error)
}

// input has the parameters of all tools.
type input struct {
	Path, Pattern string
	Line          json.Number
	Content       *string
	Old           string  `json:"old_text"`
	New           *string `json:"new_text"`
}

type workspace struct {
	*os.Root
	request agent.Request
}

// RunTests is the name of the tool that runs the project's tests.
const RunTests = "run_tests"

// For returns the tools that a request allows, always in the same order.
func For(request agent.Request) []Tool {
	if request.Workspace == "" {
		return nil
	}
	tools := []Tool{
		{"read_file", "Read a file, or list a folder. Paths are relative to the project's root.", schema("path", "line?"), read},
		{"search", "Find the lines that match a regular expression, below a path. An empty pattern lists the files.", schema("pattern", "path?"), search},
	}
	if request.CanWrite != nil {
		tools = append(tools,
			Tool{"write_file", "Create or replace a file.", schema("path", "content"), write},
			Tool{"edit_file", "Replace old_text, which must occur exactly once in the file, with new_text.", schema("path", "old_text", "new_text"), edit},
			Tool{"delete_file", "Delete a file.", schema("path"), remove})
	}
	if request.RunTests != nil {
		tools = append(tools, Tool{RunTests, "Run the project's tests, with its installed dependencies, and report the results.", schema(), runTests})
	}
	return tools
}

// schema describes parameters. One that ends in "?" is optional.
func schema(parameters ...string) map[string]any {
	properties, required := map[string]any{}, []string{}
	for _, parameter := range parameters {
		name, optional := strings.CutSuffix(parameter, "?")
		properties[name] = map[string]string{"type": "string"}
		if name == "line" {
			properties[name] = map[string]string{"type": "integer", "description": "The line to start at."}
		}
		if !optional {
			required = append(required, name)
		}
	}
	return map[string]any{"type": "object", "properties": properties, "required": required}
}

// Call runs one of a request's tools. An error is for the model to read.
func Call(ctx context.Context, request agent.Request, name, arguments string) (string, error) {
	tools := For(request)
	index := slices.IndexFunc(tools, func(tool Tool) bool { return tool.Name == name })
	if index < 0 {
		return "", fmt.Errorf("this role has no tool %q", name)
	}
	var in input
	if err := json.Unmarshal([]byte(arguments), &in); err != nil && strings.TrimSpace(arguments) != "" {
		return "", fmt.Errorf("the arguments are not valid: %w", err)
	}
	request.Report(agent.Acted, strings.Join(strings.Fields(name+" "+in.Pattern+" "+in.Path), " "))
	root, err := os.OpenRoot(request.Workspace)
	if err != nil {
		return "", err
	}
	defer root.Close()
	text, err := tools[index].run(ctx, workspace{root, request}, in)
	return agent.Shorten(text, maxResult), err
}

func runTests(ctx context.Context, w workspace, _ input) (string, error) {
	return w.request.RunTests(ctx)
}

// relative returns a path from the workspace's root.
func relative(request agent.Request, path string) (string, error) {
	local := filepath.Clean(path)
	resolved, _ := filepath.EvalSymlinks(request.Workspace) // hosts give paths with their links resolved
	for _, root := range []string{request.Workspace, resolved} {
		if inside, err := filepath.Rel(root, path); err == nil && filepath.IsAbs(path) && filepath.IsLocal(inside) {
			local = inside
		}
	}
	if !filepath.IsLocal(local) {
		return "", fmt.Errorf("%s is outside the workspace", path)
	}
	return filepath.ToSlash(local), nil
}

// Writable returns a path from the workspace's root, or why the role may not write it.
func Writable(request agent.Request, path string) (string, error) {
	local, err := relative(request, path)
	if err != nil {
		return "", err
	}
	if request.CanWrite == nil {
		return "", errors.New("this role writes no files")
	}
	walked := request.Workspace
	for name := range strings.SplitSeq(local, "/") {
		if strings.EqualFold(name, ".git") || strings.EqualFold(name, ".lingflow") {
			return "", fmt.Errorf("no role may write in %s", name)
		}
		walked = filepath.Join(walked, name)
		switch info, err := os.Lstat(walked); {
		case err != nil: // it is to be made
		case info.Mode()&os.ModeSymlink != 0:
			return "", fmt.Errorf("%s leads through a symbolic link; write the real path", local)
		case !info.IsDir() && !info.Mode().IsRegular(): // writing to a pipe would wait for ever
			return "", fmt.Errorf("%s is not a plain file", local)
		}
	}
	return local, request.CanWrite(local)
}
