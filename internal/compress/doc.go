// Package compress shrinks what a model reads: conversations, command output and
// prompts. It is deterministic, uses no model, and only ever cuts: what is kept
// is kept word for word.
//
// A conversation is a list of [Message]. Read the files in this order:
//
//   - compress.go, tiers.go and window.go are the entry points: to a budget, by score, and as a window fills.
//   - history.go takes a conversation apart into turns.go, arguments.go and lines.go,
//     and terms.go indexes the words.go of each line.
//   - score.go scores each message. worth.go values each line and term, by the cues.go that
//     it shows and by forecast.go, whose weights.go say how likely it is to be needed again.
//   - selection.go holds what is kept, offers.go chooses the best lines for their cost from
//     queue.go, and names.go lists names that did not fit. assemble.go writes the result.
//
// Two jobs stand apart: output.go shrinks a command's output, unless readers.go says that
// it prints files, and memory.go fits the sections of a prompt.
//
// Package chat reads and writes the formats of conversations, store keeps the originals of
// shrunk output, and replay compares bills.
package compress
