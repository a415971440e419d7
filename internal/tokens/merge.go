package tokens

import (
	"container/heap"
	"slices"
)

// shortPiece is the longest piece for which a quadratic merge beats a heap.
const shortPiece = 96

// count returns the number of tokens in a piece.
func (t *table) count(piece string) int {
	switch {
	case t.rank(piece) != noRank:
		return 1
	case len(piece) <= shortPiece:
		return t.mergeShort(piece)
	}
	return t.mergeLong(piece)
}

// mergeShort joins the neighbours of lowest rank until none can be joined, and
// returns how many parts are left.
func (t *table) mergeShort(piece string) int {
	var startSpace [shortPiece + 1]uint8
	var rankSpace [shortPiece]uint32
	starts, ranks := startSpace[:len(piece)+1], rankSpace[:len(piece)-1] // ranks[i] joins parts i and i+1
	for i := range starts {
		starts[i] = uint8(i)
	}
	for i := range ranks {
		ranks[i] = t.rank(piece[i : i+2])
	}
	for {
		best, lowest := 0, uint32(noRank)
		for i, rank := range ranks {
			if rank < lowest {
				best, lowest = i, rank
			}
		}
		if lowest == noRank {
			return len(starts) - 1
		}
		starts, ranks = slices.Delete(starts, best+1, best+2), slices.Delete(ranks, best, best+1)
		for i := max(best-1, 0); i <= best && i < len(ranks); i++ {
			ranks[i] = t.rank(piece[starts[i]:starts[i+2]])
		}
	}
}

// mergeLong is mergeShort in n log n, with parts in a linked list by their offsets.
func (t *table) mergeLong(piece string) int {
	size := len(piece)
	next, previous, ranks := make([]int, size), make([]int, size+1), make([]uint32, size)
	var queue joins
	offer := func(at int) {
		ranks[at] = noRank
		if next[at] < size {
			ranks[at] = t.rank(piece[at:next[next[at]]])
		}
		if ranks[at] != noRank {
			heap.Push(&queue, join{ranks[at], at})
		}
	}
	for at := range size {
		next[at], previous[at+1] = at+1, at
	}
	for at := range size {
		offer(at)
	}
	parts := size
	for len(queue) > 0 {
		best := heap.Pop(&queue).(join)
		if ranks[best.at] != best.rank {
			continue // one of its parts has been joined since
		}
		gone := next[best.at]
		ranks[gone], next[best.at], previous[next[gone]] = noRank, next[gone], best.at
		parts--
		offer(best.at)
		if best.at > 0 {
			offer(previous[best.at])
		}
	}
	return parts
}

type join struct {
	rank uint32
	at   int
}

type joins []join

func (q joins) Len() int      { return len(q) }
func (q joins) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *joins) Push(x any)   { *q = append(*q, x.(join)) }

func (q joins) Less(i, j int) bool {
	return q[i].rank < q[j].rank || q[i].rank == q[j].rank && q[i].at < q[j].at
}

func (q *joins) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
