package compress

import (
	"cmp"
	"slices"
)

// TargetSaving is the share of tokens that [ByTiers] saves, unless what it must keep is more.
const TargetSaving = 0.4

// ByTiers cuts each message by its score, and further if that saves too little.
func ByTiers(messages []Message) Result {
	const leastQuota = 30 // a message this short cannot be halved and still say something
	h := newHistory(messages)
	before := h.total()
	budget := int(float64(before) * (1 - TargetSaving))
	s := newSelection(h, budget)
	for index, score := range s.scores {
		switch {
		case score.Value > keepAbove:
			s.keepMessage(index)
		case score.Value > halveAbove:
			s.quota[index] = max(score.Tokens/2, leastQuota)
		case score.Value >= dropBelow:
			s.quota[index] = max(score.Tokens/5, leastQuota)
		default:
			s.quota[index] = 0
		}
	}
	s.steps = nil // what is kept so far outranks the target
	rest := before - (budget - s.room)
	if rest <= leastQuota {
		return unchanged(messages, before)
	}
	if s.room <= 0 { // the target is out of reach, and dropping all the rest would not reach it
		budget, s.room = before, rest
	}
	s.keepNewest()
	for _, index := range s.turnsByScore() {
		if !s.open[index] && s.bestScore(index) >= dropBelow && s.affords(choice{int32(index), true}) {
			s.openTurn(index)
		}
	}
	s.offerAll(false)
	s.spend()
	if result := s.finish(budget); result.After < before {
		return result
	}
	return unchanged(messages, before)
}

func (s *selection) keepMessage(message int) {
	index, _ := slices.BinarySearchFunc(s.turns, message, func(t turn, message int) int { return cmp.Compare(t.messages.end-1, message) })
	if !s.open[index] {
		s.openTurn(index)
	}
	for _, p := range s.passages[s.turns[index].passages.first:s.turns[index].passages.end] {
		if p.message == message {
			s.keepAll(p.lines)
		}
	}
}

func (s *selection) bestScore(turn int) int {
	messages := s.turns[turn].messages
	return slices.MaxFunc(s.scores[messages.first:messages.end], func(a, b Score) int { return cmp.Compare(a.Value, b.Value) }).Value
}

func (s *selection) turnsByScore() []int {
	order := make([]int, len(s.turns))
	for index := range order {
		order[index] = index
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(s.bestScore(b), s.bestScore(a)), cmp.Compare(b, a)) })
	return order
}
