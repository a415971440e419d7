package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	sdk "github.com/openai/openai-go/v3"

	"github.com/lingflow/lingflow/internal/agent/loop"
	"github.com/lingflow/lingflow/internal/compress"
)

// reasoningField is where DeepSeek, Qwen and llama.cpp put thinking. Some demand it back with a tool's result.
const reasoningField = "reasoning_content"

func (p provider) chat(ctx context.Context, call loop.Call) (loop.Reply, error) {
	service := sdk.NewChatCompletionService(p.options...)
	stream := service.NewStreaming(ctx, p.chatParams(call))
	defer stream.Close()
	heard := chatReply{callAt: map[int64]int{}}
	for stream.Next() {
		call.Alive()
		heard.add(stream.Current())
	}
	return heard.whole(), failure(stream.Err(), heard.finish != "")
}

// chatReply gathers chunks. The SDK's accumulator drops those whose id differs, as some servers' do.
type chatReply struct {
	loop.Reply
	text, reasoning strings.Builder
	calls           []compress.Part
	callAt          map[int64]int
	finish          string
}

func (r *chatReply) add(chunk sdk.ChatCompletionChunk) {
	if u := chunk.Usage; u.PromptTokens > 0 {
		r.Usage = usage(u.PromptTokens, u.PromptTokensDetails.CachedTokens, u.CompletionTokens)
	}
	for _, choice := range chunk.Choices {
		var thought string
		_ = json.Unmarshal([]byte(choice.Delta.JSON.ExtraFields[reasoningField].Raw()), &thought) // most chunks have none
		r.reasoning.WriteString(thought)
		r.text.WriteString(choice.Delta.Content)
		r.Refused = r.Refused || choice.Delta.Refusal != "" || choice.FinishReason == "content_filter"
		r.finish = cmp.Or(choice.FinishReason, r.finish)
		for _, piece := range choice.Delta.ToolCalls {
			r.addCall(piece)
		}
	}
}

// addCall starts a call at a new index or a new id: some servers give every call the index 0.
func (r *chatReply) addCall(piece sdk.ChatCompletionChunkChoiceDeltaToolCall) {
	at, known := r.callAt[piece.Index]
	if !known || piece.Function.Name != "" && piece.ID != "" && piece.ID != r.calls[at].ID {
		at, r.calls = len(r.calls), append(r.calls, compress.Part{Kind: compress.Call, ID: piece.ID})
		r.callAt[piece.Index] = at
	}
	r.calls[at].Name = cmp.Or(r.calls[at].Name, piece.Function.Name)
	r.calls[at].Text += piece.Function.Arguments
}

func (r *chatReply) whole() loop.Reply {
	if r.reasoning.Len() > 0 {
		r.Parts = append(r.Parts, compress.Part{Kind: compress.Thinking, Text: r.reasoning.String()})
	}
	r.Parts = append(append(r.Parts, compress.Part{Kind: compress.Text, Text: r.text.String()}), r.calls...)
	r.Truncated = r.finish == "length"
	return r.Reply
}

func (p provider) chatParams(call loop.Call) sdk.ChatCompletionNewParams {
	params := sdk.ChatCompletionNewParams{Model: p.model, StreamOptions: sdk.ChatCompletionStreamOptionsParam{IncludeUsage: sdk.Bool(true)}}
	if p.maxTokens > 0 {
		params.MaxTokens = sdk.Int(p.maxTokens) // the name that compatible servers know
	}
	for _, tool := range call.Tools {
		params.Tools = append(params.Tools, sdk.ChatCompletionFunctionTool(sdk.FunctionDefinitionParam{
			Name: tool.Name, Description: sdk.String(tool.Description), Parameters: tool.Schema,
		}))
	}
	if call.System != "" {
		params.Messages = append(params.Messages, sdk.SystemMessage(call.System))
	}
	for _, message := range call.History {
		if message.Role == compress.Assistant {
			params.Messages = append(params.Messages, assistantMessage(message.Parts))
			continue
		}
		for _, part := range message.Parts {
			if part.Kind == compress.Output {
				params.Messages = append(params.Messages, sdk.ToolMessage(part.Text, part.ID))
			}
		}
		if text := loop.Text(message.Parts); text != "" {
			params.Messages = append(params.Messages, sdk.UserMessage(text))
		}
	}
	return params
}

func assistantMessage(parts []compress.Part) sdk.ChatCompletionMessageParamUnion {
	message := sdk.AssistantMessage(loop.Text(parts))
	for _, part := range parts {
		switch part.Kind {
		case compress.Thinking:
			message.OfAssistant.SetExtraFields(map[string]any{reasoningField: part.Text})
		case compress.Call:
			message.OfAssistant.ToolCalls = append(message.OfAssistant.ToolCalls, sdk.ChatCompletionMessageToolCallUnionParam{
				OfFunction: &sdk.ChatCompletionMessageFunctionToolCallParam{
					ID: part.ID, Function: sdk.ChatCompletionMessageFunctionToolCallFunctionParam{Name: part.Name, Arguments: part.Text},
				},
			})
		}
	}
	return message
}
