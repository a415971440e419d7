// Package openai is the backend openai:MODEL, for OpenAI and every server that speaks its protocols.
package openai

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/agent/loop"
)

const makersURL = "https://api.openai.com/v1"

type provider struct {
	options   []option.RequestOption
	model     string
	maxTokens int64 // 0 leaves it to the server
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
	p := provider{
		[]option.RequestOption{option.WithBaseURL(address), option.WithAPIKey(cmp.Or(key, "none")), option.WithMaxRetries(0)},
		model, int64(known.MaxOutputTokens),
	}
	backend := loop.Backend{Model: model, Provider: p.chat, Settings: settings.WithDefaults()}
	if known.API == "responses" || known.API == "" && address == makersURL {
		backend.Provider = p.respond
	}
	return backend, nil
}

// failure explains the end of a stream, if it ended badly.
func failure(err error, finished bool) error {
	if failed, ok := errors.AsType[*sdk.Error](err); ok {
		return loop.Failure{Response: failed.Response, Message: fmt.Sprintf("the server answered %d: %s", failed.StatusCode, body(failed))}
	}
	if err == nil && !finished {
		return loop.ErrCutOff
	}
	return err
}

// body returns the server's own words: compatible servers shape their errors in many ways.
func body(failed *sdk.Error) string {
	text, _ := io.ReadAll(failed.Response.Body) // the SDK has put it in memory
	return cmp.Or(failed.RawJSON(), string(text))
}

// usage takes cached tokens out of the input, in which OpenAI includes them.
func usage(input, cached, output int64) agent.Usage {
	return agent.Usage{Input: input - cached, CacheRead: cached, Output: output}
}
