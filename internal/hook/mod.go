package hook

import (
	"github.com/lingflow/lingflow/internal/compress"
	"github.com/lingflow/lingflow/internal/compress/chat"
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
func modCompact(e *event) (answer, error) {
	pruned, result, err := chat.Prune([]byte(e.fields["messages"].Raw))
	if err != nil || result.Saved() < compress.TargetSaving {
		return answer{}, err
	}
	ledger, err := store.Open()
	if err != nil {
		return answer{}, err
	}
	return answer{Mod: &modAnswer{Messages: pruned}}, ledger.RecordCompaction(result)
}
