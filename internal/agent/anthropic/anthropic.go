// Package anthropic is the backend anthropic:MODEL, on the Messages API.
package anthropic

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/agent/loop"
	"github.com/lingflow/lingflow/internal/compress"
)

const defaultOutputTokens = 32_000

type provider struct {
	service   sdk.MessageService
	model     string
	maxTokens int64
}

// Open is an [agent.Opener].
func Open(model string, settings agent.Settings) (agent.Backend, error) {
	if model == "" {
		return nil, errors.New("anthropic needs a model, as in anthropic:MODEL")
	}
	known := settings.Models[model]
	address, key, err := known.Endpoint("ANTHROPIC", "https://api.anthropic.com")
	if err != nil {
		return nil, err
	}
	p := provider{
		sdk.NewMessageService(option.WithBaseURL(address), option.WithAPIKey(key), option.WithMaxRetries(0)),
		model, int64(cmp.Or(known.MaxOutputTokens, defaultOutputTokens)),
	}
	return loop.Backend{Model: model, Provider: p.reply, Settings: settings.WithDefaults()}, nil
}

func (p provider) reply(ctx context.Context, call loop.Call) (loop.Reply, error) {
	stream := p.service.NewStreaming(ctx, p.params(call))
	defer stream.Close()
	var message sdk.Message
	var inputs []*strings.Builder // each block's streamed input, which a truncated reply leaves as broken JSON
	for stream.Next() {
		call.Alive()
		event := stream.Current()
		if event.Type == "content_block_start" {
			inputs = append(inputs, new(strings.Builder))
		}
		if event.Delta.Type == "input_json_delta" && int(event.Index) < len(inputs) {
			inputs[event.Index].WriteString(event.Delta.PartialJSON)
		} else if err := message.Accumulate(event); err != nil {
			return loop.Reply{}, err
		}
	}
	reply := readReply(message, inputs)
	if failed, ok := errors.AsType[*sdk.Error](stream.Err()); ok {
		return reply, loop.Failure{Response: failed.Response, Message: fmt.Sprintf("Anthropic answered %d: %s", failed.StatusCode, failed.RawJSON())}
	}
	if stream.Err() == nil && message.StopReason == "" {
		return reply, loop.ErrCutOff
	}
	return reply, stream.Err()
}

func readReply(message sdk.Message, inputs []*strings.Builder) loop.Reply {
	usage := message.Usage
	reply := loop.Reply{
		Truncated: message.StopReason == "max_tokens" || message.StopReason == "model_context_window_exceeded",
		Refused:   message.StopReason == "refusal",
		Usage: agent.Usage{
			Input: usage.InputTokens, Output: usage.OutputTokens, CacheRead: usage.CacheReadInputTokens, CacheWrite: usage.CacheCreationInputTokens,
		},
	}
	for index, block := range message.Content {
		switch block.Type {
		case "text":
			reply.Parts = append(reply.Parts, compress.Part{Kind: compress.Text, Text: block.Text})
		case "tool_use":
			input := cmp.Or(inputs[index].String(), string(block.Input))
			reply.Parts = append(reply.Parts, compress.Part{Kind: compress.Call, ID: block.ID, Name: block.Name, Text: input})
		case "thinking", "redacted_thinking":
			raw, _ := json.Marshal(block.ToParam()) // the SDK's own type
			reply.Parts = append(reply.Parts, compress.Part{Kind: compress.Thinking, Text: string(raw)})
		}
	}
	return reply
}

// params marks two prefixes for the cache: the role's, and the whole conversation's.
func (p provider) params(call loop.Call) sdk.MessageNewParams {
	params := sdk.MessageNewParams{Model: p.model, MaxTokens: p.maxTokens}
	if call.System != "" {
		params.System = []sdk.TextBlockParam{{Text: call.System, CacheControl: sdk.NewCacheControlEphemeralParam()}}
	}
	for _, tool := range call.Tools {
		params.Tools = append(params.Tools, sdk.ToolUnionParam{OfTool: &sdk.ToolParam{
			Name: tool.Name, Description: sdk.String(tool.Description), InputSchema: param.Override[sdk.ToolInputSchemaParam](tool.Schema),
		}})
	}
	var last []sdk.ContentBlockParamUnion
	for _, message := range call.History {
		content := blocks(message.Parts)
		if len(content) == 0 {
			continue
		}
		turn := sdk.NewUserMessage(content...)
		if message.Role == compress.Assistant {
			turn = sdk.NewAssistantMessage(content...)
		}
		params.Messages, last = append(params.Messages, turn), content
	}
	// A plain question has no later turn to read the cache, and writing it costs more.
	if len(call.Tools) > 0 && len(last) > 0 {
		if mark := last[len(last)-1].GetCacheControl(); mark != nil {
			*mark = sdk.NewCacheControlEphemeralParam()
		}
	}
	return params
}

func blocks(parts []compress.Part) (content []sdk.ContentBlockParamUnion) {
	for _, part := range parts {
		switch {
		case part.Kind == compress.Call:
			content = append(content, sdk.NewToolUseBlock(part.ID, json.RawMessage(part.Text), part.Name))
		case part.Kind == compress.Output:
			content = append(content, sdk.NewToolResultBlock(part.ID, cmp.Or(part.Text, compress.Marker), part.Failed))
		case part.Kind == compress.Thinking:
			content = append(content, param.Override[sdk.ContentBlockParamUnion](json.RawMessage(part.Text)))
		case strings.TrimSpace(part.Text) != "":
			content = append(content, sdk.NewTextBlock(part.Text))
		}
	}
	return content
}
