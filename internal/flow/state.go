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
	datum   *datum // set where the value is the classes that a guard has ruled out
	born    moment // when its object or call began; 0 if other paths may know it too
	// readUnset is set once a variable may have been read on a path that had not written it.
	readUnset bool

	// Scratch space of changes and merge.
	stamp uint32
	slot  int32
}

// moment orders what happens on a path. What is made after a point is not on the paths that
// leave from there, so how it was filled needs neither undoing nor merging.
type moment int32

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
	stamp uint32   // tells one pass over cells or objects from the next
	work  int      // the steps taken
	now   moment   // moves on with each statement, and wherever a path may leave

	scratch []change  // reused by changes
	touched []meeting // reused by merge
}

// fork gathers the paths that leave one point and meet at another.
type fork struct {
	mark    int
	made    moment
	returns bool // it gathers a function's exits, so no other path knows what the call has made
	ends    [][]change
	pass    *jumpTarget // the loop that it is a pass of, for which merge measures growth
}

// meeting is what a cell holds on those of a fork's paths that have written it.
type meeting struct {
	change
	ends int
}

func (s *state) set(c *cell, v *value) {
	if c.value != v && c.born != s.now {
		s.undo = append(s.undo, change{c, c.value})
	}
	c.value = v
}

func (s *state) fork() *fork {
	s.now++
	return &fork{mark: len(s.undo), made: s.now}
}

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
	s.now++
	s.work += (len(s.undo) - f.mark) / 16
	changes := s.scratch[:0]
	for _, old := range s.undo[f.mark:] {
		if c := old.cell; c.stamp != s.stamp && !c.frame.goneAt(f) {
			c.stamp, c.slot = s.stamp, int32(len(changes))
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
				c.stamp, c.slot = s.stamp, int32(len(cells))
				cells = append(cells, meeting{change, 1})
			} else {
				met := &cells[c.slot]
				met.value, met.ends = c.meet(met.value, change.value), met.ends+1
			}
		}
	}
	for _, met := range cells {
		c, v := met.cell, met.value
		if met.ends < len(f.ends) {
			v = c.meet(c.value, v)
		}
		if f.pass != nil && (f.pass.left || !c.onlyWritten()) {
			added = max(added, c.growthTo(v))
		}
		if v = settled(withoutTwins(v)); f.returns && c.born >= f.made {
			c.value = v
		} else {
			s.set(c, v)
		}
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
	for _, old := range s.undo[f.mark:] {
		if c := old.cell; c.stamp == s.stamp {
			changes[c.slot].value = c.meet(changes[c.slot].value, old.value)
		}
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
