package symbolic

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// frame is one call of one of the tests' functions.
type frame struct {
	fn        ir.Node
	outer     *frame
	cells     map[*resolve.Variable]*cell
	this      *Term
	result    *Term
	chosenBy  origin // what decides which return gives the result
	callbacks int    // the run's count of callbacks when it began

	deferred []func()
	yielded  []*Term
	onYield  func(*Term)
}

type cell struct{ value *Term }

// write is a cell and a value that it had, or is to have.
type write struct {
	cell  *cell
	value *Term
}

// guard is a condition that must have held for the code to be reached.
type guard struct {
	condition *Term
	explicit  bool // the test spells it out, in an if
	afterExit bool // it comes from an earlier exit, and holds until the function ends
}

// exit says how the code that was just followed left.
type exit uint8

const (
	stay exit = iota
	nextRound
	leaveLoop
	leaveFunction
	abort
)

func (f *frame) cell(variable *resolve.Variable) *cell {
	if f.cells == nil {
		f.cells = map[*resolve.Variable]*cell{}
	}
	if f.cells[variable] == nil {
		f.cells[variable] = &cell{}
	}
	return f.cells[variable]
}

// home returns the frame that holds a variable. Those of modules, classes and
// describe blocks are all in the global frame.
func (r *run) home(variable *resolve.Variable) *frame {
	fn := variable.Scope
	if fn.Kind() != ir.Func {
		fn = fn.Enclosing(ir.Func)
	}
	for f := r.frame; f != nil && fn.OK(); f = f.outer {
		if f.fn == fn {
			return f
		}
	}
	return r.globals
}

// cellOf returns where a variable's value is kept. Java's fields belong to "this".
func (r *run) cellOf(variable *resolve.Variable) *cell {
	if this := r.frame.this; variable.Scope.Kind() == ir.Class && this != nil && this != r.self && this.Def == variable.Scope &&
		!variable.Defs[0].Parent().Has(ir.Static) && r.language == ir.Java {
		return this.field(variable.Name)
	}
	return r.home(variable).cell(variable)
}

func (r *run) set(c *cell, value *Term) {
	if r.branches > 0 {
		r.undoLog = append(r.undoLog, write{c, c.value})
	}
	c.value = value
}

// reassign sets a cell, unless an earlier exit may have left its old value there.
func (r *run) reassign(c *cell, value *Term) {
	if c.value != nil && !value.FromProduct() && value.Form == Literal {
		for _, g := range r.guards {
			if g.afterExit {
				value = r.either(g.condition, value, c.value)
			}
		}
	}
	r.set(c, value)
}

// control returns what decides whether the code is reached.
func (r *run) control() (o origin) {
	for _, g := range r.guards {
		o |= g.condition.origin
	}
	return o
}

// outcome is what a branch would do.
type outcome struct {
	writes []write
	exit   exit
	// partialExit is the condition of an exit that was taken only in a part of it.
	partialExit *Term
}

// branch follows code under a condition, and then takes back what it assigned.
func (r *run) branch(under guard, follow func()) outcome {
	mark, guards := len(r.undoLog), len(r.guards)
	r.guards = append(r.guards, under)
	r.branches++
	follow()
	r.branches--
	result := outcome{exit: r.exit}
	for _, g := range r.guards[guards+1:] {
		result.partialExit = &Term{origin: g.condition.origin | under.condition.origin}
	}
	for _, w := range r.undoLog[mark:] {
		result.writes = append(result.writes, write{w.cell, w.cell.value})
	}
	for _, w := range slices.Backward(r.undoLog[mark:]) {
		w.cell.value = w.value
	}
	r.undoLog, r.guards, r.exit = r.undoLog[:mark], r.guards[:guards], stay
	return result
}

// join goes on after two branches, of which the condition chose the first or the second.
func (r *run) join(condition *Term, first, second outcome) {
	if first.exit == abort && second.exit != abort {
		first, second, condition = second, first, Negate(condition)
	}
	values := map[*cell][2]*Term{}
	var cells []*cell // in order, since joining two values may record checks
	for side, writes := range [][]write{first.writes, second.writes} {
		for _, w := range writes {
			pair, seen := values[w.cell]
			if !seen {
				pair, cells = [2]*Term{w.cell.value, w.cell.value}, append(cells, w.cell)
			}
			pair[side] = w.value
			values[w.cell] = pair
		}
	}
	for _, c := range cells {
		if pair := values[c]; second.exit == abort {
			r.set(c, pair[0])
		} else {
			r.set(c, r.either(condition, pair[0], pair[1]))
		}
	}
	r.exit = min(first.exit, second.exit)
	r.guardRest(first, Negate(condition))
	r.guardRest(second, condition)
}

// guardRest makes the rest of the function depend on a branch's not having left it.
func (r *run) guardRest(branch outcome, otherwise *Term) {
	if branch.exit != stay && branch.exit != abort && r.exit == stay {
		r.guards = append(r.guards, guard{condition: otherwise, explicit: otherwise.Form != Opaque, afterExit: true})
	} else if branch.partialExit != nil {
		r.guards = append(r.guards, guard{condition: branch.partialExit, afterExit: true})
	}
}

// maybe follows code that may or may not run.
func (r *run) maybe(condition *Term, follow func()) {
	r.join(condition, r.branch(guard{condition: condition}, follow), outcome{})
}

// either returns the value that is a or b, as the condition has it.
func (r *run) either(condition, a, b *Term) *Term {
	if a == nil || (a.isNull() && b != nil) {
		a, b = b, a
	}
	switch {
	case a == nil, a == b:
		return a
	case b == nil && (a.Form != Literal || !r.mayBeProducts(condition.origin)), b != nil && b.isNull() && a.FromProduct():
		return a
	case b == nil:
		b = undefined()
	}
	for _, side := range []*Term{a, b} {
		if side.Form == Closure || side.Form == object || side.Form == Double {
			r.escape(side)
		}
	}
	t := r.operation("either", a, b)
	t.origin |= condition.origin
	if a.Form == Closure || b.Form == Closure || a.Form == expectation || b.Form == expectation || a.path != b.path {
		t.owner = ofUnknown
	}
	return t
}
