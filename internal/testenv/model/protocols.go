package model

import (
	"encoding/json"
	"fmt"
	"io"
)

type object = map[string]any

// stream writes server-sent events.
type stream struct {
	to     io.Writer
	serial int
	model  string
}

func (s *stream) id(prefix string) string { return fmt.Sprintf("%s_%d", prefix, s.serial) }

func (s *stream) event(kind string, data object) {
	data["type"] = kind
	fmt.Fprintf(s.to, "event: %s\ndata: %s\n\n", kind, encode(data))
}

func encode(value any) string {
	if value == nil {
		return "{}"
	}
	text, err := json.Marshal(value)
	if err != nil {
		panic(err) // a fault in the test's script
	}
	return string(text)
}

func (step Step) ending(plain, called, truncated string) string {
	switch {
	case step.Truncated:
		return truncated
	case step.Tool != "":
		return called
	}
	return plain
}

func messages(s *stream, step Step) {
	s.event("message_start", object{"message": object{
		"id": s.id("msg"), "type": "message", "role": "assistant", "model": s.model, "content": []any{},
		"usage": object{"input_tokens": step.InputTokens, "cache_read_input_tokens": step.CachedTokens, "output_tokens": 1},
	}})
	if step.Drop {
		return
	}
	index := 0
	block := func(start object, deltas ...object) {
		s.event("content_block_start", object{"index": index, "content_block": start})
		for _, delta := range deltas {
			s.event("content_block_delta", object{"index": index, "delta": delta})
		}
		s.event("content_block_stop", object{"index": index})
		index++
	}
	if step.Thinking != "" {
		block(object{"type": "thinking", "thinking": "", "signature": ""},
			object{"type": "thinking_delta", "thinking": step.Thinking}, object{"type": "signature_delta", "signature": s.id("sig")})
	}
	if step.Text != "" {
		block(object{"type": "text", "text": ""}, object{"type": "text_delta", "text": step.Text})
	}
	if step.Tool != "" {
		block(object{"type": "tool_use", "id": s.id("toolu"), "name": step.Tool, "input": object{}},
			object{"type": "input_json_delta", "partial_json": encode(step.Input)})
	}
	s.event("message_delta", object{
		"delta": object{"stop_reason": step.ending("end_turn", "tool_use", "max_tokens")}, "usage": object{"output_tokens": OutputTokens},
	})
	s.event("message_stop", object{})
}

func responses(s *stream, step Step) {
	s.event("response.created", object{"response": object{"id": s.id("resp")}})
	if step.Drop {
		return
	}
	var items []object
	if step.Text != "" {
		items = append(items, object{
			"type": "message", "id": s.id("msg"), "role": "assistant", "content": []object{{"type": "output_text", "text": step.Text}},
		})
	}
	if step.Tool != "" {
		call := object{"type": "function_call", "id": s.id("fc"), "call_id": s.id("call"), "name": step.Tool}
		if text, custom := step.Input.(string); custom {
			call["type"], call["input"] = "custom_tool_call", text
		} else {
			call["arguments"] = encode(step.Input)
		}
		if step.Namespace != "" {
			call["namespace"] = step.Namespace
		}
		items = append(items, call)
	}
	for index, item := range items {
		s.event("response.output_item.done", object{"output_index": index, "item": item})
	}
	input, status := step.InputTokens+step.CachedTokens, step.ending("completed", "completed", "incomplete")
	response := object{"id": s.id("resp"), "model": s.model, "status": status, "output": items, "usage": object{
		"input_tokens": input, "input_tokens_details": object{"cached_tokens": step.CachedTokens},
		"output_tokens": OutputTokens, "total_tokens": input + OutputTokens,
	}}
	if step.Truncated {
		response["incomplete_details"] = object{"reason": "max_output_tokens"}
	}
	s.event("response."+status, object{"response": response})
}

func chat(s *stream, step Step) {
	chunk := func(choices []object, usage object) {
		fmt.Fprintf(s.to, "data: %s\n\n", encode(object{
			"id": s.id("chat"), "object": "chat.completion.chunk", "model": s.model, "choices": choices, "usage": usage,
		}))
	}
	chunk([]object{{"index": 0, "delta": object{"role": "assistant", "content": step.Text}}}, nil)
	if step.Drop {
		return
	}
	if step.Tool != "" {
		call := object{"index": 0, "id": s.id("call"), "type": "function", "function": object{"name": step.Tool, "arguments": encode(step.Input)}}
		chunk([]object{{"index": 0, "delta": object{"tool_calls": []object{call}}}}, nil)
	}
	chunk([]object{{"index": 0, "delta": object{}, "finish_reason": step.ending("stop", "tool_calls", "length")}}, nil)
	chunk([]object{}, object{
		"prompt_tokens": step.InputTokens + step.CachedTokens, "prompt_tokens_details": object{"cached_tokens": step.CachedTokens},
		"completion_tokens": OutputTokens,
	})
	fmt.Fprint(s.to, "data: [DONE]\n\n")
}
