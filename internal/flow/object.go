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

	fields smallMap[string, *cell]
	rest   cell // values under keys that are not known
	keys   cell // untrusted keys
	length cell // of a list
	text   cell // what was written to a builder

	target          *cell           // of a pointer
	scope           *frame          // around a function or class
	self            *value          // the receiver that a function is bound to
	bound           []*value        // and its leading arguments
	class           *object         // of an instance that we saw made
	next            *nextCalls      // of a middleware's "next"
	wrapped         *wrappedHandler // of a handler, as its decorators are given it
	called          bool            // of a function, in our sight
	multipleResults bool            // a list that is the results of a Go function
	stamp           uint32          // of the last walk that passed it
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
		for _, f := range o.fields.entries {
			if held := cmp.Or(f.item.value, f.item.initial); held != nil && !yield(f.key, held) {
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

func (o *object) find(name string) *cell { return o.fields.find(name) }

// cell returns the place of a field, or nil if the object is full.
func (o *object) cell(name string) *cell {
	c := o.find(name)
	if c != nil || len(o.fields.entries) == maxFields || (o.shape == list && len(o.fields.entries) == maxElements) {
		return c
	}
	return o.fields.add(name, &cell{born: o.rest.born})
}

func (o *object) size() (int, bool) { return cmp.Or(o.length.value, unknown).integer() }

// contents returns the join of an object's values, or nil if it has none.
func (o *object) contents() *value {
	all := o.rest.value
	for _, f := range o.fields.entries {
		all = join(all, f.item.value)
	}
	if o.target != nil {
		all = join(all, o.target.value)
	}
	return all
}

// items returns the elements of a value that is one list of known length.
func items(v *value) ([]*value, bool) {
	if len(v.objects) != 1 || len(v.labels) > 0 || v.besides != nothingElse {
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
		all[i] = cmp.Or(all[i], someConstant)
	}
	return all, true
}

func callable(v *value) bool {
	return slices.ContainsFunc(v.objects, func(o *object) bool { return o.function().OK() || o.shape == resolver })
}

func isList(v *value) bool {
	return slices.ContainsFunc(v.objects, func(o *object) bool { return o.shape == list })
}

func isInstance(v *value) bool {
	return slices.ContainsFunc(v.objects, func(o *object) bool { return o.ref.Kind == resolve.Instance })
}

func isDictionary(v *value) bool {
	return slices.ContainsFunc(v.objects, func(o *object) bool { return o.shape == dictionary })
}
