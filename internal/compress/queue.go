package compress

import "math"

// queue yields choices by falling rate. Rates are forecasts, so it sorts them only
// into steps of a few percent, which takes constant time. Within a step the latest
// offer comes first.
type queue struct {
	steps [1 << 12][]choice
	top   int
}

// stepOf keeps a rate's exponent and the first four bits of its fraction.
func stepOf(rate float32) int { return int(math.Float32bits(rate) >> 19 & (1<<12 - 1)) }

func (q *queue) push(c choice, step int) {
	q.steps[step], q.top = append(q.steps[step], c), max(q.top, step)
}

func (q *queue) pop() (c choice, step int, found bool) {
	for ; len(q.steps[q.top]) == 0; q.top-- {
		if q.top == 0 {
			return choice{}, 0, false
		}
	}
	last := len(q.steps[q.top]) - 1
	c, q.steps[q.top] = q.steps[q.top][last], q.steps[q.top][:last]
	return c, q.top, true
}
