package compress

import (
	"math"
	"slices"
)

// selection chooses lines greedily by what they add for each token. A term or a
// wording that is already kept adds nothing. A tool's output can be had only by
// opening its turn, which costs the frame: the calls with their commands whole.
// What the assistant said or wrote can also be salvaged from a closed turn, as text.
type selection struct {
	*history
	scores []Score
	room   int   // tokens left
	quota  []int // tokens left, by message

	open, kept          []bool // by turn; by line
	hasTerm, hasWording []bool
	salvaged            []int  // tokens of its frame that a closed turn has paid for, by turn
	quoted              []bool // whether a line is kept, by passage
	names               gap    // the list of names that were cut
	steps               []step
	offers              queue
	candidates          []candidate // scratch for turnRate
}

// step is a line that was kept or a turn that was opened, for undoing.
type step struct {
	choice
	cost int
}

type choice struct {
	index  int32
	isTurn bool
}

// markerCost is the tokens of a line that holds a [Marker].
const markerCost = 2

func newSelection(h *history, budget int) *selection {
	s := &selection{
		history: h, scores: h.scores(), room: budget, quota: slices.Repeat([]int{math.MaxInt32}, len(h.messages)),
		open: make([]bool, len(h.turns)), kept: make([]bool, len(h.lines)),
		salvaged: make([]int, len(h.turns)), quoted: make([]bool, len(h.passages)),
		hasTerm: make([]bool, len(h.terms)), hasWording: make([]bool, len(h.wordings)),
	}
	h.setWorth(s.scores)
	for index, t := range h.turns {
		if t.pinned {
			s.openTurn(index)
			s.keepAll(t.lines)
		}
	}
	s.steps = nil
	return s
}

func (s *selection) openTurn(index int) {
	t := &s.turns[index]
	s.open[index] = true
	s.pay(choice{int32(index), true}, t.frame-s.salvaged[index])
	for _, p := range s.passages[t.passages.first:t.passages.end] {
		for at := p.lines.first; at < p.lines.end && p.intact && !p.media; at++ {
			s.cover(at)
		}
	}
}

func (s *selection) keepAll(lines extent) {
	for at := lines.first; at < lines.end; at++ {
		if !s.isKept(at) {
			s.keep(at)
		}
	}
}

func (s *selection) keep(at int) {
	p, cost := s.passageOf(at), s.cost(at)
	s.pay(choice{index: int32(at)}, cost)
	s.quota[p.message] -= cost
	if p.intact {
		s.salvaged[p.turn] += cost
	}
	s.kept[at], s.quoted[s.lines[at].passage] = true, true
	s.cover(at)
}

func (s *selection) isKept(at int) bool {
	p := s.passageOf(at)
	return s.kept[at] || p.intact && !p.media && s.open[p.turn]
}

// isOnOffer reports whether a line can be kept without opening its turn first.
func (s *selection) isOnOffer(at int) bool {
	p := s.passageOf(at)
	return !s.isKept(at) && (s.open[p.turn] || s.turns[p.turn].hasCall && (p.voice == said || p.voice == written) && !p.media)
}

// salvageCost is what the first line from a passage of a closed turn brings with it.
func (s *selection) salvageCost(at int) int {
	const labelCost = 5
	p := s.passageOf(at)
	switch {
	case s.open[p.turn] || s.quoted[s.lines[at].passage]:
		return 0
	case p.voice == written:
		return labelCost
	}
	return markerCost / 2 // it shares one with its neighbour
}

func (s *selection) pay(c choice, cost int) {
	s.room -= cost
	s.steps = append(s.steps, step{c, cost})
}

// cover notes that a line's wording and terms are in the result.
func (s *selection) cover(at int) {
	l := &s.lines[at]
	s.hasWording[l.wording] = l.wording != 0
	for _, id := range s.termsOf(l) {
		s.hasTerm[id] = true
	}
}

// cost counts the markers too: a line amid cuts adds one, and a line that closes a gap saves one.
func (s *selection) cost(at int) int {
	l := &s.lines[at]
	lines, cost := s.passages[l.passage].lines, int(l.cost)-markerCost+s.salvageCost(at)
	if at > lines.first && !s.kept[at-1] {
		cost += markerCost
	}
	if at+1 < lines.end && !s.kept[at+1] {
		cost += markerCost
	}
	return cost
}

// undo takes back the latest steps, worth at least so many tokens.
func (s *selection) undo(tokens int) {
	for ; tokens > 0 && len(s.steps) > 0; s.steps = s.steps[:len(s.steps)-1] {
		last := s.steps[len(s.steps)-1]
		if tokens -= last.cost; last.isTurn {
			s.open[last.index] = false
		} else {
			s.kept[last.index] = false
		}
	}
}
