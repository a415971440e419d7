package schedule

import (
	"fmt"
	"strings"
)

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
