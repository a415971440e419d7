package designtokens

import (
	"cmp"
	"math"
	"slices"
)

// tree is a k-d tree of tokens, so that a value is compared only with those near it.
// The middle point of a range divides it along one axis, and the axes take turns.
type tree struct {
	points []*point
	axes   int
}

type point struct {
	Token
	order int // among the tokens as they were given
}

// newTree keeps only the first of the tokens that have one length or colour.
func newTree(kind Kind, tokens []Token) tree {
	t, seen := tree{axes: 1}, map[Value]bool{}
	if kind == Colour {
		t.axes = 3
	}
	for order, token := range tokens {
		place := token.Value
		if place.family = ""; !seen[place] {
			t.points, seen[place] = append(t.points, &point{token, order}), true
		}
	}
	t.divide(t.points, 0)
	return t
}

func (t tree) divide(points []*point, axis int) {
	if len(points) > 1 {
		slices.SortFunc(points, func(a, b *point) int { return cmp.Compare(a.Value.along(axis), b.Value.along(axis)) })
		t.divide(points[:len(points)/2], (axis+1)%t.axes)
		t.divide(points[len(points)/2+1:], (axis+1)%t.axes)
	}
}

// search offers visit every point that may be within the distance that visit last returned.
func (t tree) search(value Value, visit func(*point) float64) {
	var radius float64
	var descend func(points []*point, axis int)
	descend = func(points []*point, axis int) {
		if len(points) == 0 {
			return
		}
		middle := len(points) / 2
		near, far, gap := points[:middle], points[middle+1:], value.along(axis)-points[middle].Value.along(axis)
		if gap > 0 {
			near, far = far, near
		}
		radius = visit(points[middle])
		if descend(near, (axis+1)%t.axes); math.Abs(gap) <= radius {
			descend(far, (axis+1)%t.axes)
		}
	}
	descend(t.points, 0)
}
