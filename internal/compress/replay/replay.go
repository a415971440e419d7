// Package replay plays recorded conversations again under each way of keeping a
// history short, to compare their input bills and how long the window lasts. The
// recorded answers stay as they were: it measures cost, not what a model would do.
package replay

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/lingflow/lingflow/internal/compress"
	"github.com/lingflow/lingflow/internal/tokens"
)

// Prices, against that of an uncached input token.
const cacheRead, cacheWrite = 0.1, 1.25

// Outcome is how one strategy did on all the conversations.
type Outcome struct {
	Strategy string `json:"strategy"`
	// Bill is the input bill in uncached tokens, and BillRatio the same against no compression.
	Bill      float64 `json:"bill"`
	BillRatio float64 `json:"bill_ratio"`
	// Batches is how often the history was rewritten.
	Batches int `json:"batches"`
	// Turns were answered before a request first overflowed the window, or the
	// recording ended. Only conversations that overflow without compression count.
	Turns     int     `json:"turns"`
	TurnRatio float64 `json:"turn_ratio"`
	// Overflows is how many conversations overflowed.
	Overflows int `json:"overflows"`
}

type strategy struct {
	name   string
	shrink bool
	// batch rewrites a history that has filled the window.
	batch func(history []compress.Message, window compress.Window) []compress.Message
}

// Compare replays conversations in a window. The first outcome is that of no compression.
func Compare(conversations [][]compress.Message, window compress.Window) []Outcome {
	strategies := []strategy{
		{name: "none"}, {name: "shrink output", shrink: true}, {name: "mask old output", batch: mask},
		{name: "compress", batch: fit}, {name: "shrink and compress", shrink: true, batch: fit},
	}
	outcomes := make([]Outcome, len(strategies))
	for _, conversation := range conversations {
		overflows := false
		for index, s := range strategies {
			run, total := s.play(conversation, window), &outcomes[index]
			total.Bill, total.Batches, total.Overflows = total.Bill+run.Bill, total.Batches+run.Batches, total.Overflows+run.Overflows
			if overflows = overflows || run.Overflows > 0; overflows {
				total.Turns += run.Turns
			}
		}
	}
	for index := range outcomes {
		o := &outcomes[index]
		o.Strategy, o.BillRatio, o.TurnRatio = strategies[index].name, ratio(o.Bill, outcomes[0].Bill), ratio(float64(o.Turns), float64(outcomes[0].Turns))
	}
	return outcomes
}

func ratio(value, base float64) float64 {
	if base == 0 {
		return 1
	}
	return value / base
}

// play sends a request before each answer. The provider reads from its cache the
// messages that are as they were in the request before, and writes the rest.
func (s strategy) play(conversation []compress.Message, window compress.Window) (run Outcome) {
	var history []compress.Message
	commands := map[string]string{}
	used, cached := 0, 0
	for index, message := range conversation {
		if message.Role == compress.Assistant && index > 0 && conversation[index-1].Role != compress.Assistant {
			if s.batch != nil && window.Pressure(used) == compress.Full {
				next := s.batch(history, window)
				if same := commonPrefix(history, next); same < len(history) {
					history, used, cached = next, compress.Tokens(next), min(cached, compress.Tokens(next[:same]))
					run.Batches++
				}
			}
			run.Bill += cacheRead*float64(cached) + cacheWrite*float64(used-cached)
			if cached = used; used > int(window) {
				run.Overflows = 1
			}
			run.Turns += 1 - run.Overflows
		}
		if s.shrink {
			message = shrink(message, commands)
		}
		history, used = append(history, message), used+message.Tokens(tokens.O200k)
	}
	return run
}

func commonPrefix(a, b []compress.Message) int {
	same := func(a, b compress.Part) bool { return a.Text == b.Text && a.Media == b.Media && a.ID == b.ID }
	count := 0
	for count < min(len(a), len(b)) && slices.EqualFunc(a[count].Parts, b[count].Parts, same) {
		count++
	}
	return count
}

// shrink does to shell output what the hook does. commands remembers the calls so far.
func shrink(message compress.Message, commands map[string]string) compress.Message {
	message.Parts = slices.Clone(message.Parts)
	for index, part := range message.Parts {
		if command, isShell := commands[part.ID]; part.Kind == compress.Output && isShell {
			message.Parts[index].Text, _ = compress.ShrinkOutput(command, part.Text)
		} else if command := gjson.Get(part.Text, "command"); part.Kind == compress.Call && command.Exists() && !gjson.Get(part.Text, "path").Exists() {
			commands[part.ID] = command.String() // with a path, it is an editor's command
		}
	}
	return message
}

func fit(history []compress.Message, window compress.Window) []compress.Message {
	result, _ := window.Fit(history, 0)
	return result.Messages
}

// mask is the usual baseline: it blanks all output but the newest few.
func mask(history []compress.Message, _ compress.Window) []compress.Message {
	const keptMessages = 6
	masked := slices.Clone(history)
	for index := range masked[:max(0, len(masked)-keptMessages)] {
		masked[index].Parts = slices.Clone(masked[index].Parts)
		for at, part := range masked[index].Parts {
			if part.Kind == compress.Output {
				masked[index].Parts[at].Text, masked[index].Parts[at].Media = compress.Marker, 0
			}
		}
	}
	return masked
}
