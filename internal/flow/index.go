package flow

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
)

func (m *machine) evalIndex(node ir.Node) *value {
	owner, key := deref(m.eval(node.Child(ir.Object))), m.eval(node.Child(ir.Key))
	if len(owner.objects) == 1 && owner.objects[0].ref.Kind == resolve.Module { // its members by name
		return m.attribute(owner, key, node)
	}
	return withGuards(m.lookUp(owner, key, node))
}

// lookUp returns what a container holds under a key.
func (m *machine) lookUp(owner, key *value, node ir.Node) *value {
	if callable(owner) && m.language == ir.Go { // type arguments
		return owner
	}
	if at, known := key.integer(); known {
		if text, constant := owner.constantText(); constant && at >= 0 && at < len(text) && isASCII(text) {
			return textValue(text[at : at+1])
		}
		if elements, known := items(owner); known && at < 0 && -at <= len(elements) {
			return elements[len(elements)+at]
		} else if at < 0 {
			return m.element(owner, node)
		}
	}
	if name, known := key.key(); known {
		if m.language == ir.JavaScript && key.kind == textual {
			return m.member(owner, name, node)
		}
		v := m.property(owner, name)
		if len(v.names) > 0 && len(owner.names) > 0 {
			v = v.clone()
			v.names = owner.names
		}
		return v
	}
	v := m.element(owner, node).clone()
	if len(key.labels) > 0 {
		if safe := m.safeAsKeyOf(owner); safe != 0 {
			v.checks = &checks{ifTrue: factsAbout(key, safe)}
		}
	}
	if m.language == ir.JavaScript && key.kind != numeric {
		v.labels = joinLabels(v.labels, chosenBy(key))
	}
	return v
}

// safeAsKeyOf returns the classes for which a text is safe if a table has something under it.
func (m *machine) safeAsKeyOf(table *value) model.Class {
	knowsKeys := func(o *object) bool {
		return (o.shape == dictionary || o.shape == opaque) && (o.keys.value != nil || o.rest.value == nil)
	}
	switch {
	case len(table.labels) == 0 && lists.Every(table.objects, knowsKeys): // its values may be anyone's
		return safeForAll(keysChosenIn(table).labels) &^ model.Prototype
	case len(m.dataIn(table)) == 0:
		return model.All &^ model.Prototype
	}
	return 0
}

// chosenBy returns the labels of a value that untrusted data picked by its key,
// which may have picked the prototype.
func chosenBy(key *value) []label {
	var labels []label
	for _, l := range key.labels {
		if l.safe&model.Prototype == 0 && l.flags&chosenByKey == 0 && l.datum.origin == model.Request {
			l.datum, l.safe, l.flags = l.datum.part(selection), model.All&^model.Prototype, chosenByKey
			labels = append(labels, l)
		}
	}
	return labels
}

// selection names what a datum picked, as a part of it.
const selection = "[picked]"

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > 127 })
}

// element returns any one of the things in a value, as taken out at node.
func (m *machine) element(owner *value, node ir.Node) *value {
	if len(owner.labels) == 0 {
		return elementAs(owner, "")
	}
	return elementAs(owner, computedMark+m.computedKey(node))
}

// computedKey names the part that node takes out under a key which is not constant. A guard on that
// part holds wherever the name is the same: for one variable as the key, or else for one place on one chain of calls.
func (m *machine) computedKey(node ir.Node) string {
	key := node.Child(ir.Key)
	if node.Kind() != ir.Index || key.Kind() != ir.Name {
		return m.siteOf(node)
	}
	for f := m.frame; f != nil && f.call != nil; f = f.caller { // a parameter stands for its argument
		param := parameterNamed(f.function, key.Text())
		if !param.OK() {
			break
		}
		if key = f.call.node.ArgumentFor(param); key.Kind() != ir.Name {
			return m.siteOf(node)
		}
	}
	return key.Text() + m.assignmentOf(key)
}

