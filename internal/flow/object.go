package flow

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// object is something with an identity: an instance, container, function, class or module.
type object struct {
	shape shape
	ref   resolve.Ref // what the project defines it as, if anything
	open  bool        // it was made out of our sight, so its fields and subtype are unknown

	fields []field
	byName map[string]*cell // the fields again, once they are many
	rest   cell             // values under keys that are not known
	keys   cell             // untrusted keys
	length cell             // of a list
	text   cell             // what was written to a builder

	target  *cell    // of a pointer
	scope   *frame   // around a function or class
	self    *value   // the receiver that a function is bound to
	bound   []*value // and its leading arguments
	class   *object  // of an instance that we saw made
	onward  *onward  // of a middleware's "next"
	door    *door    // of a handler, as its decorators are given it
	called  bool
	several bool // a list that is the results of a Go function
	stamp   int
}

type shape uint8

const (
	record shape = iota
	list
	dictionary
	opaque // a library's
	pointer
	resolver   // the function that settles a promise, whose result is its target
	tupleClass // makes tuples with its fields
)

type field struct {
	name string
	cell *cell
}

// Bounds on the keys that an object tells apart; further ones count as unknown keys.
const (
	maxFields   = 512
	maxElements = 64 // of a list
)

func functionObject(function ir.Node) *object { return boundFunction(function, nil, nil) }

// boundFunction returns a function with the call that it is written in, and its receiver. Either may be nil.
func boundFunction(function ir.Node, scope *frame, self *value) *object {
	return &object{ref: resolve.Ref{Kind: resolve.Function, Node: function}, scope: scope, self: self}
}

func (o *object) function() ir.Node {
	if o.ref.Kind == resolve.Function {
		return o.ref.Node
	}
	return ir.Node{}
}

// definition returns the function or class that an object is, or is an instance of.
func (o *object) definition() ir.Node {
	if o.ref.Kind == resolve.Literal {
		return ir.Node{}
	}
	return o.ref.Node
}

// parts yields what an object holds: its fields by name, and all else under "".
func (o *object) parts() iter.Seq2[string, *value] {
	return func(yield func(string, *value) bool) {
		for _, f := range o.fields {
			if held := cmp.Or(f.cell.value, f.cell.initial); held != nil && !yield(f.name, held) {
				return
			}
		}
		for _, c := range [...]*cell{&o.rest, &o.keys, &o.text, o.target} {
			if c != nil && c.value != nil && !yield("", c.value) {
				return
			}
		}
	}
}

func (o *object) container() bool { return o.shape == list || o.shape == dictionary }

func (o *object) find(name string) *cell {
	if o.byName != nil {
		return o.byName[name]
	}
	for _, f := range o.fields {
		if f.name == name {
			return f.cell
		}
	}
	return nil
}

// cell returns the place of a field, or nil if the object is full.
func (o *object) cell(name string) *cell {
	c := o.find(name)
	if c != nil || len(o.fields) == maxFields || (o.shape == list && len(o.fields) == maxElements) {
		return c
	}
	c = &cell{}
	if o.fields = append(o.fields, field{name, c}); len(o.fields) > maxElements {
		if o.byName == nil {
			o.byName = map[string]*cell{}
		}
		for _, f := range o.fields[len(o.byName):] {
			o.byName[f.name] = f.cell
		}
	}
	return c
}

func (o *object) size() (int, bool) { return cmp.Or(o.length.value, unknown).integer() }

// contents returns the join of an object's values, or nil if it has none.
func (o *object) contents() *value {
	all := o.rest.value
	for _, f := range o.fields {
		all = join(all, f.cell.value)
	}
	if o.target != nil {
		all = join(all, o.target.value)
	}
	return all
}

// items returns the elements of a value that is one list of known length.
func items(v *value) ([]*value, bool) {
	if len(v.objects) != 1 || len(v.labels) > 0 {
		return nil, false
	}
	size, known := v.objects[0].size()
	if !known || size > maxElements {
		return nil, false
	}
	all := make([]*value, size)
	for i := range all {
		all[i] = v.objects[0].rest.value
		if c := v.objects[0].find(strconv.Itoa(i)); c != nil && c.value != nil {
			all[i] = c.value
		}
		all[i] = cmp.Or(all[i], harmless)
	}
	return all, true
}

func (m *machine) newList(elements ...*value) *value {
	o := &object{shape: list}
	m.refill(o, elements)
	return objectValue(o)
}

func (m *machine) newResults(results []*value) *value {
	v := m.newList(results...)
	v.objects[0].several = true
	return v
}

// listOf returns a list of unknown length.
func (m *machine) listOf(element *value) *value {
	o := &object{shape: list}
	m.set(&o.rest, element)
	return objectValue(o)
}

// refill gives a list exactly the elements.
func (m *machine) refill(o *object, elements []*value) {
	m.empty(o)
	for i, element := range elements {
		m.store(o, strconv.Itoa(i), element, true)
	}
	m.set(&o.length, numberValue(float64(len(elements))))
}

func (m *machine) empty(o *object) {
	for _, f := range o.fields {
		m.set(f.cell, nil)
	}
	for _, c := range []*cell{&o.rest, &o.keys, &o.text} {
		m.set(c, nil)
	}
	if o.shape == list {
		m.set(&o.length, numberValue(0))
	}
}

// store writes a field. Unless the write is sure to hit this object, the old value stays possible.
func (m *machine) store(o *object, name string, v *value, sure bool) {
	switch c := o.cell(name); {
	case c == nil:
		m.set(&o.rest, join(o.rest.value, v))
	case sure:
		m.set(c, v)
	default:
		m.set(c, c.meet(c.value, v))
	}
}

// scatter writes under a key that is not known.
func (m *machine) scatter(o *object, v *value) {
	m.set(&o.rest, join(o.rest.value, v.loosened()))
	for _, f := range o.fields {
		if f.cell.value != nil {
			m.set(f.cell, join(f.cell.value, v))
		}
	}
}

func (m *machine) push(o *object, v *value, sure bool) {
	if size, known := o.size(); known && sure {
		m.store(o, strconv.Itoa(size), v, true)
		m.set(&o.length, numberValue(float64(size+1)))
		return
	}
	m.set(&o.rest, join(o.rest.value, v.loosened()))
	m.set(&o.length, unknown)
}

// shuffle forgets where a list's elements are.
func (m *machine) shuffle(o *object) {
	all := o.contents()
	for _, f := range o.fields {
		m.set(f.cell, nil)
	}
	m.set(&o.rest, all)
	m.set(&o.length, unknown)
}

// blur forgets the constants in a value that is handed to code which we do not follow.
func (m *machine) blur(v *value) {
	for _, o := range v.objects {
		for _, f := range o.fields {
			if old := f.cell.value; old != nil && (old.kind != textual || old.text == "") {
				m.set(f.cell, old.loosened())
			}
		}
		if o.target != nil && o.target.value != nil {
			m.set(o.target, join(o.target.value, &value{kind: o.target.value.kind}))
		}
		if o.length.value != nil {
			m.set(&o.length, unknown)
		}
	}
}

// blurred returns a value that other code may have changed.
func (m *machine) blurred(v *value) *value {
	m.blur(v)
	return v.loosened()
}

func callable(v *value) bool {
	return slices.ContainsFunc(v.objects, func(o *object) bool { return o.function().OK() || o.shape == resolver })
}
