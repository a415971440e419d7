package designtokens

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

// The tree must give what a comparison with every token gives.
func TestPaletteAgreesWithAFullSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for kind, literal := range map[Kind]func() string{
		Colour: func() string {
			return fmt.Sprintf("#%03x%s", random.IntN(1<<12), []string{"", "", "8"}[random.IntN(3)])
		},
		Spacing: func() string { return fmt.Sprintf("%dpx", random.IntN(900)) },
		Font:    func() string { return fmt.Sprintf("Face%d", random.IntN(900)) },
	} {
		draw := func() Value {
			value, _ := Parse(kind, literal())
			return value
		}
		var tokens []Token
		for index := range 300 {
			tokens = append(tokens, Token{Name: strconv.Itoa(index), Value: draw()})
		}
		palette := newPalette(kind, tokens)
		for range 1000 {
			value := draw()
			allowed := slices.ContainsFunc(tokens, func(token Token) bool { return token.Value.standsFor(value) })
			nearest := slices.MinFunc(tokens, func(a, b Token) int { return cmp.Compare(a.Value.distance(value), b.Value.distance(value)) })
			if got := palette.Nearest(value); palette.Allows(value) != allowed || got != nearest {
				t.Fatalf("%s %+v: want allowed %v and %+v, got %+v", kind, value, allowed, nearest, got)
			}
		}
	}
}
