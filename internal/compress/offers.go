package compress

// gain is the worth that a line would add to what is kept.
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
	return gain
}

func (s *selection) lineRate(at int) float32 { return s.gain(at) / max(float32(s.cost(at)), 0.1) }

// candidate is a line, or a turn's frame, that could be kept.
type candidate struct{ gain, cost float32 }

// turnRate is the best rate at which a closed turn can be had: its frame with its best lines.
func (s *selection) turnRate(index int) float32 {
	t := &s.turns[index]
	var frame candidate
	lines := s.candidates[:0]
	for at := t.lines.first; at < t.lines.end; at++ {
		if s.passageOf(at).intact {
			frame.gain += s.gain(at)
		} else if !s.isOnOffer(at) && !s.kept[at] {
			lines = append(lines, candidate{s.gain(at), float32(s.lines[at].cost + markerCost/2)})
		}
	}
	frame.cost = float32(max(1, t.frame-s.salvaged[index]))
	s.candidates = lines
	rate := frame.gain / frame.cost
	for range 4 { // each round drops the lines that pull the rate down
		sum := frame
		for _, c := range lines {
			if c.gain > rate*c.cost {
				sum.gain, sum.cost = sum.gain+c.gain, sum.cost+c.cost
			}
		}
		rate = sum.gain / sum.cost
	}
	return rate
}

func (s *selection) rate(c choice) float32 {
	if c.isTurn {
		return s.turnRate(int(c.index))
	}
	return s.lineRate(int(c.index))
}

func (s *selection) offer(c choice) { s.offers.push(c, stepOf(s.rate(c))) }

func (s *selection) offerLines(lines extent) {
	for at := lines.first; at < lines.end; at++ {
		if s.isOnOffer(at) {
			s.offer(choice{index: int32(at)})
		}
	}
}

// offerAll offers the lines of open turns, and with mayOpen all else too.
func (s *selection) offerAll(mayOpen bool) {
	for index, t := range s.turns {
		if s.open[index] || mayOpen {
			s.offerLines(t.lines)
		}
		if !s.open[index] && mayOpen {
			s.offer(choice{int32(index), true})
		}
	}
}

// spend takes offers until the room is gone. Gains only fall as more is kept, so
// an offer is reckoned again only when it comes to the top.
func (s *selection) spend() {
	for s.room > 0 {
		best, offered, found := s.offers.pop()
		if !found {
			return
		}
		if !s.affords(best) {
			continue
		}
		if step := stepOf(s.rate(best)); step < offered {
			s.offers.push(best, step)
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
