package compress

import (
	"cmp"
	"container/heap"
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
	steps               []step
	offers              offers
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
	h.appraise(s.scores)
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

func (h *history) passageOf(line int) *passage { return &h.passages[h.lines[line].passage] }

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

func (s *selection) gain(at int) float32 {
	l := &s.lines[at]
	gain := tokenWorth * float32(l.cost) * float32(1+s.scores[s.passages[l.passage].message].Value) / 100
	if s.hasWording[l.wording] {
		return gain / 4
	}
	gain += l.worth
	for _, id := range s.termsOf(l) {
		if !s.hasTerm[id] {
			gain += s.terms[id].worth
		}
	}
	if s.passageOf(at).turn == len(s.turns)-1 {
		return gain * newestBoost
	}
	return gain
}

func (s *selection) lineRate(at int) float32 { return s.gain(at) / max(float32(s.cost(at)), 0.1) }

// turnRate is the best rate at which a closed turn can be had: its frame with its best lines.
func (s *selection) turnRate(index int) float32 {
	type candidate struct{ gain, cost float32 }
	t := &s.turns[index]
	var frame candidate
	var lines []candidate
	for at := t.lines.first; at < t.lines.end; at++ {
		if s.passageOf(at).intact {
			frame.gain += s.gain(at)
		} else if !s.isOnOffer(at) && !s.kept[at] {
			lines = append(lines, candidate{s.gain(at), float32(s.lines[at].cost + markerCost/2)})
		}
	}
	frame.cost = float32(max(1, t.frame-s.salvaged[index]))
	lines = slices.DeleteFunc(lines, func(c candidate) bool { return c.gain*frame.cost <= frame.gain*c.cost })
	slices.SortFunc(lines, func(a, b candidate) int { return cmp.Compare(b.gain/b.cost, a.gain/a.cost) })
	for _, c := range lines {
		if c.gain*frame.cost <= frame.gain*c.cost {
			break
		}
		frame.gain, frame.cost = frame.gain+c.gain, frame.cost+c.cost
	}
	return frame.gain / frame.cost
}

func (s *selection) rate(c choice) float32 {
	if c.isTurn {
		return s.turnRate(int(c.index))
	}
	return s.lineRate(int(c.index))
}

func (s *selection) offer(c choice) { heap.Push(&s.offers, offer{c, s.rate(c)}) }

func (s *selection) offerLines(lines extent) {
	for at := lines.first; at < lines.end; at++ {
		if s.isOnOffer(at) {
			s.offer(choice{index: int32(at)})
		}
	}
}

// fill spends the room. Gains only fall as more is kept, so an offer is reckoned
// again only when it comes to the top.
func (s *selection) fill(mayOpen bool) {
	for index, t := range s.turns {
		if s.open[index] || mayOpen {
			s.offerLines(t.lines)
		}
		if !s.open[index] && mayOpen {
			s.offer(choice{int32(index), true})
		}
	}
	for len(s.offers) > 0 && s.room > 0 {
		best := heap.Pop(&s.offers).(offer)
		if !s.affords(best.choice) {
			continue
		}
		if rate := s.rate(best.choice); rate < 0.95*best.rate {
			heap.Push(&s.offers, offer{best.choice, rate})
			continue
		}
		at := int(best.index)
		if best.isTurn {
			s.openTurn(at)
			s.offerLines(s.turns[at].lines)
			continue
		}
		cheaper := s.passageOf(at).lines
		if s.salvageCost(at) == 0 {
			cheaper = extent{max(at-1, cheaper.first), min(at+2, cheaper.end)}
		}
		s.keep(at)
		s.offerLines(cheaper)
	}
}

func (s *selection) affords(c choice) bool {
	at := int(c.index)
	if c.isTurn {
		return s.turns[at].frame-s.salvaged[at]+markerCost <= s.room
	}
	return !s.isKept(at) && s.cost(at) <= min(s.room, s.quota[s.passageOf(at).message])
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

type offer struct {
	choice
	rate float32
}

// offers is a heap with the best rate on top, and among equals the newest.
type offers []offer

func (o offers) Len() int      { return len(o) }
func (o offers) Swap(i, j int) { o[i], o[j] = o[j], o[i] }
func (o *offers) Push(x any)   { *o = append(*o, x.(offer)) }

func (o offers) Less(i, j int) bool {
	return o[i].rate > o[j].rate || o[i].rate == o[j].rate && o[i].index > o[j].index
}

func (o *offers) Pop() any {
	last := (*o)[len(*o)-1]
	*o = (*o)[:len(*o)-1]
	return last
}
