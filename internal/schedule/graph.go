package schedule

import (
	"fmt"
	"slices"
	"strings"
)

// graph holds the dependencies between tasks, by index.
type graph struct {
	needs, unlocks [][]int
	order          []int // each task after all that it needs
}

type taskError struct {
	task    Task
	message string
}

func (e *taskError) Error() string { return e.message }

func newGraph(tasks []Task) (*graph, error) {
	indexOf := make(map[string]int, len(tasks))
	for index, task := range tasks {
		if first, repeated := indexOf[task.ID]; repeated {
			return nil, &taskError{task, fmt.Sprintf("the id %q is already used at line %d", task.ID, tasks[first].Line)}
		}
		indexOf[task.ID] = index
	}
	g := &graph{needs: make([][]int, len(tasks)), unlocks: make([][]int, len(tasks))}
	waiting := make([]int, len(tasks))
	for index, task := range tasks {
		for _, id := range task.Needs {
			needed, known := indexOf[id]
			if !known {
				return nil, &taskError{task, fmt.Sprintf("%s needs %q, which is no task's id; several are written as [a, b]", task.ID, id)}
			}
			g.needs[index], g.unlocks[needed] = append(g.needs[index], needed), append(g.unlocks[needed], index)
		}
		if waiting[index] = len(task.Needs); waiting[index] == 0 {
			g.order = append(g.order, index)
		}
	}
	for done := 0; done < len(g.order); done++ {
		for _, next := range g.unlocks[g.order[done]] {
			if waiting[next]--; waiting[next] == 0 {
				g.order = append(g.order, next)
			}
		}
	}
	if len(g.order) < len(tasks) {
		return nil, g.cycle(tasks, waiting)
	}
	return g, nil
}

// cycle follows unmet needs from a stuck task until one comes round again.
func (g *graph) cycle(tasks []Task, waiting []int) error {
	seenAt := map[int]int{}
	var ids []string
	at := slices.IndexFunc(waiting, func(count int) bool { return count > 0 })
	for {
		ids = append(ids, tasks[at].ID)
		if first, seen := seenAt[at]; seen {
			return &taskError{tasks[at], "these tasks need each other in a cycle: " + strings.Join(ids[first:], " -> ")}
		}
		seenAt[at] = len(ids) - 1
		at = g.needs[at][slices.IndexFunc(g.needs[at], func(needed int) bool { return waiting[needed] > 0 })]
	}
}

// reversed returns the graph as seen from the end of the work.
func (g *graph) reversed() *graph {
	order := slices.Clone(g.order)
	slices.Reverse(order)
	return &graph{needs: g.unlocks, unlocks: g.needs, order: order}
}

// tails returns, for each task, the length of the longest chain that it starts.
func (g *graph) tails(minutes []float64) []float64 {
	tails := make([]float64, len(minutes))
	for _, task := range slices.Backward(g.order) {
		for _, next := range g.unlocks[task] {
			tails[task] = max(tails[task], tails[next])
		}
		tails[task] += minutes[task]
	}
	return tails
}

// longestChain returns the critical path.
func (g *graph) longestChain(tails []float64) []int {
	var chain []int
	for choices := g.order; len(choices) > 0; choices = g.unlocks[chain[len(chain)-1]] {
		best := choices[0]
		for _, task := range choices {
			if tails[task] > tails[best] {
				best = task
			}
		}
		chain = append(chain, best)
	}
	return chain
}
