package schedule

import (
	"cmp"
	"slices"

	"github.com/lingflow/lingflow/internal/lists"
)

// defaultMinutes is a task's duration where nothing tells it.
const defaultMinutes = 15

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
	plan.Workers = lists.Map(workers, func(worker Worker) string { return worker.Name })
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
		duration, origin := float64(defaultMinutes), "default"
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
