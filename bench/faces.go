package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"strings"

	"github.com/tidwall/gjson"
)

// The interfaces. Each but the Go API is timed as a whole process, from its start to its end.
const (
	cli     = "CLI"
	hook    = "hook"
	mcp     = "MCP"
	webPage = "web page"
	goAPI   = "Go API"
)

type object = map[string]any

// execute runs a program, and returns its output. A verdict is no failure, whichever way it goes.
func execute(dir, stdin string, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	command := exec.Command(args[0], args[1:]...)
	command.Dir, command.Stdin, command.Stdout, command.Stderr = dir, strings.NewReader(stdin), &stdout, &stderr
	err := command.Run()
	judges := args[0] != "go" && args[0] != "git"
	if status := command.ProcessState.ExitCode(); err == nil || judges && (status == 1 || status == 3) {
		return stdout.String(), nil
	}
	return "", fmt.Errorf("%s: %w\n%s", args, err, &stderr)
}

func run(dir, line string) error {
	_, err := execute(dir, "", strings.Fields(line)...)
	return err
}

func sendEvent(dir, name string, fields object) error {
	event := object{"session_id": "bench-" + strings.ReplaceAll(dir, "/", "-"), "cwd": dir, "hook_event_name": name}
	maps.Copy(event, fields)
	text, err := json.Marshal(event)
	if err == nil {
		_, err = execute(dir, string(text), "lingflow", "hook")
	}
	return err
}

// converse starts a server, lets talk speak with it, and ends it.
func converse(dir, name string, talk func(in io.Writer, out *bufio.Reader) error) error {
	server := exec.Command("lingflow", name)
	server.Dir = dir
	in, errIn := server.StdinPipe()
	out, errOut := server.StdoutPipe()
	if err := errors.Join(errIn, errOut, server.Start()); err != nil {
		return err
	}
	err := talk(in, bufio.NewReader(out))
	_, _ = server.Process.Signal(os.Interrupt), server.Wait() // only its answers matter
	return err
}

func callTool(dir, tool string, arguments object) error {
	return converse(dir, "mcp", func(in io.Writer, out *bufio.Reader) error {
		ask := func(id int, method string, params object) error {
			errAsk := json.NewEncoder(in).Encode(object{"jsonrpc": "2.0", "id": id, "method": method, "params": params})
			answer, err := out.ReadString('\n')
			if err == nil && (!gjson.Get(answer, "result").Exists() || gjson.Get(answer, "result.isError").Bool()) {
				err = errors.New(answer)
			}
			return errors.Join(errAsk, err)
		}
		if err := ask(1, "initialize", object{"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "bench", "version": "1"}}); err != nil {
			return err
		}
		fmt.Fprintln(in, `{"jsonrpc": "2.0", "method": "notifications/initialized"}`)
		return ask(2, "tools/call", object{"name": tool, "arguments": arguments})
	})
}

func loadPage(dir, page string) error {
	return converse(dir, "serve", func(_ io.Writer, out *bufio.Reader) error {
		address, err := out.ReadString('\n')
		if err != nil {
			return err
		}
		response, err := http.Get(strings.TrimSpace(address) + page)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if _, err := io.Copy(io.Discard, response.Body); err != nil || response.StatusCode == http.StatusOK {
			return err
		}
		return errors.New(response.Status)
	})
}
