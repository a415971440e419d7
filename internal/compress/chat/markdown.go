package chat

import (
	"strings"

	"github.com/lingflow/lingflow/internal/compress"
)

// parseMarkdown makes a message of each section. Front matter is never cut.
func parseMarkdown(text string) *Document {
	document := &Document{Format: "markdown", render: renderMarkdown}
	start, at, fence := 0, frontMatterSize(text), ""
	closeSection := func(role compress.Role) {
		if at > start {
			document.Messages = append(document.Messages, compress.Message{Role: role, Parts: []compress.Part{{Text: text[start:at]}}})
		}
		start = at
	}
	closeSection(compress.System)
	for line := range strings.Lines(text[at:]) {
		if fence = compress.Fence(fence, line); fence == "" && line[0] == '#' && strings.HasPrefix(strings.TrimLeft(line, "#"), " ") {
			closeSection(compress.Note)
		}
		at += len(line)
	}
	closeSection(compress.Note)
	return document
}

func frontMatterSize(text string) int {
	size := 0
	for line := range strings.Lines(text) {
		isRule := strings.TrimSpace(line) == "---"
		if size == 0 && !isRule {
			break
		}
		if size += len(line); isRule && size > len(line) {
			return size
		}
	}
	return 0
}

func renderMarkdown(messages []compress.Message) string {
	var text strings.Builder
	for _, message := range messages {
		for _, part := range message.Parts {
			text.WriteString(part.Text)
		}
	}
	return text.String()
}