// assignmentOf tells apart the values of a variable that is assigned more than once, by the last assignment above a use.
func (m *machine) assignmentOf(use ir.Node) string {
	if variable := m.index.Variable(use); variable != nil && variable.Local() {
		for i, def := range slices.Backward(variable.Defs[1:]) {
			if def.Span().Start < use.Span().Start {
				return "#" + strconv.Itoa(i)
			}
		}
	}
	return ""
}

func parameterNamed(function ir.Node, name string) ir.Node {
	for param := range function.Each(ir.Parameter) {
		if param.Text() == name {
			return param
		}
	}
	return ir.Node{}
}

// siteOf names a node together with the calls that have led to it.
func (m *machine) siteOf(node ir.Node) string {
	site := strconv.AppendInt(nil, int64(node.ID()), 10)
	for f := m.frame; f != nil && f.call != nil; f = f.caller {
		site = strconv.AppendInt(append(site, '<'), int64(f.call.node.ID()), 10)
	}
	return string(site)
}

// each names, as a part of a datum, whatever a loop over it is given. What is
// shown about it on every pass of one loop holds in the next loop too.
const each = "[each]"

func elementAs(owner *value, key string) *value {
	var v *value
	for _, o := range owner.objects {
		held := o.contents()
		if size, _ := o.size(); held != nil && size != 1 {
			held = perhaps(held)
		}
		v = join(join(v, held), o.text.value)
	}
	if len(owner.labels)+len(owner.names) > 0 || len(owner.objects) == 0 || (v == nil && !owner.fixed) {
		v = join(v, &value{labels: partOf(owner.labels, key), names: owner.names, fixed: owner.fixed})
	}
	return cmp.Or(v, someConstant).widened()
}

// iterate returns what a loop over a value is given.
func (m *machine) iterate(over *value, node ir.Node) *value {
	if isModel := m.language == ir.Python && len(over.labels) > 0 && isInstance(over); !isDictionary(over) && !isModel {
		return elementAs(over, each)
	}
	switch m.language {
	case ir.Python:
		return m.keysOf(over)
	case ir.JavaScript:
		return m.newList(m.keysOf(over), m.element(over, node))
	}
	return m.element(over, node)
}

func (m *machine) keysOf(owner *value) *value {
	part := "[key]"
	if m.language == ir.Python {
		part = each
	}
	chosen := slices.DeleteFunc(slices.Clone(owner.labels), func(l label) bool { // a class or a schema has fixed the keys
		return l.safe&keyed != 0 && (isInstance(owner) || l.datum.parent == nil || l.datum.declared&keyed != 0)
	})
	keys := &value{labels: partOf(chosen, part), fixed: owner.fixed}
	for _, o := range owner.objects {
		keys = join(keys, o.keys.value)
	}
	keys = keys.safeFor(model.NoSQL)
	return keys.widened()
}

func (m *machine) evalSlice(node ir.Node) *value {
	whole := m.eval(node.Child(ir.Object))
	bound := func(role ir.Role, fallback, size int) (int, bool) {
		if !node.Child(role).OK() {
			return fallback, true
		}
		at, known := m.eval(node.Child(role)).integer()
		if at < 0 {
			at += size
		}
		return min(max(at, 0), size), known
	}
	elements, known := items(whole)
	from, knownFrom := bound(ir.Left, 0, len(elements))
	to, knownTo := bound(ir.Right, len(elements), len(elements))
	switch {
	case known && knownFrom && knownTo && !node.Child(ir.Post).OK():
		return m.newList(elements[min(from, to):to]...)
	case len(whole.objects) > 0:
		return m.listOf(m.element(whole, node))
	}
	stretch := sliceKey + node.Child(ir.Left).Source() + ":" + node.Child(ir.Right).Source()
	return &value{labels: partOf(whole.labels, stretch), fixed: whole.fixed, kind: whole.kind, text: whole.text}
}

// sliceKey opens the name of a stretch of a text, as a part of its datum.
const sliceKey = "[:]"
