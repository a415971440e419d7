package schedule

import "math/rand/v2"

// search starts from critical-path list scheduling, so it is never worse. Each
// round then disturbs the priorities, plans backwards from the end, and forwards
// again in that order, which closes gaps that a greedy pass leaves. The rounds
// are counted, not timed, so that every machine finds the same plan.
func (p *problem) search(g *graph, tails []float64, bound float64) timetable {
	const effort, fewestRounds, mostRounds = 100_000, 2, 600
	best, backwards, random := p.dispatch(g, tails), g.reversed(), rand.New(rand.NewPCG(1, 1))
	current, priority := best, make([]float64, len(tails))
	for round := range min(max(effort/len(tails), fewestRounds), mostRounds) {
		if best.makespan <= bound*(1+1e-9) {
			break
		}
		noise := best.makespan * [...]float64{0, 0.05, 0.15, 0.4, 1.5}[round%5]
		for task := range priority {
			priority[task] = current.end[task] + noise*random.Float64()
		}
		if next := p.dispatch(g, p.dispatch(backwards, priority).end); next.makespan <= current.makespan*1.01 {
			current = next
		}
		if current.makespan < best.makespan*(1-1e-9) {
			best = current
		}
	}
	return best
}
