package repo

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestAddedLinesIgnoreLineEndings(t *testing.T) {
	if got := AddedLines("a\nb\nc\n", "a\r\nnew\r\nb\r\nC\r\n"); !slices.Equal(got, []int{2, 4}) {
		t.Errorf("got %v, want [2 4]", got)
	}
}

func TestHunksTurnOneTextIntoTheOther(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	someLines := func() (lines []string) {
		for range random.IntN(30) {
			lines = append(lines, string(rune('a'+random.IntN(5)))+"\n")
		}
		return lines
	}
	for range 500 {
		before, after := someLines(), someLines()
		patched := slices.Clone(before)
		for _, hunk := range slices.Backward(Hunks(strings.Join(before, ""), strings.Join(after, ""))) {
			patched = slices.Replace(patched, hunk.OldStart-1, hunk.OldEnd-1, after[hunk.NewStart-1:hunk.NewEnd-1]...)
		}
		if !slices.Equal(patched, after) {
			t.Fatalf("%q to %q gave %q", before, after, patched)
		}
	}
}
