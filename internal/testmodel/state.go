package testmodel

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// frame is one call of one of the tests' functions.
type frame struct {
	fn       ir.Node
	outer    *frame
	cells    map[*resolve.Variable]*cell
	this     *Term
	result   *Term
	chosenBy origin // what decides which return gives the result
	given    int    // the run's count of callbacks when it began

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
	lasting   bool // it comes from an earlier exit, and holds until the function ends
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
		r.journal = append(r.journal, write{c, c.value})
	}
	c.value = value
}

// reassign sets a cell, unless an earlier exit may have left its old value there.
func (r *run) reassign(c *cell, value *Term) {
	if c.value != nil && !value.FromProduct() && value.Form == Literal {
		for _, g := range r.guards {
			if g.lasting {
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
	// lasting is the condition of an exit that was taken only in a part of it.
	lasting *Term
}

// branch follows code under a condition, and then takes back what it assigned.
func (r *run) branch(under guard, follow func()) outcome {
	mark, guards := len(r.journal), len(r.guards)
	r.guards = append(r.guards, under)
	r.branches++
	follow()
	r.branches--
	result := outcome{exit: r.exit}
	for _, g := range r.guards[guards+1:] {
		result.lasting = &Term{origin: g.condition.origin | under.condition.origin}
	}
	for _, w := range r.journal[mark:] {
		result.writes = append(result.writes, write{w.cell, w.cell.value})
	}
	for _, w := range slices.Backward(r.journal[mark:]) {
		w.cell.value = w.value
	}
	r.journal, r.guards, r.exit = r.journal[:mark], r.guards[:guards], stay
	return result
}

// join goes on after two branches, of which the condition chose the first or the second.
func (r *run) join(condition *Term, first, second outcome) {
	if first.exit == abort && second.exit != abort {
		first, second, condition = second, first, Negate(condition)
	}
	values := map[*cell][2]*Term{}
	for side, writes := range [][]write{first.writes, second.writes} {
		for _, w := range writes {
			pair, seen := values[w.cell]
			if !seen {
				pair = [2]*Term{w.cell.value, w.cell.value}
			}
			pair[side] = w.value
			values[w.cell] = pair
		}
	}
	for c, pair := range values {
		if second.exit == abort {
			r.set(c, pair[0])
		} else {
			r.set(c, r.either(condition, pair[0], pair[1]))
		}
	}
	r.exit = min(first.exit, second.exit)
	r.outlast(first, Negate(condition))
	r.outlast(second, condition)
}

// outlast makes the rest of the function depend on a branch's not having left it.
func (r *run) outlast(branch outcome, otherwise *Term) {
	if branch.exit != stay && branch.exit != abort && r.exit == stay {
		r.guards = append(r.guards, guard{condition: otherwise, explicit: otherwise.Form != Opaque, lasting: true})
	} else if branch.lasting != nil {
		r.guards = append(r.guards, guard{condition: branch.lasting, lasting: true})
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
	case b == nil && (a.Form != Literal || !r.live(condition.origin)), b != nil && b.isNull() && a.FromProduct():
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

// escape gives a value to code that we do not follow, which may change or call it.
func (r *run) escape(t *Term) {
	if t == nil || t.escaped || r.spent() {
		return
	}
	switch {
	case t.Form == Closure:
		t.escaped = true
		r.callBack(t, ofTheProduct("argument"))
		t.escaped = false
	case isTestHandle(t):
		r.handOver(t)
	case t.Form == Entry:
		r.escape(t.Parts[0])
	case t.Form == Double:
		r.escapeDouble(t)
	case t.Form == Access && t.within.mutable() && t.within != r.self && t.owner == ofLibrary:
		r.escape(t.within) // a bound method, such as list.append
	case t.backing() != t && t.backing().mutable():
		r.escape(t.backing())
	case t.Form == class:
		t.escaped = true
		r.callMethods(&Term{Form: object, Def: t.Def, frame: t.frame, escaped: true})
	case t.mutable():
		t.escaped = true
		t.absorb(fromProduct)
		for _, part := range t.Parts {
			r.escape(part)
		}
		for _, name := range sortedKeys(t.fields) {
			if t.Form != Record || t.open {
				r.escape(t.fields[name].value)
			}
		}
		if t.Form == object && t != r.self {
			r.callMethods(t)
		}
	case t.copyOf != nil || r.language == ir.Go && t.Form != Literal && t.Form != Symbol:
		t.escaped = true
	}
}

// isShared reports whether code that this run may not follow can change a variable
// or what it holds: a closure, or whoever is given its address.
func (r *run) isShared(variable *resolve.Variable) bool {
	shared, known := r.shared[variable]
	if known {
		return shared
	}
	home := variable.Defs[0].Enclosing(ir.Func)
	elsewhere := func(node ir.Node) bool {
		fn := node.Enclosing(ir.Func)
		return fn != home && !isEntryPoint(fn)
	}
	shared = slices.ContainsFunc(variable.Defs, elsewhere) || slices.ContainsFunc(r.index.Uses(variable), func(use ir.Node) bool {
		return use.Parent().Kind() == ir.Unary && use.Parent().Text() == "&" || (isMutation(use) && elsewhere(use))
	})
	r.shared[variable] = shared
	return shared
}

// isEntryPoint reports whether a runner calls a function: a test or a hook.
func isEntryPoint(fn ir.Node) bool {
	if call := fn.Parent(); call.Kind() == ir.Call {
		name := LastName(call)
		return isTestWord(name) || hasPrefix(name, "before", "after")
	}
	return decorator(fn, "Test", "Before", "BeforeEach", "BeforeAll").OK() || hasPrefix(fn.Text(), "test", "Test", "setUp")
}

func isMutation(use ir.Node) bool {
	parent := use.Parent()
	if use.Role() != ir.Object {
		return false
	}
	return parent.Role() == ir.Target || (parent.Role() == ir.Callee && !isReader(parent.Text())) || isMutation(parent)
}

func sortedKeys(fields map[string]*cell) []string {
	names := make([]string, 0, len(fields))
	for name := range fields {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}
