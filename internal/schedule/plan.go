package schedule

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// DefaultMinutes is a task's duration where nothing tells it.
const DefaultMinutes = 15

// Plan is when and where each task runs. Times are in minutes from the start.
type Plan struct {
	Makespan float64 `json:"makespan"`
	// LowerBound is the longer of the critical path and the work shared evenly.
	LowerBound   float64  `json:"lower_bound"`
	CriticalPath []string `json:"critical_path"`
	Workers      []string `json:"workers"`
	// Assignments are in order of their start.
	Assignments []Assignment `json:"assignments"`
}

// Assignment is one task's place in a plan.
type Assignment struct {
	Task   string  `json:"task"`
	Worker string  `json:"worker"`
	Start  float64 `json:"start"`
	End    float64 `json:"end"`
	// Estimate says where the duration came from: given, learned or default.
	Estimate string `json:"estimate"`
	Critical bool   `json:"critical,omitempty"`
	Reason   string `json:"reason"`
}

// Learned returns what past runs say of a task's minutes, if anything.
type Learned func(Task) (minutes float64, known bool)

// New plans the tasks of a [Load]ed file. learned may be nil. The same input
// always gives the same plan.
func New(tasks []Task, workers []Worker, learned Learned) (*Plan, error) {
	g, err := newGraph(tasks)
	if err != nil {
		return nil, err
	}
	minutes, origins := durations(tasks, learned)
	tails, work := g.tails(minutes), 0.0
	for _, duration := range minutes {
		work += duration
	}
	plan := &Plan{LowerBound: max(slices.Max(tails), work/float64(len(workers)))}
	p := newProblem(tasks, workers, minutes)
	best := p.search(g, tails, plan.LowerBound)

	plan.Makespan = best.makespan
	for _, worker := range workers {
		plan.Workers = append(plan.Workers, worker.Name)
	}
	why := newExplainer(tasks, workers, g, p, best)
	for task := range tasks {
		plan.Assignments = append(plan.Assignments, Assignment{
			Task: tasks[task].ID, Worker: workers[best.worker[task]].Name, Start: best.start[task], End: best.end[task],
			Estimate: origins[task], Reason: why.start(task) + "; " + why.worker(task),
		})
	}
	for _, task := range g.longestChain(tails) {
		plan.CriticalPath = append(plan.CriticalPath, tasks[task].ID)
		plan.Assignments[task].Critical = true
		plan.Assignments[task].Reason += "; on the critical path"
	}
	slices.SortStableFunc(plan.Assignments, func(a, b Assignment) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End)) })
	return plan, nil
}

func durations(tasks []Task, learned Learned) (minutes []float64, origins []string) {
	for _, task := range tasks {
		duration, origin := float64(DefaultMinutes), "default"
		if task.Estimate != nil {
			duration, origin = *task.Estimate, "given"
		} else if learned != nil {
			if past, known := learned(task); known {
				duration, origin = past, "learned"
			}
		}
		minutes, origins = append(minutes, duration), append(origins, origin)
	}
	return minutes, origins
}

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

// explainer gives the reasons for a timetable.
type explainer struct {
	tasks   []Task
	workers []Worker
	graph   *graph
	problem *problem
	table   timetable
	endedAt map[float64][]int
}

func newExplainer(tasks []Task, workers []Worker, g *graph, p *problem, table timetable) *explainer {
	e := &explainer{tasks, workers, g, p, table, map[float64][]int{}}
	for task, end := range table.end {
		if end > table.start[task] {
			e.endedAt[end] = append(e.endedAt[end], task)
		}
	}
	return e
}

func (e *explainer) start(task int) string {
	start := e.table.start[task]
	for _, needed := range e.graph.needs[task] {
		if e.table.end[needed] == start {
			return "starts when " + e.tasks[needed].ID + ", which it needs, ends"
		}
	}
	if start == 0 {
		return "can start at once"
	}
	for _, other := range e.endedAt[start] {
		if e.tasks[task].Overlaps(&e.tasks[other]) {
			return "waits for " + e.tasks[other].ID + ", which may touch the same files"
		}
	}
	return "waits for a worker"
}

func (e *explainer) worker(task int) string {
	name, skills := e.workers[e.table.worker[task]].Name, strings.Join(e.tasks[task].Skills, " and ")
	switch able := len(e.problem.kinds[e.problem.kindOf[task]].able); able {
	case len(e.workers):
		return name + " is free"
	case 1:
		return fmt.Sprintf("only %s has %s", name, skills)
	}
	return fmt.Sprintf("%s is free and has %s", name, skills)
}
