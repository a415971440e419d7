package flow

import (
	"slices"
	"strconv"

	"github.com/lingflow/lingflow/internal/ir"
)

func (m *machine) newList(elements ...*value) *value {
	o := m.fresh(&object{shape: list})
	m.refill(o, elements)
	return objectValue(o)
}

// newResults returns those of a Go function. They are no write on one path, which a merge with the other returns would blur.
func newResults(results []*value) *value {
	o := &object{shape: list, multipleResults: true, length: cell{value: numberValue(float64(len(results)))}}
	for i, result := range results[:min(len(results), maxElements)] {
		o.cell(strconv.Itoa(i)).value = settled(result)
	}
	return objectValue(o)
}

// listOf returns a list of unknown length.
func (m *machine) listOf(element *value) *value {
	o := m.fresh(&object{shape: list})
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
	for _, f := range o.fields.entries {
		m.set(f.item, nil)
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
	v = settled(v)
	switch c := o.cell(name); {
	case c == nil:
		m.set(&o.rest, join(o.rest.value, v))
	case sure:
		m.set(c, v)
	default:
		m.set(c, c.meet(c.value, v))
	}
}

// storeAtAnyKey writes under a key that is not known.
func (m *machine) storeAtAnyKey(o *object, v *value) {
	v = settled(v)
	m.set(&o.rest, join(o.rest.value, v.widened()))
	for _, f := range o.fields.entries {
		if f.item.value != nil {
			m.set(f.item, join(f.item.value, asField(v, f.key)))
		}
	}
}

// asField returns a value as one of several fields may hold it. A test of that field must not vouch for the others.
func asField(v *value, name string) *value {
	if harms(v.labels) == 0 {
		return v
	}
	return v.withLabels(derived(v.labels, "="+name))
}

func (m *machine) push(o *object, v *value, sure bool) {
	if size, known := o.size(); known && sure {
		m.store(o, strconv.Itoa(size), v, true)
		m.set(&o.length, numberValue(float64(size+1)))
		return
	}
	m.set(&o.rest, join(o.rest.value, settled(v).widened()))
	m.set(&o.length, unknown)
}

// forgetOrder forgets where a list's elements are.
func (m *machine) forgetOrder(o *object) {
	all := o.contents()
	for _, f := range o.fields.entries {
		m.set(f.item, nil)
	}
	m.set(&o.rest, all)
	m.set(&o.length, unknown)
}

// forgetConstants forgets the constants in a value that is handed to code which we do not follow.
func (m *machine) forgetConstants(v *value) {
	for _, o := range v.objects {
		for _, f := range o.fields.entries {
			if old := f.item.value; old != nil && (old.kind != textual || old.text == "") {
				m.set(f.item, old.widened())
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

// withConstantsForgotten returns a value that other code may have changed.
func (m *machine) withConstantsForgotten(v *value) *value {
	m.forgetConstants(v)
	return v.widened()
}

func (m *machine) extend(o *object, more *value, node ir.Node) {
	elements, known := items(more)
	if !known {
		if size, sized := o.size(); sized && size == 0 && isList(more) && !slices.ContainsFunc(more.objects, func(list *object) bool { return list.find("0") == nil }) {
			m.push(o, m.property(more, "0"), true) // it may name a program
		}
		m.push(o, allOf(m.iterate(more, node)), false)
	}
	for _, element := range elements {
		m.push(o, element, true)
	}
}

// mergeInto copies another value's entries into an object.
func (m *machine) mergeInto(o *object, from *value) {
	if labels := m.spreadOver(o, from.labels); len(labels) > 0 {
		m.storeAtAnyKey(o, labelled(labels))
		m.set(&o.keys, join(o.keys.value, labelled(labels)))
	} else if !from.fixed {
		m.storeAtAnyKey(o, unknown)
	}
	for _, source := range from.objects {
		if source.rest.value != nil {
			m.storeAtAnyKey(o, source.rest.value)
		}
		m.set(&o.keys, join(o.keys.value, source.keys.value))
		for _, f := range slices.Clone(source.fields.entries) {
			if v := f.item.value; v != nil {
				m.store(o, f.key, v, len(from.objects) == 1 && from.besides == nothingElse && !v.unset)
			}
		}
	}
}

// put stores a value in a container.
func (m *machine) put(o *object, key, v *value, sure bool) {
	name, constant := key.key()
	if at, isIndex := key.integer(); isIndex && o.shape == list {
		size, known := o.size()
		if constant = at >= 0; known && at >= size {
			m.set(&o.length, numberValue(float64(at+1)))
		}
	}
	if constant {
		m.store(o, name, v, sure)
		return
	}
	m.storeAtAnyKey(o, v)
	if o.shape == list {
		m.set(&o.length, unknown)
	} else if len(key.labels) > 0 || !key.fixed {
		m.set(&o.keys, join(o.keys.value, m.flat(key).widened()))
	}
}

// removeKey takes an entry out of a container, by its key, its position or its value.
func (m *machine) removeKey(owner, key *value) {
	for _, o := range owner.objects {
		switch name, constant := key.key(); {
		case o.shape == list:
			m.removeElement(o, owner, key)
		case constant:
			m.store(o, name, someConstant, owner.isOneObject())
		default:
			m.widenFields(objectValue(o), 1)
		}
	}
}

func (m *machine) removeElement(o *object, owner, key *value) {
	all, known := items(owner)
	at, byPosition := key.integer()
	if !byPosition {
		at = slices.IndexFunc(all, func(element *value) bool { return sameData(element, key) })
	} else if at < 0 {
		at += len(all)
	}
	if known && at >= 0 && at < len(all) {
		m.refill(o, slices.Delete(all, at, at+1))
	} else {
		m.forgetOrder(o)
	}
}

func sameData(a, b *value) bool {
	if a.exact || b.exact {
		return a.sameConstant(b)
	}
	return len(a.labels) == 1 && len(b.labels) == 1 && a.labels[0].datum == b.labels[0].datum && a.text == b.text
}
