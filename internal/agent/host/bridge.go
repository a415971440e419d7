package host

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"net"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/lingflow/lingflow/internal/agent/toolbox"
)

// serve lets the host call back, on loopback and with this session's token.
func (s *Session) serve() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	s.URL, s.token = "http://"+listener.Addr().String(), rand.Text()
	tools := s.tools()
	routes := http.NewServeMux()
	routes.HandleFunc("POST /write", s.judgeWrite)
	routes.Handle("/mcp", mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return tools }, &mcp.StreamableHTTPOptions{Stateless: true}))
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+s.token)) != 1 {
			http.Error(w, "wrong token", http.StatusForbidden)
			return
		}
		routes.ServeHTTP(w, r)
	})}
	go func() { _ = server.Serve(listener) }() // it ends only when closed
	s.closers = append(s.closers, func() {
		_ = server.Close()
		s.testing.Lock() // no test run outlives the request
		defer s.testing.Unlock()
	})
	return nil
}

// Headers returns those that a call to [Session.URL] needs.
func (s *Session) Headers() map[string]string {
	return map[string]string{"Authorization": "Bearer " + s.token}
}

// HasTools reports whether "/mcp" offers anything.
func (s *Session) HasTools() bool { return s.Request.Workspace != "" && s.Request.RunTests != nil }

func (s *Session) tools() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "lingflow", Version: "1"}, nil)
	for _, tool := range toolbox.For(s.Request) {
		if tool.Name == toolbox.RunTests {
			server.AddTool(&mcp.Tool{Name: tool.Name, Description: tool.Description, InputSchema: tool.Schema}, s.runTests)
		}
	}
	return server
}

func (s *Session) runTests(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	s.testing.Lock()
	defer s.testing.Unlock()
	resume := s.watchdog.Pause()
	defer resume()
	report, err := toolbox.Call(s.ctx, s.Request, toolbox.RunTests, "")
	if err != nil {
		report = err.Error()
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: report}}, IsError: err != nil}, nil
}

// judgeWrite answers Claude Code's PreToolUse hook.
func (s *Session) judgeWrite(w http.ResponseWriter, r *http.Request) {
	var call struct {
		Input struct {
			File     string `json:"file_path"`
			Notebook string `json:"notebook_path"`
		} `json:"tool_input"`
	}
	err := json.NewDecoder(r.Body).Decode(&call)
	if err == nil {
		_, err = toolbox.Writable(s.Request, cmp.Or(call.Input.File, call.Input.Notebook))
	}
	decision := map[string]string{"hookEventName": "PreToolUse", "permissionDecision": "allow"}
	if err != nil {
		decision["permissionDecision"], decision["permissionDecisionReason"] = "deny", err.Error()
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]any{"hookSpecificOutput": decision}) // without an answer the host refuses the write
}
