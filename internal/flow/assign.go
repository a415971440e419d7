package flow

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

func (m *machine) evalAssign(node ir.Node) *value {
	written, target := node.Child(ir.Type), node.Child(ir.Target)
	if !node.Child(ir.Value).OK() {
		v := m.declaredValue(written)
		if m.language == ir.JavaScript && node.Has(ir.Exported) { // a Svelte component's property
			v = unknown
		}
		for name := range target.Find(ir.Name) {
			m.assign(name, v)
		}
		return unknown
	}
	v := m.typed(m.eval(node.Child(ir.Value)), written)
	switch operator := strings.TrimSuffix(node.Text(), "="); {
	case operator == "<-":
		for _, o := range m.writable(m.eval(target), target).objects {
			m.push(o, v, false)
		}
		return v
	case operator != "" && operator != ":":
		v = m.operate(operator, m.eval(target), v, node)
	case m.language == ir.Go && target.Kind() == ir.List && node.Child(ir.Value).Kind() != ir.List:
		v = m.spreadResults(v, target.Count(ir.Item))
	case m.language == ir.Go && v.holdsRequestData(featureDepth) && m.holdsStruct(node.Child(ir.Value), v):
		v = m.structCopy(v)
	}
	for target := range node.Each(ir.Target) {
		m.assign(target, v)
	}
	return v
}

// declaredValue returns the value of a variable that is declared without one.
func (m *machine) declaredValue(written ir.Node) *value {
	if m.language == ir.Go {
		return m.zero(written)
	}
	return m.typed(someConstant, written)
}

// spreadResults returns what Go assigns to several names from one expression. A library's
// call, a lookup and an assertion give their data first, and their verdict last.
func (m *machine) spreadResults(v *value, count int) *value {
	if slices.ContainsFunc(v.objects, func(o *object) bool { return o.multipleResults }) {
		return v
	}
	all := make([]*value, count)
	if count > 2 { // each is another part of it
		v = perhaps(v)
	}
	for i := range all {
		all[i] = v
	}
	all[count-1] = &value{checks: v.checks}
	return m.newList(all...)
}

func (m *machine) assign(target ir.Node, v *value) {
	if m.dead {
		return
	}
	if v.unset {
		v = v.clone()
		v.unset = false
	}
	v = settled(v)
	switch target.Kind() {
	case ir.Name, ir.Param:
		m.assignName(target, v)
	case ir.Member:
		m.assignMember(target, textValue(target.Text()), v)
	case ir.Index:
		m.assignMember(target, m.eval(target.Child(ir.Key)), v)
	case ir.List, ir.Map:
		m.unpack(target, v, m.assign)
	case ir.Assign:
		m.assign(target.Child(ir.Target), orElse(v, m.eval(target.Child(ir.Value))).widened())
	case ir.Unary:
		m.assignThrough(m.eval(target.Child(ir.Value)), v)
	case ir.Slice:
		for _, o := range m.eval(target.Child(ir.Object)).objects {
			m.forgetOrder(o)
			m.push(o, m.element(v, target), false)
		}
	case ir.Cast, ir.Spread:
		m.assign(target.Child(ir.Value), v)
	}
}

// assignThrough writes to what a pointer may point at.
func (m *machine) assignThrough(address, v *value) {
	for _, o := range address.objects {
		switch {
		case o.shape != pointer:
			m.mergeInto(o, v)
		case address.isOneObject():
			m.set(o.target, v)
		default:
			m.set(o.target, settled(either(o.target.value, v)))
		}
	}
}

func (m *machine) assignName(target ir.Node, v *value) {
	variable := m.index.Variable(target)
	if variable == nil {
		return
	}
	undeclared := m.language == ir.JavaScript && !variable.Local() && !variable.Defs[0].Parent().Has(ir.Declares) // as a browser's location is
	if undeclared && target.Parent().Kind() == ir.Assign && m.models.Assignments.Has(variable.Name) {
		m.checkAssignment(target, []string{""}, variable.Name, v)
	}
	if len(v.labels) > 0 && target.Kind() == ir.Name {
		v = withStep(v, target, assignedTo)
	}
	if !m.isOwnField(variable) || target.Kind() == ir.Param {
		c := m.cellOf(variable)
		m.set(c, m.asFlag(c, v))
		return
	}
	self := m.holderOf(variable)
	for _, o := range self.objects {
		m.store(o, variable.Name, v, self.isOneObject())
	}
}

