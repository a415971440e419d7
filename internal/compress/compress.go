package compress

import (
	"fmt"
	"slices"
)

// Result is a compressed conversation.
type Result struct {
	// Messages are in their order. Calls and their results are kept or dropped
	// together, arguments stay JSON, and thinking is dropped if anything is cut.
	Messages      []Message
	Before, After int // tokens in o200k_base
}

// Saved returns the share of tokens that was saved.
func (r Result) Saved() float64 { return 1 - float64(r.After)/float64(max(r.Before, 1)) }

// PinnedError says that what is never cut does not fit.
type PinnedError struct{ Pinned, Budget int }

func (e *PinnedError) Error() string {
	return fmt.Sprintf("the system messages and the task are never cut, and need %d tokens: that is over the budget of %d", e.Pinned, e.Budget)
}

// Compress is [ToBudget], or [ByTiers] for a budget of 0.
func Compress(messages []Message, budget int) (Result, error) {
	if budget == 0 {
		return ByTiers(messages), nil
	}
	return ToBudget(messages, budget)
}

// ToBudget lets lines compete across messages for a number of tokens.
func ToBudget(messages []Message, budget int) (Result, error) {
	result := newHistory(messages).toBudget(budget)
	if result.After > budget {
		return Result{}, &PinnedError{Pinned: result.After, Budget: budget}
	}
	return result, nil
}

func (h *history) toBudget(budget int) Result {
	if before := h.total(); before <= budget {
		return unchanged(h.messages, before)
	}
	s := newSelection(h, budget)
	s.keepNewest()
	reserved := s.reserveForNames()
	s.offerAll(true)
	s.spend()
	s.listNames(reserved)
	s.spend()
	return s.finish(budget)
}

func unchanged(messages []Message, size int) Result {
	messages = slices.Clone(messages)
	for index := range messages {
		message := &messages[index]
		message.Origin, message.Parts = index, slices.Clone(message.Parts)
		for at := range message.Parts {
			message.Parts[at].Origin = at
		}
	}
	return Result{Messages: messages, Before: size, After: size}
}

// keepNewest keeps the newest turn whole if it fits. If not, its best lines take most
// of the room first. A little is held back, or one long log would erase all that the user has said.
func (s *selection) keepNewest() {
	index := len(s.turns) - 1
	for index >= 0 && s.turns[index].pinned {
		index--
	}
	if index < 0 || s.messages[s.turns[index].messages.first].Role == Note {
		return
	}
	fits := s.size(s.turns[index].messages)+markerCost <= s.room
	if !s.open[index] && (fits || s.affords(choice{int32(index), true})) {
		s.openTurn(index)
	}
	if fits {
		s.keepAll(s.turns[index].lines)
		return
	}
	held := s.room / 4
	s.room -= held
	s.offerLines(s.turns[index].lines)
	s.spend()
	s.room += held
}

// finish counts the real result, since tokens can join across lines, and takes
// back the last choices until it fits.
func (s *selection) finish(budget int) Result {
	counts := map[string]int{} // most texts are the same in the next round
	count := func(text string) int {
		if _, known := counts[text]; !known {
			counts[text] = s.counter.Count(text)
		}
		return counts[text]
	}
	for {
		messages, after := s.assemble(), 0
		for _, message := range messages {
			after += message.cost(count)
		}
		if last := len(messages) - 1; after > budget && len(s.steps) == 0 && last >= 0 && messages[last].Origin == Added {
			messages = messages[:last] // there is no room even to mark the cut
			after = Tokens(messages)
		}
		if after <= budget || len(s.steps) == 0 {
			return Result{Messages: messages, Before: s.total(), After: after}
		}
		s.undo(after - budget)
	}
}
