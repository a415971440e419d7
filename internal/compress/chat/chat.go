// Package chat reads conversations in the formats that people have them in, and
// writes a compressed one back in the same format. Fields that it does not know
// are kept as they are.
//
// [Parse] picks the reader: messages.go for OpenAI and Anthropic, transcript.go for a
// Claude Code session, or markdown.go. mod.go serves the Claude Code mod's own format.
package chat

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/lingflow/lingflow/internal/compress"
)

// Document is a conversation with the means to write it back.
type Document struct {
	// Format is "messages" (OpenAI or Anthropic), "transcript" (Claude Code) or "markdown".
	Format   string
	Messages []compress.Message
	// Earlier is what a transcript held before its last compaction. The model no
	// longer sees it, and it is written back untouched.
	Earlier []compress.Message

	render func([]compress.Message) string
}

// Render writes the messages of a [compress.Result] in the document's format.
func (d *Document) Render(messages []compress.Message) string { return d.render(messages) }

// Parse tells the format from the text: a JSON array of messages, a request with
// "messages", JSON lines, or else Markdown.
func Parse(text string) (*Document, error) {
	trimmed := strings.TrimSpace(text)
	if !looksLikeJSON(trimmed) {
		return parseMarkdown(text), nil
	}
	if !gjson.Valid(trimmed) {
		if first, _, _ := strings.Cut(trimmed, "\n"); first[0] == '{' && gjson.Valid(first) {
			return parseTranscript(text)
		}
		return nil, syntaxError(text)
	}
	value := gjson.Parse(trimmed)
	switch {
	case value.IsArray():
		return parseArray(value)
	case value.Get("messages").IsArray():
		return parseRequest(value)
	case value.Get("type").Exists() && !strings.Contains(trimmed, "\n"):
		return parseTranscript(text)
	}
	return nil, errors.New(`this JSON is not a conversation: give an array of messages, or an object with "messages"`)
}

// looksLikeJSON tells JSON from Markdown that opens with a link or a template's braces.
func looksLikeJSON(text string) bool {
	if text == "" {
		return false
	}
	rest := strings.TrimSpace(text[1:])
	switch text[0] {
	case '[':
		return rest == "" || rest == "]" || rest[0] == '{' || gjson.Valid(text)
	case '{':
		return rest == "" || rest[0] == '"' || rest[0] == '}'
	}
	return false
}

func syntaxError(text string) error {
	err := json.Unmarshal([]byte(text), new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: not valid JSON: %w", 1+strings.Count(text[:syntax.Offset], "\n"), err)
	}
	return errors.New("not valid JSON")
}
