package openai

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/agent/loop"
	"github.com/lingflow/lingflow/internal/agent/toolbox"
	"github.com/lingflow/lingflow/internal/compress"
)

// exchange sends a short conversation to a server that answers with events, and returns what each side heard.
func exchange(t *testing.T, api string, events ...string) (request string, reply loop.Reply, err error) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request = fmt.Sprintf(`{"path": %q, "key": %q, "type": %q, "body": %s}`, r.URL.RequestURI(), r.Header.Get("Authorization"), r.Header.Get("Content-Type"), body)
		fmt.Fprint(w, "data: "+strings.Join(events, "\n\ndata: ")+"\n\n")
	}))
	defer server.Close()
	t.Setenv("SERVER_KEY", "dummy-key")
	backend, err := Open("m", agent.Settings{Models: map[string]agent.Model{"m": {BaseURL: server.URL + "/v1/", KeyEnv: "SERVER_KEY", API: api, MaxOutputTokens: 9}}})
	if err != nil {
		t.Fatal(err)
	}
	reply, err = backend.(loop.Backend).Provider(t.Context(), loop.Call{
		System: "role", Alive: func() {},
		Tools: []toolbox.Tool{{Name: "read", Description: "Reads.", Schema: map[string]any{"type": "object"}}},
		History: []compress.Message{
			{Role: compress.User, Parts: []compress.Part{{Kind: compress.Text, Text: "task"}}},
			{Role: compress.Assistant, Parts: []compress.Part{
				{Kind: compress.Thinking, Text: `{"type":"reasoning"}`}, {Kind: compress.Text, Text: "look"}, {Kind: compress.Call, ID: "c1", Name: "read", Text: "{}"},
			}},
			{Role: compress.User, Parts: []compress.Part{{Kind: compress.Output, ID: "c1", Text: "file"}}},
		},
	})
	return request, reply, err
}

// The right values are what OpenAI's own client sends for this conversation.
func TestRequestsHaveEachProtocolsShape(t *testing.T) {
	for api, want := range map[string]string{
		"chat": `{"path": "/v1/chat/completions", "key": "Bearer dummy-key", "type": "application/json", "body": {
			"model": "m", "max_tokens": 9, "stream": true, "stream_options": {"include_usage": true},
			"tools": [{"type": "function", "function": {"name": "read", "description": "Reads.", "parameters": {"type": "object"}}}],
			"messages": [{"role": "system", "content": "role"}, {"role": "user", "content": "task"},
				{"role": "assistant", "content": "look", "reasoning_content": "{\"type\":\"reasoning\"}",
					"tool_calls": [{"id": "c1", "type": "function", "function": {"name": "read", "arguments": "{}"}}]},
				{"role": "tool", "tool_call_id": "c1", "content": "file"}]}}`,
		"responses": `{"path": "/v1/responses", "key": "Bearer dummy-key", "type": "application/json", "body": {
			"model": "m", "max_output_tokens": 9, "stream": true, "instructions": "role", "store": false, "include": ["reasoning.encrypted_content"],
			"tools": [{"type": "function", "name": "read", "description": "Reads.", "parameters": {"type": "object"}, "strict": false}],
			"input": [{"role": "user", "content": "task"}, {"type": "reasoning"}, {"role": "assistant", "content": "look"},
				{"type": "function_call", "call_id": "c1", "name": "read", "arguments": "{}"},
				{"type": "function_call_output", "call_id": "c1", "output": "file"}]}}`,
	} {
		if got, _, _ := exchange(t, api); !reflect.DeepEqual(gjson.Parse(got).Value(), gjson.Parse(want).Value()) {
			t.Errorf("%s: sent %s", api, got)
		}
	}
}

func TestRepliesAreReadAsServersSendThem(t *testing.T) {
	for name, c := range map[string]struct {
		api    string
		events []string
		want   string
	}{
		"pieces of thought, text and a call": {"chat", []string{
			`{"choices":[{"delta":{"content":null,"reasoning_content":"h"}}],"usage":null}`,
			`{"choices":[{"delta":{"content":"a","reasoning_content":"m"}}]}`,
			`{"choices":[{"delta":{"content":"b","tool_calls":[{"index":0,"id":"c","function":{"name":"read","arguments":"{"}}]}}]}`,
			`{"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":"}"}}]},"finish_reason":"tool_calls"}]}`,
			`{"choices":[],"usage":{"prompt_tokens":7,"completion_tokens":2,"prompt_tokens_details":{"cached_tokens":3}}}`, "[DONE]",
		}, "hm|ab|c read {}|4+3+2"},
		"two calls at one index": {"chat", []string{
			`{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"c","function":{"name":"read","arguments":"{}"}}]}}]}`,
			`{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"d","function":{"name":"list","arguments":"{}"}}]},"finish_reason":"stop"}]}`,
		}, "|c read {}|d list {}|0+0+0"},
		"a refusal":           {"chat", []string{`{"choices":[{"delta":{"refusal":"no"},"finish_reason":"stop"}]}`}, "|0+0+0 refused"},
		"an error mid-stream": {"chat", []string{`{"error":{"message":"overloaded"}}`}, "overloaded"},
		"no end":              {"chat", []string{`{"choices":[{"delta":{"content":"a"}}]}`}, "ended early"},
		"reasoning, text and a call": {"responses", []string{`{"type":"response.completed","response":{"status":"completed","error":null,"output":[` +
			`{"type":"reasoning","encrypted_content":"x"},{"type":"message","content":[{"type":"output_text","text":"a"}]},` +
			`{"type":"function_call","call_id":"c","name":"read","arguments":"{}"}],` +
			`"usage":{"input_tokens":7,"output_tokens":2,"input_tokens_details":{"cached_tokens":3}}}}`,
		}, `{"type":"reasoning","encrypted_content":"x"}|a|c read {}|4+3+2`},
		"a filtered response": {"responses", []string{
			`{"type":"response.incomplete","response":{"status":"incomplete","incomplete_details":{"reason":"content_filter"}}}`}, "0+0+0 refused"},
		"a failed response": {"responses", []string{`{"type":"response.failed","response":{"error":{"message":"overloaded"}}}`}, "overloaded"},
		"an error event":    {"responses", []string{`{"type":"error","message":"overloaded"}`}, "overloaded"},
	} {
		_, reply, err := exchange(t, c.api, c.events...)
		if got := describe(reply); err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}

func describe(reply loop.Reply) (text string) {
	for _, part := range reply.Parts {
		text += strings.TrimSpace(part.ID+" "+part.Name+" "+part.Text) + "|"
	}
	text += fmt.Sprintf("%d+%d+%d", reply.Usage.Input, reply.Usage.CacheRead, reply.Usage.Output)
	if reply.Refused {
		text += " refused"
	}
	return text
}
