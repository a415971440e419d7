package hook

import (
	"context"
	"strings"

	"github.com/lingflow/lingflow/internal/compress"
	"github.com/lingflow/lingflow/internal/compress/chat"
	"github.com/lingflow/lingflow/internal/compress/jsontext"
	"github.com/lingflow/lingflow/internal/compress/store"
)

// modOutput shrinks a failed command's output, which no settings hook can replace.
func modOutput(e *event) (answer, error) {
	text, err := shrink(e.text("command"), e.text("output"))
	if text == "" {
		return answer{}, err
	}
	return answer{Mod: &modAnswer{Output: text}}, nil
}

// modMeasure asks for one compaction each time that the window fills.
func modMeasure(e *event) (answer, error) {
	s, err := e.openSession()
	window := compress.Window(e.fields["window"].Int())
	if err != nil || window <= 0 {
		return answer{}, err
	}
	const key = "compaction"
	if window.Pressure(int(e.fields["tokens"].Int())) < compress.Full {
		s.forget(key)
		return answer{}, nil
	}
	return answer{Mod: &modAnswer{Compact: s.first(key)}}, nil
}

// modCompact supplies the history that replaces a summary. Where pruning gains too
// little, as with a very long task, the host summarises after all.
func modCompact(ctx context.Context, e *event) (answer, error) {
	var messages []string
	for _, message := range e.fields["messages"].Array() {
		if !strings.HasPrefix(message.Get("text").Str, reminderHeading) || message.Get("toolResults.0").Exists() { // an earlier reminder is stale
			messages = append(messages, message.Raw)
		}
	}
	pruned, result, err := chat.Prune([]byte(jsontext.Array(messages)))
	if err != nil || result.Saved() < compress.TargetSaving {
		return answer{}, err
	}
	s, err := e.openSession()
	if err != nil {
		return answer{}, err
	}
	var kept snapshot
	for _, message := range result.Messages {
		kept.note(message)
	}
	mod := &modAnswer{Messages: pruned}
	if text := standards(ctx, e, s, kept); text != "" { // no SessionStart follows a mod's compaction
		mod.Reminder = reminderHeading + text
	}
	ledger, err := store.Open()
	if err != nil {
		return answer{}, err
	}
	return answer{Mod: mod}, ledger.RecordCompaction(result)
}
