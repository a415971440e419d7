package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/lingflow/lingflow/internal/compress/store"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/testenv"
	"github.com/lingflow/lingflow/internal/tokens"
	"github.com/lingflow/lingflow/internal/workflow/executor"
)

type object = map[string]any

const (
	token  = "0123456789abcdef"
	unsafe = "import os\nfrom flask import request\n\ndef ping():\n    os.system(\"ping \" + request.args[\"host\"])\n"
)

// serve returns a project, and the address of its server.
func serve(t *testing.T) (dir, url string) {
	testenv.Isolate(t)
	dir = testenv.Repository(t, map[string]string{
		"old.py": unsafe, "tasks.yaml": "tasks: [{id: a, estimate: 5}]\n", ".gitignore": ".env\n", ".env": "KEY=1\n", "notes.md": "# Notes\n\nHello.\n",
		"specs/refund.md": "# Refund\n\n- AC-1 A refund is at most the payment.\n",
	})
	server, err := New(dir, func() (*executor.Engine, error) { return executor.Open(nil) })
	if err != nil {
		t.Fatal(err)
	}
	listener, err := Listen("0")
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = server.Serve(t.Context(), listener, token) }() // the client sees a failure
	return dir, "http://" + listener.Addr().String() + Endpoint
}

func connect(t *testing.T, url string) *mcp.ClientSession {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(context.Background(), &mcp.StreamableClientTransport{Endpoint: url + "?token=" + token}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return session
}

func call(t *testing.T, session *mcp.ClientSession, tool string, input object) (text string, failed bool) {
	t.Helper()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: input})
	if err != nil {
		t.Fatal(err)
	}
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

func TestDefinitionsAreSmall(t *testing.T) {
	_, url := serve(t)
	list, err := connect(t, url).ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	raw, _ := json.Marshal(list.Tools)
	size := tokens.Count(string(raw))
	if t.Logf("%d tools in %d tokens", len(list.Tools), size); size >= 2500 {
		t.Error("that is too many")
	}
}

func TestToolsAnswer(t *testing.T) {
	_, url := serve(t)
	session := connect(t, url)
	var log strings.Builder
	for index := range 500 {
		fmt.Fprintf(&log, "compiling module %d\n", index)
	}
	messages := []object{
		{"role": "user", "content": "Fix the build."}, {"role": "assistant", "content": log.String()},
		{"role": "user", "content": "Go on."}, {"role": "assistant", "content": "Done."},
	}
	for _, test := range []struct {
		tool       string
		input      object
		path, want string
	}{
		{"check_code", object{}, "[decision,findings.0.cwe.0]", `["reject",78]`},
		{"check_code", object{"base": "HEAD"}, "[decision,findings]", `["approve",[]]`},
		{"check_code", object{"path": "new.py", "content": unsafe}, "[decision,findings.0.path]", `["reject","new.py"]`},
		{"check_code", object{"path": "new.py", "content": "def f(:\n"}, "decision", "review"},
		{"compress_context", object{"messages": messages, "budget": 200}, "messages.0.content", "Fix the build."},
		{"compress_context", object{"messages": messages, "budget": 200}, "[tokens_after].#(<=200)#|#", "1"},
		{"score_messages", object{"messages": messages}, "messages.0.score", "100"},
		{"score_messages", object{"file": "notes.md"}, "messages.0.role", "note"},
		{"schedule_tasks", object{"file": "tasks.yaml"}, "makespan", "5"},
		{"schedule_tasks", object{"tasks": []object{{"id": "a", "estimate": 2}, {"id": "b", "estimate": 3, "needs": []string{"a"}}}}, "makespan", "5"},
		{"trace_requirement", object{}, "requirements.0.id", "refund"},
		{"trace_requirement", object{"id": "refund/AC-1"}, "criteria.0.state", "untested"},
		{"run_status", object{}, "runs", "[]"},
	} {
		if text, failed := call(t, session, test.tool, test.input); failed || gjson.Get(text, test.path).String() != test.want {
			t.Errorf("%s: %s is not %s in %.600s", test.tool, test.path, test.want, text)
		}
	}

	originals, _ := store.Open()
	shrunk, _, _ := originals.Shrink("make", log.String())
	words := strings.Fields(strings.TrimSuffix(shrunk, "]\n"))
	if text, _ := call(t, session, "expand_output", object{"id": words[len(words)-1], "match": "module 250"}); text != "251:compiling module 250\n" {
		t.Errorf("expanded to %q", text)
	}
}

func TestToolsRefuseWhatIsNotTheProjects(t *testing.T) {
	dir, url := serve(t)
	outside := t.TempDir()
	testenv.Write(t, outside, map[string]string{"a.md": "# Private\n"})
	if err := os.Symlink(outside, filepath.Join(dir, "link")); err != nil {
		t.Fatal(err)
	}
	session := connect(t, url)
	for _, path := range []string{outside + "/a.md", "../" + filepath.Base(outside) + "/a.md", "link/a.md", ".env", ".git/config"} {
		for tool, field := range map[string]string{"check_code": "path", "compress_context": "file", "schedule_tasks": "file"} {
			if text, failed := call(t, session, tool, object{field: path}); !failed || !strings.Contains(text, "the project") {
				t.Errorf("%s of %s gave %s", tool, path, text)
			}
		}
	}
	for tool, input := range map[string]object{"expand_output": {"id": "../reviews"}, "run_status": {"run": "0123456789"}, "score_messages": {}, "trace_requirement": {"id": "../a"}} {
		if text, failed := call(t, session, tool, input); !failed {
			t.Errorf("%s gave %s", tool, text)
		}
	}
}

func TestHTTPNeedsTheTokenAndALocalCaller(t *testing.T) {
	_, url := serve(t)
	for _, test := range []struct {
		bearer, origin, host string
		want                 int
	}{
		{token, "", "", http.StatusOK},
		{"", "", "", http.StatusUnauthorized},
		{token + "0", "", "", http.StatusUnauthorized},
		{token, "https://example.com", "", http.StatusForbidden},
		{token, "null", "", http.StatusForbidden},
		{token, "", "example.com", http.StatusForbidden},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(`{"jsonrpc": "2.0", "id": 1, "method": "ping"}`))
		request.Host, request.Header = test.host, http.Header{
			"Authorization": {"Bearer " + test.bearer}, "Origin": {test.origin}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != test.want {
			t.Errorf("%+v: got %s", test, response.Status)
		}
	}
	if _, err := Listen("example.com:0"); err == nil || !strings.Contains(err.Error(), "not a loopback") {
		t.Errorf("got %v", err)
	}
}

func TestServersThatStartTogetherShareAToken(t *testing.T) {
	testenv.Isolate(t)
	t.Setenv(TokenVariable, "")
	taken := make([]string, 8)
	var starting sync.WaitGroup
	for index := range taken {
		starting.Go(func() { taken[index], _, _ = Token() }) // a failure gives ""
	}
	if starting.Wait(); taken[0] == "" || len(lists.Union(taken)) != 1 {
		t.Errorf("got %q", taken)
	}
}
