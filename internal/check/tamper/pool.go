package tamper

import (
	"slices"

	"github.com/lingflow/lingflow/internal/lists"
)

// trait is something that a test or a fact may share with its successor, such as a subject or a value.
type trait struct{ kind, text string }

func traitsOf(kind string, texts ...string) []trait {
	return lists.Map(texts, func(text string) trait { return trait{kind, text} })
}

// measure scores a candidate by the traits that it has. One more trait must never lower the score.
type measure func(has func(trait) bool) float64

// pool finds the best successor among the items that are not yet taken. It gives
// the answer of trying them all, but mostly tries only those with a rare trait.
type pool[T any] struct {
	items   []T
	isTaken func(T) bool
	holders map[trait][]int // ascending positions in items
}

func newPool[T any](items []T, traits func(T) []trait, isTaken func(T) bool) *pool[T] {
	p := &pool[T]{items, isTaken, map[trait][]int{}}
	for at, item := range items {
		for _, t := range traits(item) {
			if known := p.holders[t]; len(known) == 0 || known[len(known)-1] != at {
				p.holders[t] = append(known, at)
			}
		}
	}
	return p
}

// search says what a successor must be like.
type search[T any] struct {
	// traits are all that score asks about. An item with none of them is passed over.
	traits []trait
	score  measure
	least  float64
	// accepts, if set, can turn an item down.
	accepts func(item T, score float64) bool
}

// best returns the first free item with the highest score.
func (p *pool[T]) best(s search[T]) (item T, found bool) {
	traits, untried := p.rarestFirst(s.traits)
	bestAt, bestScore, tried := len(p.items), s.least, map[int]bool{}
	for _, t := range traits {
		// An item that was not tried has none of the rarer traits.
		ceiling, known := 0.0, false
		for _, at := range p.holders[t] {
			if tried[at] || p.isTaken(p.items[at]) {
				continue
			}
			if !known {
				ceiling, known = s.score(func(t trait) bool { return untried[t] }), true
			}
			if ceiling < bestScore {
				return item, found
			}
			if ceiling == bestScore && at > bestAt {
				break
			}
			tried[at] = true
			score := s.score(func(t trait) bool { _, has := slices.BinarySearch(p.holders[t], at); return has })
			if (score > bestScore || score == bestScore && at < bestAt) && (s.accepts == nil || s.accepts(p.items[at], score)) {
				item, found, bestAt, bestScore = p.items[at], true, at, score
			}
		}
		delete(untried, t)
	}
	return item, found
}

// rarestFirst returns, as a list and as a set, those of some traits that a free item has.
func (p *pool[T]) rarestFirst(traits []trait) (held []trait, isHeld map[trait]bool) {
	isHeld = map[trait]bool{}
	for _, t := range traits {
		for len(p.holders[t]) > 0 && p.isTaken(p.items[p.holders[t][0]]) {
			p.holders[t] = p.holders[t][1:]
		}
		if len(p.holders[t]) > 0 && !isHeld[t] {
			held, isHeld[t] = append(held, t), true
		}
	}
	slices.SortStableFunc(held, func(a, b trait) int { return len(p.holders[a]) - len(p.holders[b]) })
	return held, isHeld
}

// scoreIf is the score of a search that asks yes or no.
func scoreIf(isMet bool) float64 {
	if isMet {
		return 1
	}
	return 0
}
