package flow

import (
	"cmp"
	"slices"
)

// cell is a place that holds a value: a variable, a field or an element.
type cell struct {
	value *value
	// initial is what the cell held before the analysis wrote it, worked out on first use.
	initial *value
	frame   *frame // set for a local variable
	name    string // of that variable
	datum   *datum // set where the value is the classes that a guard has ruled out

	// Scratch space of changes and merge.
	stamp   int
	pending *value
	ends    int
}

// change is a cell with one of its values.
type change struct {
	cell  *cell
	value *value
}

// state is the cells' values on the path being followed. Writes are logged, so
// that a branch can be undone at the cost of what it changed.
type state struct {
	undo  []change // the values that were overwritten
	dead  bool     // no path reaches this point
	stamp int      // tells one pass over cells or objects from the next
	work  int      // the steps taken

	scratch []change // reused by changes
	touched []*cell  // reused by merge
}

// fork gathers the paths that leave one point and meet at another.
type fork struct {
	mark    int
	ends    [][]change
	repeats bool // it is a pass of a loop, for which merge measures growth
}

func (s *state) set(c *cell, v *value) {
	if c.value != v {
		s.undo = append(s.undo, change{c, c.value})
		c.value = v
	}
}

func (s *state) fork() *fork { return &fork{mark: len(s.undo)} }

// keep records the current path as one that reaches the fork's meeting point.
func (s *state) keep(f *fork) {
	if !s.dead {
		f.ends = append(f.ends, s.changes(f))
	}
}

// leave is keep for a path that goes nowhere else.
func (s *state) leave(f *fork) {
	s.keep(f)
	s.dead = true
}

// changes returns the current value of each cell that was written since a fork.
func (s *state) changes(f *fork) []change {
	s.stamp++
	s.work += (len(s.undo) - f.mark) / 16
	changes := s.scratch[:0]
	for _, old := range s.undo[f.mark:] {
		if c := old.cell; c.stamp != s.stamp && !c.frame.gone() {
			c.stamp = s.stamp
			changes = append(changes, change{c, c.value})
		}
	}
	s.scratch = changes
	return slices.Clone(changes)
}

// rewind returns to the point at which the fork was made.
func (s *state) rewind(f *fork) {
	for i := len(s.undo) - 1; i >= f.mark; i-- {
		s.undo[i].cell.value = s.undo[i].value
	}
	s.undo, s.dead = s.undo[:f.mark], false
}

// merge joins the current path with those kept.
func (s *state) merge(f *fork) (added growth) {
	s.keep(f)
	s.rewind(f)
	s.dead = len(f.ends) == 0
	s.stamp++
	cells := s.touched[:0]
	for _, end := range f.ends {
		s.work += len(end) / 4
		for _, change := range end {
			if c := change.cell; c.stamp != s.stamp {
				c.stamp, c.pending, c.ends = s.stamp, change.value, 1
				cells = append(cells, c)
			} else {
				c.pending = c.meet(c.pending, change.value)
				c.ends++
			}
		}
	}
	for _, c := range cells {
		if c.ends < len(f.ends) {
			c.pending = c.meet(c.value, c.pending)
		}
		if f.repeats {
			added = max(added, c.growthTo(c.pending))
		}
		s.set(c, settled(withoutTwins(c.pending)))
	}
	f.ends, s.touched = nil, cells
	return added
}

// meet returns what a cell holds where two paths meet.
func (c *cell) meet(a, b *value) *value {
	switch {
	case a == b:
		return a
	case c.datum != nil:
		return classesInBoth(a, b)
	case a == nil || b == nil:
		partial := cmp.Or(a, b)
		if !partial.unset || partial.exact || partial.truth != maybe {
			partial = partial.clone()
			partial.unset, partial.exact, partial.truth = true, false, maybe
		}
		return partial
	}
	return either(a, b)
}

// allValuesSince returns a path on which each cell holds any value that it has had since
// the fork, which is where an exception may leave it.
func (s *state) allValuesSince(f *fork) []change {
	changes := s.changes(f)
	for _, change := range changes {
		change.cell.pending = change.value
	}
	for _, old := range s.undo[f.mark:] {
		if c := old.cell; c.stamp == s.stamp {
			c.pending = c.meet(c.pending, old.value)
		}
	}
	for i := range changes {
		changes[i].value = changes[i].cell.pending
	}
	return changes
}

// maybeRun runs code that may or may not run.
func (s *state) maybeRun(run func()) {
	if s.dead {
		return
	}
	f := s.fork()
	s.keep(f)
	run()
	s.merge(f)
}
