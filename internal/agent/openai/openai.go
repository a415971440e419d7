// Package openai is the backend openai:MODEL, for OpenAI and every server that speaks its protocols.
//
// Of OpenAI's SDK it uses only the stream reader. The typed client would add 22 MB to the
// program and a fifth to the time in which every command and hook starts.
package openai

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/tidwall/gjson"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/agent/loop"
)

const (
	makersURL = "https://api.openai.com/v1"
	// maxErrorBytes is how much of a server's complaint is read.
	maxErrorBytes = 64 << 10
)

type object = map[string]any

type provider struct {
	address, key, model string
	maxTokens           uint32 // 0 leaves it to the server
}

// Open is an [agent.Opener]. OpenAI itself is spoken to with Responses, which
// keeps a model's reasoning between turns, and others with Chat Completions.
func Open(model string, settings agent.Settings) (agent.Backend, error) {
	if model == "" {
		return nil, errors.New("openai needs a model, as in openai:MODEL")
	}
	known := settings.Models[model]
	address, key, err := known.Endpoint("OPENAI", makersURL)
	if err != nil {
		return nil, err
	}
	p := provider{address, cmp.Or(key, "none"), model, known.MaxOutputTokens}
	backend := loop.Backend{Model: model, Provider: p.chat, Settings: settings.WithDefaults()}
	if known.API == "responses" || known.API == "" && address == makersURL {
		backend.Provider = p.respond
	}
	return backend, nil
}

// stream sends a request, and gives hear each event of the answer until it returns false.
func (p provider) stream(ctx context.Context, path string, body object, hear func(event gjson.Result) bool) error {
	body["model"], body["stream"] = p.model, true
	response, err := p.post(ctx, path, body)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		// The server's own words: compatible servers shape their errors in many ways.
		complaint, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBytes))
		return loop.Failure{Response: response, Message: fmt.Sprintf("the server answered %d: %s", response.StatusCode, bytes.TrimSpace(complaint))}
	}
	events := ssestream.NewStream[json.RawMessage](ssestream.NewDecoder(response), nil)
	for events.Next() {
		if !hear(gjson.ParseBytes(events.Current())) {
			break
		}
	}
	return events.Err()
}

func (p provider) post(ctx context.Context, path string, body object) (*http.Response, error) {
	address, errAddress := url.JoinPath(p.address, path)
	text, errText := json.Marshal(body)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(text))
	if err := errors.Join(errAddress, errText, err); err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+p.key)
	request.Header.Set("Content-Type", "application/json")
	return http.DefaultClient.Do(request)
}

// usage reads counts whose names the protocols choose. OpenAI includes cached tokens in the input.
func usage(counts gjson.Result, input, output string) agent.Usage {
	cached := counts.Get(input + "_details.cached_tokens").Int()
	return agent.Usage{Input: counts.Get(input).Int() - cached, CacheRead: cached, Output: counts.Get(output).Int()}
}

// appendTo makes a list with its first item, as servers refuse an empty one.
func appendTo(parent object, list string, item any) {
	items, _ := parent[list].([]any)
	parent[list] = append(items, item)
}
