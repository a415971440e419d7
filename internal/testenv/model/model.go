// Package model is a scripted model on loopback, for driving real agent hosts and
// SDKs in tests. It speaks Anthropic Messages, OpenAI Responses and OpenAI Chat
// Completions, and records every request.
package model

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Every reply reports this usage, unless its step says otherwise.
const (
	InputTokens  = 100
	OutputTokens = 10
)

// Step is one reply: text, a call of a tool, or an error.
type Step struct {
	Text string
	// Tool is called with Input. For Responses, a string Input makes it a custom tool, as apply_patch is.
	Tool      string
	Input     any
	Namespace string // of a tool, for Responses
	Thinking  string // for Messages

	InputTokens, CachedTokens int
	// Truncated says that the reply hit its limit on tokens.
	Truncated bool

	// Status, if set, is an HTTP error whose message is Text.
	Status int
	Header map[string]string
	// Hang sends nothing until the client leaves. Drop closes the stream halfway.
	Hang, Drop bool
}

// Request is one call of the model.
type Request struct {
	Path   string
	Header http.Header
	Body   string
}

// Server is a running model.
type Server struct {
	URL string

	mutex    sync.Mutex
	reply    func(Request) Step
	requests []Request
}

// Start serves steps in order until the test ends. After the last it says "done".
func Start(t testing.TB, steps ...Step) *Server {
	return StartFunc(t, func(Request) Step {
		if len(steps) == 0 {
			return Step{Text: "done"}
		}
		step := steps[0]
		steps = steps[1:]
		return step
	})
}

// StartFunc serves what reply returns, one request at a time, until the test ends.
func StartFunc(t testing.TB, reply func(Request) Step) *Server {
	s := &Server{reply: reply}
	server := httptest.NewServer(s)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL
	return s
}

// Requests returns the calls so far.
func (s *Server) Requests() []Request {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var speak func(*stream, Step)
	switch path := r.URL.Path; {
	case r.Method != http.MethodPost:
	case strings.HasSuffix(path, "/messages"):
		speak = messages
	case strings.HasSuffix(path, "/responses"):
		speak = responses
	case strings.HasSuffix(path, "/chat/completions"):
		speak = chat
	}
	body, err := io.ReadAll(r.Body)
	if speak == nil || err != nil {
		http.NotFound(w, r)
		return
	}
	step, serial := s.next(Request{r.URL.Path, r.Header, string(body)})
	for name, value := range step.Header {
		w.Header().Set(name, value)
	}
	switch {
	case step.Hang:
		<-r.Context().Done()
	case step.Status != 0:
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(step.Status)
		_ = json.NewEncoder(w).Encode(object{"type": "error", "error": object{"type": "api_error", "message": step.Text}}) // the client may have left
	default:
		var asked struct{ Model string }
		_ = json.Unmarshal(body, &asked) // the name is only echoed
		w.Header().Set("Content-Type", "text/event-stream")
		speak(&stream{w, serial, asked.Model}, step)
	}
}

func (s *Server) next(request Request) (Step, int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.requests = append(s.requests, request)
	step := s.reply(request)
	if step.InputTokens == 0 {
		step.InputTokens = InputTokens
	}
	return step, len(s.requests)
}
