package chat

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/lingflow/lingflow/internal/compress"
	"github.com/lingflow/lingflow/internal/compress/jsontext"
	"github.com/lingflow/lingflow/internal/lists"
)

// mediaTokens is about what a full-size image costs. Its bytes say nothing of that.
const mediaTokens = 1500

// jsonMessage is a message in OpenAI's or Anthropic's shape. The two never clash, so
// one reader serves both.
type jsonMessage struct {
	compress.Message
	raw    string
	fields []jsontext.Field
	// By part: the JSON that it was read from, and where that stands.
	sources []source
}

type source struct {
	raw   string
	place place
}

type place uint8

const (
	wholeContent place = iota
	contentBlock
	toolCall
	functionCall // OpenAI's older form, which has no ID
	reasoning    // OpenAI-compatible servers' reasoning_content
)

func parseArray(array gjson.Result) (*Document, error) {
	var all []jsonMessage
	document := &Document{Format: "messages"}
	for _, value := range array.ForEach {
		message, err := readMessage(value)
		if err != nil {
			return nil, fmt.Errorf("message %d: %w", len(all)+1, err)
		}
		all, document.Messages = append(all, message), append(document.Messages, message.Message)
	}
	document.render = func(messages []compress.Message) string {
		items := lists.Map(messages, func(message compress.Message) string { return "\n" + writeMessage(all, message) })
		return "[" + strings.Join(items, ",") + "\n]\n"
	}
	return document, nil
}

// parseRequest reads a request's body. Anthropic's "system" counts as a first message.
func parseRequest(request gjson.Result) (*Document, error) {
	document, err := parseArray(request.Get("messages"))
	if err != nil {
		return nil, err
	}
	renderArray, skipped := document.render, 0
	if system := request.Get("system"); system.Exists() {
		skipped = 1
		document.Messages = slices.Insert(document.Messages, 0, compress.Message{Role: compress.System, Parts: []compress.Part{flatten(system)}})
	}
	document.render = func(messages []compress.Message) string {
		messages = slices.Clone(messages[skipped:])
		for index := range messages {
			if messages[index].Origin != compress.Added {
				messages[index].Origin -= skipped
			}
		}
		return jsontext.Set(request.Raw, "messages", strings.TrimSpace(renderArray(messages))) + "\n"
	}
	return document, nil
}

func readMessage(value gjson.Result) (jsonMessage, error) {
	m := jsonMessage{raw: value.Raw, fields: jsontext.Fields(value)}
	fields := map[string]gjson.Result{}
	for _, field := range m.fields {
		fields[field.Key.Str] = field.Value
	}
	switch role := fields["role"].Str; role {
	case "system", "developer":
		m.Role = compress.System
	case "user", "assistant", "tool":
		m.Role = compress.Role(role)
	case "function":
		m.Role = compress.Tool
	case "":
		return m, errors.New(`it has no "role"`)
	default:
		return m, fmt.Errorf("unknown role %q; the roles are system, developer, user, assistant and tool", role)
	}
	switch content := fields["content"]; {
	case content.Type != gjson.Null && content.Type != gjson.String && !content.IsArray():
		return m, errors.New(`"content" must be a string or an array of blocks`)
	case m.Role == compress.Tool:
		part := flatten(content)
		part.Kind, part.ID = compress.Output, fields["tool_call_id"].Str
		m.add(part, content, wholeContent)
	case content.IsArray():
		for _, block := range content.ForEach {
			m.add(readBlock(block), block, contentBlock)
		}
	case content.Str != "":
		m.add(compress.Part{Text: content.Str}, content, wholeContent)
	}
	for _, call := range fields["tool_calls"].Array() {
		m.add(readCall(call.Get("id").Str, call.Get("function")), call, toolCall)
	}
	if function := fields["function_call"]; function.IsObject() {
		m.add(readCall("", function), function, functionCall)
	}
	if thought := fields["reasoning_content"]; thought.Str != "" {
		m.add(compress.Part{Kind: compress.Thinking, Text: thought.Str}, thought, reasoning)
	}
	return m, nil
}

func (m *jsonMessage) add(part compress.Part, from gjson.Result, at place) {
	part.Origin = len(m.Parts)
	m.Parts, m.sources = append(m.Parts, part), append(m.sources, source{from.Raw, at})
}

func readCall(id string, function gjson.Result) compress.Part {
	return compress.Part{Kind: compress.Call, ID: id, Name: function.Get("name").Str, Text: function.Get("arguments").String()}
}

