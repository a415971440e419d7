package resolve

import (
	"cmp"
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/project"
)

// Watcher finds out what a piece of work rests on. It serves one goroutine at a time.
//
// The work gets nodes of other files only from the [Index], whose look-ups are
// recorded. From a node it can see the node's part and the heads around it, which
// the look-up's [Premise] covers. To see more it must enter a region, which package ir notes.
type Watcher struct {
	// Project is the one that the work must use.
	Project *project.Project
	index   *Index
}

// NewWatcher returns a watcher that shares its answers with the project's index.
func NewWatcher(p *project.Project) *Watcher {
	index := &Index{Of(p).shared, &recorder{foreign: map[reading]struct{}{}}}
	return &Watcher{project.With(p, index), index}
}

// Watch runs work on a file, and returns, sorted, what it rests on besides that file.
func (w *Watcher) Watch(source *project.Source, work func()) []Premise {
	rec, start := w.index.recorder, ir.Now()
	rec.own = w.numberOf(source)
	clear(rec.foreign)
	work()
	for rec.open > 0 { // the work recovered from a panic
		rec.end(0)
	}
	var premises []Premise
	var units []int32
	own := w.numberOf(source)
	for r := range rec.foreign {
		if r.unit() != own {
			premises, units = append(premises, r.premise()), append(units, r.unit())
		}
	}
	for _, number := range sortedSet(units) {
		if found, known := w.index.numbered.Load(number); known {
			premises = found.(*unit).appendEntered(premises, start)
		}
	}
	return sortedSet(premises)
}

func (w *Watcher) numberOf(source *project.Source) int32 {
	if !source.Parsed() {
		return -1
	}
	return w.index.unbound(source.IR()).number
}

// appendEntered adds what was looked into since start. Work on other goroutines
// is counted too, which costs no more than a needless re-check.
func (u *unit) appendEntered(premises []Premise, start ir.Moment) []Premise {
	if u.file.ReadSince(start) {
		return append(premises, u.id.premise(wholeFile, ""))
	}
	for region := range u.file.EnteredSince(start) {
		premises = append(premises, u.id.region(region))
	}
	return premises
}

func sortedSet[T cmp.Ordered](items []T) []T {
	slices.Sort(items)
	return slices.Compact(items)
}

// reading is a premise, with the number of the unit that it is about, or 0.
type reading uint64

func readingOf(unit int32, premise Premise) reading { return reading(unit)<<32 | reading(premise) }

func (r reading) unit() int32 { return int32(r >> 32) }

func (r reading) premise() Premise { return Premise(r) }

// recorder collects readings. A nil recorder collects nothing.
type recorder struct {
	own     int32
	foreign map[reading]struct{}
	// pending are the readings of the open answers, which will be kept with them.
	pending []reading
	open    int
}

func (rec *recorder) add(readings ...reading) {
	switch {
	case rec == nil:
	case rec.open > 0:
		rec.pending = append(rec.pending, readings...)
	default:
		for _, r := range readings {
			if r.unit() != rec.own {
				rec.foreign[r] = struct{}{}
			}
		}
	}
}

// begin opens an answer, whose readings end returns.
func (rec *recorder) begin() (start int) {
	if rec == nil {
		return 0
	}
	rec.open++
	return len(rec.pending)
}

func (rec *recorder) end(start int) []reading {
	if rec == nil {
		return nil
	}
	readings := slices.Clone(sortedSet(rec.pending[start:]))
	rec.pending = rec.pending[:start]
	rec.open--
	rec.add(readings...)
	return readings
}
