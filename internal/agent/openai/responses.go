package openai

import (
	"context"
	"encoding/json"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"

	"github.com/lingflow/lingflow/internal/agent/loop"
	"github.com/lingflow/lingflow/internal/compress"
)

func (p provider) respond(ctx context.Context, call loop.Call) (loop.Reply, error) {
	service := responses.NewResponseService(p.options...)
	stream := service.NewStreaming(ctx, p.responseParams(call))
	defer stream.Close()
	for stream.Next() {
		call.Alive()
		switch event := stream.Current(); event.Type {
		case "response.completed", "response.incomplete":
			return readResponse(event.Response), nil
		case "response.failed":
			return loop.Reply{}, loop.Failure{Message: event.Response.Error.RawJSON()}
		case "error":
			return loop.Reply{}, loop.Failure{Message: event.RawJSON()}
		}
	}
	return loop.Reply{}, failure(stream.Err(), false)
}

func readResponse(response responses.Response) loop.Reply {
	reply := loop.Reply{
		Truncated: response.Status == "incomplete", Refused: response.IncompleteDetails.Reason == "content_filter",
		Usage: usage(response.Usage.InputTokens, response.Usage.InputTokensDetails.CachedTokens, response.Usage.OutputTokens),
	}
	for _, item := range response.Output {
		switch item.Type {
		case "message":
			for _, content := range item.Content {
				reply.Refused = reply.Refused || content.Type == "refusal"
				reply.Parts = append(reply.Parts, compress.Part{Kind: compress.Text, Text: content.Text})
			}
		case "function_call":
			called := item.AsFunctionCall()
			reply.Parts = append(reply.Parts, compress.Part{Kind: compress.Call, ID: called.CallID, Name: called.Name, Text: called.Arguments})
		case "reasoning":
			reply.Parts = append(reply.Parts, compress.Part{Kind: compress.Thinking, Text: item.RawJSON()})
		}
	}
	return reply
}

// responseParams has nothing stored at OpenAI, so reasoning travels with the history.
func (p provider) responseParams(call loop.Call) responses.ResponseNewParams {
	params := responses.ResponseNewParams{
		Model: p.model, Instructions: sdk.String(call.System), Store: sdk.Bool(false),
		Include: []responses.ResponseIncludable{responses.ResponseIncludableReasoningEncryptedContent},
	}
	if p.maxTokens > 0 {
		params.MaxOutputTokens = sdk.Int(p.maxTokens)
	}
	for _, tool := range call.Tools {
		params.Tools = append(params.Tools, responses.ToolUnionParam{OfFunction: &responses.FunctionToolParam{
			Name: tool.Name, Description: sdk.String(tool.Description), Parameters: tool.Schema, Strict: sdk.Bool(false),
		}})
	}
	for _, message := range call.History {
		for _, part := range message.Parts {
			params.Input.OfInputItemList = append(params.Input.OfInputItemList,
				param.Override[responses.ResponseInputItemUnionParam](item(message.Role, part)))
		}
	}
	return params
}

func item(role compress.Role, part compress.Part) any {
	switch {
	case part.Kind == compress.Thinking:
		return json.RawMessage(part.Text)
	case part.Kind == compress.Call:
		return map[string]string{"type": "function_call", "call_id": part.ID, "name": part.Name, "arguments": part.Text}
	case part.Kind == compress.Output:
		return map[string]string{"type": "function_call_output", "call_id": part.ID, "output": part.Text}
	case role == compress.Assistant:
		return map[string]string{"role": "assistant", "content": part.Text}
	}
	return map[string]string{"role": "user", "content": part.Text}
}