func readBlock(block gjson.Result) compress.Part {
	fields := block.Map()
	switch fields["type"].Str {
	case "text", "input_text", "output_text":
		return compress.Part{Text: fields["text"].Str}
	case "tool_use":
		return compress.Part{Kind: compress.Call, ID: fields["id"].Str, Name: fields["name"].Str, Text: block.Get("input|@ugly").Raw}
	case "tool_result":
		part := flatten(fields["content"])
		part.Kind, part.ID, part.Failed = compress.Output, fields["tool_use_id"].Str, fields["is_error"].Bool()
		return part
	case "thinking", "redacted_thinking":
		return compress.Part{Kind: compress.Thinking, Text: fields["thinking"].Str}
	case "image", "image_url", "input_image", "input_audio", "document", "file":
		return compress.Part{Media: mediaTokens}
	}
	return compress.Part{Kind: compress.Opaque, Text: block.Get("@ugly").Raw}
}

// flatten reads content that is a string, or blocks of text and media, as one part.
func flatten(content gjson.Result) compress.Part {
	if !content.IsArray() {
		return compress.Part{Text: content.Str}
	}
	var part compress.Part
	var texts []string
	for _, block := range content.ForEach {
		if text := block.Get("text"); text.Exists() {
			texts = append(texts, text.Str)
		} else {
			part.Media += max(readBlock(block).Media, 1)
		}
	}
	part.Text = strings.Join(texts, "\n")
	return part
}

// unflatten is the content for a flattened part that was cut.
func unflatten(content gjson.Result, part compress.Part) string {
	if !content.IsArray() {
		return jsontext.Quote(part.Text)
	}
	blocks := []string{textBlock(part.Text)}
	for _, block := range content.ForEach {
		if part.Media > 0 && !block.Get("text").Exists() {
			blocks = append(blocks, block.Raw)
		}
	}
	return jsontext.Array(blocks)
}

func textBlock(text string) string { return `{"type":"text","text":` + jsontext.Quote(text) + "}" }

// writeMessage returns the JSON of a message that was cut from one of all.
func writeMessage(all []jsonMessage, message compress.Message) string {
	if message.Origin == compress.Added {
		return `{"role":"` + string(message.Role) + `","content":` + jsontext.Quote(message.Parts[0].Text) + "}"
	}
	m := all[message.Origin]
	if slices.Equal(m.Parts, message.Parts) {
		return m.raw
	}
	hasBlocks := slices.ContainsFunc(m.sources, func(s source) bool { return s.place == contentBlock })
	edits := map[string]string{"reasoning_content": "", "tool_calls": "", "function_call": ""}
	var blocks, calls []string
	for _, part := range message.Parts {
		switch {
		case part.Origin == compress.Added && hasBlocks:
			blocks = append(blocks, textBlock(part.Text))
		case part.Origin == compress.Added:
			edits["content"] = jsontext.Quote(part.Text)
		case m.sources[part.Origin].place == contentBlock:
			blocks = append(blocks, m.rewrite(part))
		case m.sources[part.Origin].place == toolCall:
			calls = append(calls, m.rewrite(part))
		case m.sources[part.Origin].place == functionCall:
			edits["function_call"] = m.rewrite(part)
		default:
			edits["content"] = m.rewrite(part)
		}
	}
	if hasBlocks {
		edits["content"] = jsontext.Array(blocks)
	}
	if calls != nil {
		edits["tool_calls"] = jsontext.Array(calls)
	}
	return jsontext.Edit(m.fields, edits)
}

// rewrite returns the JSON that a part was read from, with the part's new text.
func (m *jsonMessage) rewrite(part compress.Part) string {
	from := m.sources[part.Origin]
	switch old := m.Parts[part.Origin]; {
	case part == old:
		return from.raw
	case from.place == wholeContent:
		return unflatten(gjson.Parse(from.raw), part)
	case from.place == toolCall:
		return jsontext.Set(from.raw, "function", jsontext.Set(gjson.Get(from.raw, "function").Raw, "arguments", jsontext.Quote(part.Text)))
	case from.place == functionCall:
		return jsontext.Set(from.raw, "arguments", jsontext.Quote(part.Text))
	case part.Kind == compress.Call:
		return jsontext.Set(from.raw, "input", part.Text)
	case part.Kind == compress.Output:
		return jsontext.Set(from.raw, "content", unflatten(gjson.Get(from.raw, "content"), part))
	case old.Media > 0:
		return textBlock(part.Text)
	}
	return jsontext.Set(from.raw, "text", jsontext.Quote(part.Text))
}
