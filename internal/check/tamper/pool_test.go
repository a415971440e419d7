package tamper

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func TestAPoolAnswersAsTryingEveryItemDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	someTraits := func() (traits []trait) {
		for range 1 + random.IntN(5) {
			traits = append(traits, trait{text: strconv.Itoa(random.IntN(1 + random.IntN(20)))})
		}
		return traits
	}
	for range 200 {
		var items []int
		var traits [][]trait
		for at := range 60 {
			items, traits = append(items, at), append(traits, someTraits())
		}
		taken := map[int]bool{}
		p := newPool(items, func(at int) []trait { return traits[at] }, func(at int) bool { return taken[at] })
		for range items {
			wanted, refused := someTraits(), random.IntN(4)
			s := search[int]{
				traits: wanted, least: float64(1 + random.IntN(2)),
				score:   func(has func(trait) bool) float64 { return float64(count(wanted, has)) },
				accepts: func(at int, _ float64) bool { return at%4 != refused },
			}
			want, wantScore := -1, s.least-1
			for at := range items {
				if score := s.score(setOf(traits[at])); !taken[at] && score > wantScore && s.accepts(at, score) {
					want, wantScore = at, score
				}
			}
			if got, found := p.best(s); found != (want >= 0) || found && got != want {
				t.Fatalf("for %v: got %d (%v), want %d", wanted, got, found, want)
			}
			taken[want] = true
		}
	}
}

func TestAPoolTriesFewItemsWhenOneTraitIsRare(t *testing.T) {
	const size = 1000
	var items []int
	for at := range size {
		items = append(items, at)
	}
	traits := func(at int) []trait { return traitsOf("", "common", strconv.Itoa(at)) }
	p, scored := newPool(items, traits, func(int) bool { return false }), 0
	for _, at := range slices.Backward(items) {
		wanted := traits(at)
		p.best(search[int]{traits: wanted, least: 1, score: func(has func(trait) bool) float64 {
			scored++
			return float64(count(wanted, has))
		}})
	}
	if scored > 3*size {
		t.Errorf("%d searches worked out %d scores", size, scored)
	}
}