func (m *machine) assignMember(target ir.Node, key, v *value) {
	place := target.Child(ir.Object)
	owner := deref(m.eval(place))
	name, constant := key.key()
	m.checkStore(target, owner, key, v)
	if (name == "host" || name == "hostname") && place.Kind() == ir.Name && slices.ContainsFunc(owner.names, isURLType) {
		owner = owner.withLabels(joinLabels(madeSafe(owner.labels, destinations), m.flat(v).labels))
		m.assignName(place, owner)
		return
	}
	if constant && len(owner.labels) > 0 {
		m.overwritePart(owner, name, v)
	}
	if len(v.labels)+len(key.labels)+len(v.objects) > 0 {
		owner = m.writable(owner, place)
	}
	for _, o := range owner.objects {
		if holders := m.sharedHolders(o, name); constant && len(holders) > 0 {
			m.set(m.cellOf(holders[0]), v)
		} else {
			m.put(o, key, v, owner.isOneObject())
		}
	}
}

// isURLType reports whether a name is that of JavaScript's URL, which goes wherever its host was last set to.
func isURLType(name string) bool {
	return name == "URL" || name == "url.URL" || name == "web.Request.nextUrl.clone"
}

// overwritePart notes that a part of some untrusted data has been replaced.
func (m *machine) overwritePart(owner *value, name string, v *value) {
	var facts []fact
	for _, f := range factsAbout(owner, safeForAll(m.flat(v).labels)) {
		facts = append(facts, f.datum.part(name).overwrite(f.safe))
	}
	m.applyFacts(facts)
}

// sharedHolders returns the variables behind a member of a module or class.
func (m *machine) sharedHolders(o *object, name string) []*resolve.Variable {
	if o.scope != nil || (o.ref.Kind != resolve.Module && o.ref.Kind != resolve.Class) {
		return nil
	}
	return m.holders(o.ref, name)
}

// writable returns a value with an object to write into. A library's value
// gets one on the first write, which is put back where the value came from.
func (m *machine) writable(v *value, place ir.Node) *value {
	if len(v.objects) > 0 {
		return v
	}
	v = v.widened().clone()
	v.objects = []*object{{shape: opaque}}
	switch place.Kind() {
	case ir.Name:
		if variable := m.variableOf(place); variable != nil {
			m.assignName(place, v)
		}
	case ir.Member:
		if holder := place.Child(ir.Object); holder.Kind() != ir.Call {
			for _, o := range m.writable(m.eval(holder), holder).objects {
				m.store(o, place.Text(), v, true)
			}
		}
	}
	return v
}

// unpack gives each part of a pattern its part of a value.
func (m *machine) unpack(pattern ir.Node, v *value, give func(ir.Node, *value)) {
	position, afterRest := 0, false
	var taken []string
	for item := range pattern.Each(ir.Item) {
		switch {
		case item.Kind() == ir.Spread:
			give(item.Child(ir.Value), m.remainder(pattern, v, position, taken))
			afterRest = true
		case item.Kind() == ir.Pair && item.Text() != "":
			give(item.Child(ir.Value), withGuards(m.member(v, item.Text(), item)))
			taken = append(taken, item.Text())
		case item.Kind() == ir.Pair:
			give(item.Child(ir.Value), m.element(v, item))
		case afterRest:
			give(item, m.lookUp(v, numberValue(float64(position-pattern.Count(ir.Item))), item))
		default:
			give(item, m.lookUp(v, numberValue(float64(position)), item))
		}
		position++
	}
}

func (m *machine) remainder(pattern ir.Node, v *value, position int, taken []string) *value {
	if pattern.Kind() == ir.Map {
		rest := m.fresh(&object{shape: dictionary})
		m.mergeInto(rest, v)
		for _, name := range taken {
			m.store(rest, name, someConstant, true)
		}
		return objectValue(rest)
	}
	after := pattern.Count(ir.Item) - position - 1
	if all, known := items(v); known && position+after <= len(all) {
		return m.newList(all[position : len(all)-after]...)
	}
	return m.listOf(m.element(v, pattern))
}

func (m *machine) delete(target ir.Node) {
	switch target.Kind() {
	case ir.Name:
		m.assign(target, someConstant)
	case ir.Member:
		m.removeKey(m.eval(target.Child(ir.Object)), textValue(target.Text()))
	case ir.Index:
		m.removeKey(m.eval(target.Child(ir.Object)), m.eval(target.Child(ir.Key)))
	}
}
