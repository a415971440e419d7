package chat

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/lingflow/lingflow/internal/compress"
	"github.com/lingflow/lingflow/internal/compress/jsontext"
)

// transcript is a Claude Code session: JSON lines, each linked to its parent.
// Lines of kinds that we do not know pass through.
type transcript struct {
	lines    []string
	messages []jsonMessage
	lineOf   []int // by message
}

func parseTranscript(text string) (*Document, error) {
	var t transcript
	document := &Document{Format: "transcript", render: t.render}
	mainSeen, hasRoles := false, false
	for line := range strings.Lines(text) {
		t.lines = append(t.lines, line)
		if !gjson.Valid(line) {
			// A running session may be in the middle of writing its last line.
			if strings.TrimSpace(line) == "" || !strings.HasSuffix(line, "\n") {
				continue
			}
			return nil, fmt.Errorf("line %d: not valid JSON", len(t.lines))
		}
		hasRoles = hasRoles || strings.Contains(line, `"role"`)
		fields := gjson.Parse(line).Map()
		kind, onSide := fields["type"].Str, fields["isSidechain"].Bool()
		switch {
		case fields["subtype"].Str == "compact_boundary":
			document.Earlier = append(document.Earlier, document.Messages...)
			document.Messages, t.messages, t.lineOf = nil, nil, nil
		case fields["role"].Exists() && kind == "":
			return nil, fmt.Errorf("line %d: give messages as one JSON array, not one a line", len(t.lines))
		case (kind == "user" || kind == "assistant") && (!onSide || !mainSeen): // a subagent's own file is all sidechain
			message, err := readMessage(fields["message"])
			if err != nil {
				return nil, fmt.Errorf("line %d: %w", len(t.lines), err)
			}
			mainSeen = mainSeen || !onSide
			document.Messages = append(document.Messages, message.Message)
			t.messages, t.lineOf = append(t.messages, message), append(t.lineOf, len(t.lines)-1)
		}
	}
	if hasRoles && len(document.Earlier)+len(document.Messages) == 0 {
		return nil, errors.New("these JSON lines are not a Claude Code transcript: give the messages as one JSON array")
	}
	return document, nil
}

func (t *transcript) render(messages []compress.Message) string {
	rewritten := map[int]string{} // by line; "" drops it
	for _, line := range t.lineOf {
		rewritten[line] = ""
	}
	for _, message := range messages {
		if message.Origin != compress.Added {
			rewritten[t.lineOf[message.Origin]] = t.rewrite(message)
		}
	}
	var out strings.Builder
	parents := map[string]string{} // of dropped lines
	for index, line := range t.lines {
		parent := gjson.Get(line, "parentUuid").Raw
		ancestor, orphaned := parents[parent]
		if orphaned {
			parent = ancestor
		}
		if replacement, isMessage := rewritten[index]; isMessage && replacement == "" {
			if id := gjson.Get(line, "uuid"); id.Exists() {
				parents[id.Raw] = parent
			}
			continue
		} else if isMessage {
			line = replacement
		}
		if orphaned {
			line = jsontext.Set(line, "parentUuid", parent) + "\n"
		}
		out.WriteString(line)
	}
	return out.String()
}

func (t *transcript) rewrite(message compress.Message) string {
	line, raw := t.lines[t.lineOf[message.Origin]], writeMessage(t.messages, message)
	if raw == t.messages[message.Origin].raw {
		return line
	}
	// toolUseResult is a second, uncut copy of the output.
	return jsontext.Set(jsontext.Set(line, "message", raw), "toolUseResult", "") + "\n"
}
