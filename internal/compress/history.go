package compress

import (
	"strings"

	"github.com/lingflow/lingflow/internal/tokens"
)

// history is a conversation taken apart: turns hold passages, which hold lines,
// which mention terms. Each level is one array, and a parent holds a range of it.
type history struct {
	messages []Message
	sizes    []int // tokens, by message
	turns    []turn
	passages []passage
	lines    []line
	vocabulary
	counter *tokens.Counter
}

// extent is a range of indexes.
type extent struct{ first, end int }

// turn is the messages that stand or fall together: calls and their results.
type turn struct {
	messages, passages, lines extent
	pinned, hasCall           bool
	frame                     int // the tokens that remain when all that can be cut is cut
}

// passage is a text of a part, or one string of a call's arguments.
type passage struct {
	text          string
	turn, message int
	part          int
	voice         voice
	intact        bool // never cut while its turn is kept
	media         bool // stands for the part's images
	lines         extent
}

// voice says where a passage comes from.
type voice uint8

const (
	instructed voice = iota // by the user, the system or a note
	said                    // by the assistant
	written                 // by the assistant, in a call
	observed                // in a tool's output
)

// line is what is kept or cut: a line of text, or a sentence of a long one.
type line struct {
	text     string // with its line ending, and the blank lines after it
	passage  int32
	cost     int32
	wording  int32 // shared by lines that say the same
	mentions struct{ first, end int32 }
	worth    float32 // apart from its terms
}

// newHistory indexes a conversation, and counts its tokens.
func newHistory(messages []Message) *history {
	h := &history{messages: messages, sizes: make([]int, len(messages)), counter: tokens.O200k.NewCounter()}
	lines := 0
	for _, message := range messages {
		for _, part := range message.Parts {
			lines += strings.Count(part.Text, "\n") + len(part.Text)/longestLine
		}
	}
	h.lines, h.vocabulary = make([]line, 0, lines), newVocabulary(lines)
	pinned, answers := pinnedCount(messages), lastOutputs(messages)
	for first := 0; first < len(messages); {
		end := turnEnd(messages, first, answers)
		h.addTurn(extent{first, end}, first < pinned || messages[first].Role == System)
		first = end
	}
	return h
}

func (h *history) addTurn(messages extent, pinned bool) {
	t := turn{messages: messages, pinned: pinned, passages: extent{first: len(h.passages)}, lines: extent{first: len(h.lines)}}
	for index := messages.first; index < messages.end; index++ {
		t.hasCall = t.hasCall || h.messages[index].has(Call)
		h.sizes[index] = h.messages[index].overhead()
		t.frame += h.sizes[index]
		for at, part := range h.messages[index].Parts {
			t.frame += h.addPart(passage{turn: len(h.turns), message: index, part: at, intact: pinned}, part)
		}
	}
	t.passages.end, t.lines.end = len(h.passages), len(h.lines)
	h.turns = append(h.turns, t)
}

// addPart adds a part's passages and its size, and returns its share of the frame.
func (h *history) addPart(p passage, part Part) (frame int) {
	role := h.messages[p.message].Role
	h.sizes[p.message] += part.Media
	switch {
	case part.Kind == Thinking:
		h.sizes[p.message] += h.counter.Count(part.Text)
		return 0
	case part.Kind == Call:
		p.voice = written
		h.sizes[p.message] += h.counter.Count(part.Name) + h.counter.Count(part.Text)
		return h.counter.Count(part.Name) + h.counter.Count(rewriteArguments(part.Text, func(text string, intact bool) string {
			p.text, p.intact = text, intact
			return h.addPassage(p)
		}))
	case part.Kind == Output:
		p.voice = observed
	case part.Kind == Opaque:
		p.voice, p.intact = observed, true
	case role == Assistant:
		p.voice = said
	}
	p.text = part.Text
	frame = h.counter.Count(h.addPassage(p))
	if part.Media > 0 {
		p.text, p.media, p.lines = "", true, extent{len(h.lines), len(h.lines) + 1}
		h.lines = append(h.lines, line{passage: int32(len(h.passages)), cost: int32(part.Media)})
		h.passages = append(h.passages, p)
	}
	return frame
}

// addPassage returns what is left of the passage when all that can be cut is.
func (h *history) addPassage(p passage) string {
	const tooShortToCut = 16
	p.intact = p.intact || len(p.text) <= tooShortToCut
	p.lines.first = len(h.lines)
	h.counter.Start(p.text)
	for rest := p.text; rest != ""; {
		size := lineSize(rest)
		if h.messages[p.message].Role == Note {
			size = max(size, fencedSize(rest))
		} else if p.voice == said {
			size = firstSentence(rest[:size])
		}
		l := line{text: unpadded(rest[:size]), passage: int32(len(h.passages))}
		cost := h.counter.CountTo(len(p.text) - len(rest) + size)
		if p.voice == written { // JSON's escapes cost about a token each
			cost += strings.Count(l.text, "\n") + strings.Count(l.text, `"`)/2
		} else {
			h.sizes[p.message] += cost
		}
		l.cost = int32(max(1, cost-min(2, size-len(l.text))))
		h.indexLine(&l, &p)
		h.lines = append(h.lines, l)
		rest = rest[size:]
	}
	p.lines.end = len(h.lines)
	h.passages = append(h.passages, p)
	if p.intact {
		return p.text
	}
	return Marker
}

// total returns the tokens of the whole conversation.
func (h *history) total() int { return h.size(extent{0, len(h.messages)}) }

func (h *history) size(messages extent) int {
	size := 0
	for _, tokens := range h.sizes[messages.first:messages.end] {
		size += tokens
	}
	return size
}

func (h *history) passageOf(line int) *passage { return &h.passages[h.lines[line].passage] }
