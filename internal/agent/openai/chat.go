package openai

import (
	"cmp"
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/lingflow/lingflow/internal/agent/loop"
	"github.com/lingflow/lingflow/internal/compress"
)

// reasoningField is where DeepSeek, Qwen and llama.cpp put thinking. Some demand it back with a tool's result.
const reasoningField = "reasoning_content"

func (p provider) chat(ctx context.Context, call loop.Call) (loop.Reply, error) {
	heard := chatReply{callAt: map[int64]int{}}
	err := p.stream(ctx, "chat/completions", p.chatRequest(call), func(chunk gjson.Result) bool {
		call.Alive()
		heard.add(chunk)
		return true
	})
	if err == nil && heard.finish == "" {
		err = loop.ErrCutOff
	}
	return heard.whole(), err
}

// chatReply gathers a reply from its chunks.
type chatReply struct {
	loop.Reply
	text, reasoning strings.Builder
	calls           []compress.Part
	callAt          map[int64]int
	finish          string
}

func (r *chatReply) add(chunk gjson.Result) {
	if counts := chunk.Get("usage"); counts.Get("prompt_tokens").Int() > 0 {
		r.Usage = usage(counts, "prompt_tokens", "completion_tokens")
	}
	delta := chunk.Get("choices.0.delta")
	r.reasoning.WriteString(delta.Get(reasoningField).Str)
	r.text.WriteString(delta.Get("content").Str)
	r.finish = cmp.Or(chunk.Get("choices.0.finish_reason").Str, r.finish)
	r.Refused = r.Refused || delta.Get("refusal").Str != "" || r.finish == "content_filter"
	for _, piece := range delta.Get("tool_calls").Array() {
		r.addCall(piece)
	}
}

// addCall starts a call at a new index or a new id: some servers give every call the index 0.
func (r *chatReply) addCall(piece gjson.Result) {
	index, id, name := piece.Get("index").Int(), piece.Get("id").Str, piece.Get("function.name").Str
	at, known := r.callAt[index]
	if !known || name != "" && id != "" && id != r.calls[at].ID {
		at, r.calls = len(r.calls), append(r.calls, compress.Part{Kind: compress.Call, ID: id})
		r.callAt[index] = at
	}
	r.calls[at].Name = cmp.Or(r.calls[at].Name, name)
	r.calls[at].Text += piece.Get("function.arguments").String()
}

func (r *chatReply) whole() loop.Reply {
	if r.reasoning.Len() > 0 {
		r.Parts = append(r.Parts, compress.Part{Kind: compress.Thinking, Text: r.reasoning.String()})
	}
	r.Parts = append(append(r.Parts, compress.Part{Kind: compress.Text, Text: r.text.String()}), r.calls...)
	r.Truncated = r.finish == "length"
	return r.Reply
}

func (p provider) chatRequest(call loop.Call) object {
	request := object{"messages": chatMessages(call), "stream_options": object{"include_usage": true}}
	if p.maxTokens > 0 {
		request["max_tokens"] = p.maxTokens // the name that compatible servers know
	}
	for _, tool := range call.Tools {
		appendTo(request, "tools", object{"type": "function", "function": object{"name": tool.Name, "description": tool.Description, "parameters": tool.Schema}})
	}
	return request
}

func chatMessages(call loop.Call) (messages []object) {
	if call.System != "" {
		messages = append(messages, object{"role": "system", "content": call.System})
	}
	for _, message := range call.History {
		if message.Role == compress.Assistant {
			messages = append(messages, assistantMessage(message.Parts))
			continue
		}
		for _, part := range message.Parts {
			if part.Kind == compress.Output {
				messages = append(messages, object{"role": "tool", "tool_call_id": part.ID, "content": part.Text})
			}
		}
		if text := loop.Text(message.Parts); text != "" {
			messages = append(messages, object{"role": "user", "content": text})
		}
	}
	return messages
}

func assistantMessage(parts []compress.Part) object {
	message := object{"role": "assistant", "content": loop.Text(parts)}
	for _, part := range parts {
		switch part.Kind {
		case compress.Thinking:
			message[reasoningField] = part.Text
		case compress.Call:
			appendTo(message, "tool_calls", object{"id": part.ID, "type": "function", "function": object{"name": part.Name, "arguments": part.Text}})
		}
	}
	return message
}
