package schedule

import (
	"container/heap"
	"fmt"
	"math"
	"slices"
)

// problem is what stays the same over every attempt at a plan.
type problem struct {
	minutes []float64
	workers int
	// kinds groups tasks with the same skills and files: if one cannot start, none can.
	kinds  []*kind
	kindOf []int
}

type kind struct {
	able []int // workers
	// crew names the able workers as an obstacle. No claim's name starts as it does.
	crew  string
	files []claim
}

// claim is a pattern of files that a running task holds.
type claim struct {
	pattern
	name string
}

func newProblem(tasks []Task, workers []Worker, minutes []float64) *problem {
	p := &problem{minutes: minutes, workers: len(workers), kindOf: make([]int, len(tasks))}
	known := map[string]int{}
	for index, task := range tasks {
		signature := fmt.Sprintf("%q %q", task.Skills, task.Files)
		if _, seen := known[signature]; !seen {
			k := &kind{able: ableWorkers(workers, task.Skills)}
			k.crew = fmt.Sprint("/crew", k.able)
			for _, files := range parsePatterns(task.Files) {
				k.files = append(k.files, claim{files, fmt.Sprint(files)})
			}
			known[signature], p.kinds = len(p.kinds), append(p.kinds, k)
		}
		p.kindOf[index] = known[signature]
	}
	return p
}

// timetable says when and where each task runs.
type timetable struct {
	start, end []float64
	worker     []int
	makespan   float64
}

// dispatcher is list scheduling: whenever a worker is free, it takes the ready
// task of the highest priority that can start.
type dispatcher struct {
	*problem
	timetable
	graph    *graph
	priority []float64

	now     float64
	waiting []int        // how many unfinished tasks each still needs
	running []int        // by worker; -1 when idle
	ready   []queue[int] // by kind
	// waitlists hold kinds with ready tasks, by the obstacle that they last met: a claim,
	// a busy crew, or "". A list is not looked at while its obstacle stands.
	waitlists map[string]*queue[candidate]
}

type candidate struct{ kind, task int }

func (p *problem) dispatch(g *graph, priority []float64) timetable {
	count := len(p.minutes)
	d := &dispatcher{
		problem: p, graph: g, priority: priority,
		timetable: timetable{start: make([]float64, count), end: make([]float64, count), worker: slices.Repeat([]int{-1}, count)},
		waiting:   make([]int, count), running: slices.Repeat([]int{-1}, p.workers),
		ready: make([]queue[int], len(p.kinds)), waitlists: map[string]*queue[candidate]{},
	}
	for task := range count {
		if d.waiting[task] = len(g.needs[task]); d.waiting[task] == 0 {
			d.makeReady(task)
		}
	}
	for d.fill(); d.advance(); {
		d.fill()
	}
	return d.timetable
}

func (d *dispatcher) precedes(a, b int) bool {
	return d.priority[a] > d.priority[b] || (d.priority[a] == d.priority[b] && a < b)
}

func (d *dispatcher) makeReady(task int) {
	ready := &d.ready[d.kindOf[task]]
	ready.less = d.precedes
	if heap.Push(ready, task); ready.items[0] == task {
		d.enlist("", candidate{d.kindOf[task], task})
	}
}

func (d *dispatcher) enlist(obstacle string, c candidate) {
	if d.waitlists[obstacle] == nil {
		d.waitlists[obstacle] = &queue[candidate]{less: func(a, b candidate) bool { return d.precedes(a.task, b.task) }}
	}
	heap.Push(d.waitlists[obstacle], c)
}

// fill starts tasks until no worker is free or nothing can start.
func (d *dispatcher) fill() {
	for slices.Contains(d.running, -1) {
		c, found := d.takeBest()
		if !found {
			return
		}
		ready := &d.ready[c.kind]
		if ready.Len() == 0 || ready.items[0] != c.task {
			continue // a later entry speaks for this kind
		}
		if obstacle := d.obstacleTo(d.kinds[c.kind]); obstacle != "" {
			d.enlist(obstacle, c)
			continue
		}
		worker := d.idleWorker(d.kinds[c.kind])
		d.running[worker], d.worker[c.task], d.start[c.task], d.end[c.task] = c.task, worker, d.now, d.now+d.minutes[c.task]
		if heap.Pop(ready); ready.Len() > 0 {
			d.enlist("", candidate{c.kind, ready.items[0]})
		}
	}
}

func (d *dispatcher) takeBest() (best candidate, found bool) {
	from := ""
	for name, waitlist := range d.waitlists {
		if first := waitlist.items[0]; (!found || d.precedes(first.task, best.task)) && !d.stands(name, d.kinds[first.kind]) {
			best, found, from = first, true, name
		}
	}
	if found {
		if heap.Pop(d.waitlists[from]); d.waitlists[from].Len() == 0 {
			delete(d.waitlists, from)
		}
	}
	return best, found
}

// stands reports whether an obstacle is still there. k is any kind that waits for it.
func (d *dispatcher) stands(obstacle string, k *kind) bool {
	if obstacle == k.crew {
		return d.idleWorker(k) < 0
	}
	return obstacle != "" && slices.ContainsFunc(d.running, func(task int) bool {
		return task >= 0 && slices.ContainsFunc(d.kinds[d.kindOf[task]].files, func(held claim) bool { return held.name == obstacle })
	})
}

func (d *dispatcher) idleWorker(k *kind) int {
	for _, worker := range k.able {
		if d.running[worker] < 0 {
			return worker
		}
	}
	return -1
}

// obstacleTo names what keeps a kind from starting now.
func (d *dispatcher) obstacleTo(k *kind) string {
	if d.idleWorker(k) < 0 {
		return k.crew
	}
	for _, task := range d.running {
		if task < 0 {
			continue
		}
		for _, held := range d.kinds[d.kindOf[task]].files {
			if slices.ContainsFunc(k.files, func(wanted claim) bool { return wanted.overlaps(held.pattern) }) {
				return held.name
			}
		}
	}
	return ""
}

// advance moves on to the next end of a task, and reports whether there was one.
func (d *dispatcher) advance() bool {
	next := math.Inf(1)
	for _, task := range d.running {
		if task >= 0 {
			next = min(next, d.end[task])
		}
	}
	if math.IsInf(next, 1) {
		return false
	}
	d.now, d.makespan = next, next
	for worker, task := range d.running {
		if task < 0 || d.end[task] > next {
			continue
		}
		d.running[worker] = -1
		for _, unlocked := range d.graph.unlocks[task] {
			if d.waiting[unlocked]--; d.waiting[unlocked] == 0 {
				d.makeReady(unlocked)
			}
		}
	}
	return true
}
