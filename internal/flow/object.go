package flow

import (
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
	rest   cell // values under keys that are not known
	keys   cell // untrusted keys
	length cell // of a list
	text   cell // what was written to a builder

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

// maxFields bounds an object; further keys count as unknown ones.
const maxFields = 64

func functionObject(function ir.Node) *object {
	return &object{ref: resolve.Ref{Kind: resolve.Function, Node: function}}
}

func (o *object) function() ir.Node {
	if o.ref.Kind == resolve.Function {
		return o.ref.Node
	}
	return ir.Node{}
}

func (o *object) container() bool { return o.shape == list || o.shape == dictionary }

func (o *object) find(name string) *cell {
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
	if c == nil && len(o.fields) < maxFields {
		c = &cell{}
		o.fields = append(o.fields, field{name, c})
	}
	return c
}

func (o *object) size() (int, bool) { return or(o.length.value, unknown).integer() }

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
	if !known || size > maxFields {
		return nil, false
	}
	all := make([]*value, size)
	for i := range all {
		all[i] = v.objects[0].rest.value
		if c := v.objects[0].find(strconv.Itoa(i)); c != nil && c.value != nil {
			all[i] = c.value
		}
		all[i] = or(all[i], harmless)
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

// maxReached bounds how many fields are looked through when an object is used as a whole.
const maxReached = 256

// reach calls visit on a value and on all that its objects hold.
func (m *machine) reach(v *value, visit func(*value)) {
	m.stamp++
	m.reached = 0
	m.reachFrom(v, visit)
}

func (m *machine) reachFrom(v *value, visit func(*value)) {
	if v == nil {
		return
	}
	visit(v)
	for _, o := range v.objects {
		if o.stamp == m.stamp || m.reached > maxReached || o.ref.Kind == resolve.Module {
			continue
		}
		m.reached += 1 + len(o.fields)
		o.stamp = m.stamp
		m.work += 1 + len(o.fields)/4
		for _, f := range o.fields {
			m.reachFrom(or(f.cell.value, f.cell.initial), visit)
		}
		for _, c := range [...]*cell{&o.rest, &o.keys, &o.text, o.target} {
			if c != nil {
				m.reachFrom(c.value, visit)
			}
		}
	}
}

// flat returns what a value is when it is turned into text: the labels of all
// that it holds, and no objects.
func (m *machine) flat(v *value) *value {
	if len(v.objects) == 0 {
		return settled(v)
	}
	if o := v.objects[0]; len(v.objects) == 1 && len(v.labels) == 0 && o.text.value != nil {
		return settled(o.text.value)
	}
	flat := &value{fixed: true}
	m.reach(v, func(part *value) {
		flat.labels, flat.fixed = joinLabels(flat.labels, part.labels), flat.fixed && part.fixed
		if len(part.text) > len(flat.text) {
			flat.text = part.text
		}
	})
	return settled(flat)
}

// flatAll returns something made from all the values, in an unknown way.
func (m *machine) flatAll(values []*value) *value {
	all := &value{fixed: len(values) > 0}
	for _, v := range values {
		v = m.flat(v)
		all.labels, all.fixed = joinLabels(all.labels, v.labels), all.fixed && v.fixed
		if len(v.text) > len(all.text) {
			all.text = v.text
		}
	}
	return all
}

func callable(v *value) bool {
	return slices.ContainsFunc(v.objects, func(o *object) bool { return o.function().OK() || o.shape == resolver })
}
