package openai

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/tidwall/gjson"

	"github.com/lingflow/lingflow/internal/agent/loop"
	"github.com/lingflow/lingflow/internal/compress"
)

func (p provider) respond(ctx context.Context, call loop.Call) (reply loop.Reply, err error) {
	ending := loop.ErrCutOff
	err = p.stream(ctx, "responses", p.responsesRequest(call), func(event gjson.Result) bool {
		call.Alive()
		switch event.Get("type").Str {
		case "response.completed", "response.incomplete":
			reply, ending = readResponse(event.Get("response")), nil
		case "response.failed":
			ending = loop.Failure{Message: event.Get("response.error").Raw}
		case "error":
			ending = loop.Failure{Message: event.Raw}
		default:
			return true
		}
		return false
	})
	return reply, cmp.Or(err, ending)
}

func readResponse(response gjson.Result) loop.Reply {
	reply := loop.Reply{
		Truncated: response.Get("status").Str == "incomplete", Refused: response.Get("incomplete_details.reason").Str == "content_filter",
		Usage: usage(response.Get("usage"), "input_tokens", "output_tokens"),
	}
	for _, item := range response.Get("output").Array() {
		switch item.Get("type").Str {
		case "message":
			for _, content := range item.Get("content").Array() {
				reply.Refused = reply.Refused || content.Get("type").Str == "refusal"
				reply.Parts = append(reply.Parts, compress.Part{Kind: compress.Text, Text: content.Get("text").Str})
			}
		case "function_call":
			reply.Parts = append(reply.Parts, compress.Part{
				Kind: compress.Call, ID: item.Get("call_id").Str, Name: item.Get("name").Str, Text: item.Get("arguments").String(),
			})
		case "reasoning":
			reply.Parts = append(reply.Parts, compress.Part{Kind: compress.Thinking, Text: item.Raw})
		}
	}
	return reply
}

// responsesRequest has nothing stored at OpenAI, so reasoning travels with the history.
func (p provider) responsesRequest(call loop.Call) object {
	request := object{"instructions": call.System, "store": false, "include": []string{"reasoning.encrypted_content"}}
	if p.maxTokens > 0 {
		request["max_output_tokens"] = p.maxTokens
	}
	for _, tool := range call.Tools {
		appendTo(request, "tools", object{"type": "function", "name": tool.Name, "description": tool.Description, "parameters": tool.Schema, "strict": false})
	}
	for _, message := range call.History {
		for _, part := range message.Parts {
			appendTo(request, "input", inputItem(message.Role, part))
		}
	}
	return request
}

func inputItem(role compress.Role, part compress.Part) any {
	switch {
	case part.Kind == compress.Thinking:
		return json.RawMessage(part.Text)
	case part.Kind == compress.Call:
		return object{"type": "function_call", "call_id": part.ID, "name": part.Name, "arguments": part.Text}
	case part.Kind == compress.Output:
		return object{"type": "function_call_output", "call_id": part.ID, "output": part.Text}
	case role == compress.Assistant:
		return object{"role": "assistant", "content": part.Text}
	}
	return object{"role": "user", "content": part.Text}
}
