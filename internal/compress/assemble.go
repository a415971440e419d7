package compress

import (
	"bytes"
	"slices"
	"strings"
)

// Marker stands where something was cut.
const Marker = "[…]"

// assemble builds the messages that a selection leaves.
func (s *selection) assemble() []Message {
	var out []Message
	var dropped gap
	for index, t := range s.turns {
		if s.names.hasWords && t.messages.first == s.names.origin {
			dropped = s.names
			dropped.text = slices.Clone(dropped.text)
		}
		if !s.open[index] {
			s.salvage(&dropped, t)
			continue
		}
		messages := s.cutTurn(t)
		if len(messages) > 0 && !t.pinned {
			messages, dropped = dropped.before(messages), gap{}
		} else if dropped.hasWords {
			out, dropped = append(out, dropped.alone()), gap{}
		}
		out = append(out, messages...)
	}
	if dropped.hasWords {
		out = append(out, dropped.alone())
	}
	if dropped.text != nil { // the user's, since a closing answer would read as one to continue
		out = append(out, s.closingMarker())
	}
	return out
}

// gap is what stands for a run of dropped turns.
type gap struct {
	text     []byte
	hasWords bool // more than markers
	origin   int  // the message of its last words
}

// add appends text on a line of its own. One marker serves for neighbouring cuts.
func (g *gap) add(text string) {
	if bytes.HasSuffix(g.text, []byte(Marker)) && strings.HasPrefix(text, Marker) {
		text = text[len(Marker):]
	} else if len(g.text) > 0 && !bytes.HasSuffix(g.text, []byte("\n")) {
		g.text = append(g.text, '\n')
	}
	g.text = append(g.text, text...)
}

// alone returns the gap as a message of its own.
func (g *gap) alone() Message {
	return Message{Role: Assistant, Origin: g.origin, Parts: []Part{{Text: string(g.text), Origin: Added}}}
}

// before puts the gap at the head of a turn, or ahead of it if it holds words of another speaker.
func (g *gap) before(turn []Message) []Message {
	switch first := &turn[0]; {
	case g.hasWords && first.Role != Assistant:
		return slices.Insert(turn, 0, g.alone())
	case g.text == nil || first.has(Output):
	case len(first.Parts) == 0 || first.Parts[0].Kind != Text || first.Parts[0].Media > 0:
		first.Parts = slices.Insert(first.Parts, 0, Part{Text: string(g.text), Origin: Added})
	default:
		g.add(first.Parts[0].Text)
		first.Parts[0].Text = string(g.text)
	}
	return turn
}

func (s *selection) cutTurn(t turn) []Message {
	var out []Message
	passages := s.passages[t.passages.first:t.passages.end]
	for at := t.messages.first; at < t.messages.end; at++ {
		message := Message{Role: s.messages[at].Role, Origin: at}
		for position, part := range s.messages[at].Parts {
			count := 0
			for count < len(passages) && passages[count].message == at && passages[count].part == position {
				count++
			}
			if part.Origin = position; part.Kind != Thinking {
				message.Parts = append(message.Parts, s.cutPart(part, passages[:count]))
			}
			passages = passages[count:]
		}
		if len(message.Parts) > 0 || len(s.messages[at].Parts) == 0 {
			out = append(out, message)
		}
	}
	return out
}

// salvage adds a dropped turn's kept lines to a gap. They are the assistant's own
// words: a tool's lines are never put in its mouth.
func (s *selection) salvage(g *gap, t turn) {
	for _, p := range s.passages[t.passages.first:t.passages.end] {
		if !slices.Contains(s.kept[p.lines.first:p.lines.end], true) {
			continue
		}
		text := s.keptLines(p)
		if p.voice == written {
			g.text = bytes.TrimSuffix(g.text, []byte(Marker))
			text = "[cut " + s.messages[p.message].Parts[p.part].Name + " call]\n" + strings.TrimPrefix(text, Marker+"\n")
		}
		g.add(text)
		g.hasWords, g.origin = true, p.message
	}
	g.add(Marker)
}

func (s *selection) closingMarker() Message {
	role := User
	if s.messages[len(s.messages)-1].Role == Note {
		role = Note
	}
	return Message{Role: role, Origin: Added, Parts: []Part{{Text: Marker, Origin: Added}}}
}

func (s *selection) cutPart(part Part, passages []passage) Part {
	if part.Kind == Call {
		cut := false
		text := rewriteArguments(part.Text, func(whole string, _ bool) string {
			text := s.cutPassage(passages[0])
			passages, cut = passages[1:], cut || text != whole
			return text
		})
		if cut {
			part.Text = text
		}
		return part
	}
	part.Text = s.cutPassage(passages[0])
	if last := passages[len(passages)-1]; last.media && !s.kept[last.lines.first] {
		part.Media = 0
		if !strings.HasSuffix(part.Text, Marker) {
			part.Text += Marker
		}
	}
	return part
}

func (s *selection) cutPassage(p passage) string {
	if p.intact || !slices.Contains(s.kept[p.lines.first:p.lines.end], false) {
		return p.text
	}
	return s.keptLines(p)
}

func (s *selection) keptLines(p passage) string {
	var text strings.Builder
	for at := p.lines.first; at < p.lines.end; at++ {
		isLast := at+1 == p.lines.end
		switch line := s.lines[at].text; {
		case s.kept[at]:
			text.WriteString(line)
		case isLast || s.kept[at+1]:
			text.WriteString(Marker)
			if strings.HasSuffix(line, "\n") && (!isLast || s.messages[p.message].Role == Note) {
				text.WriteByte('\n')
			}
		}
	}
	return text.String()
}
