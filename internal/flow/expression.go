package flow

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

func (m *machine) eval(node ir.Node) *value {
	if m.dead || !node.OK() || !m.spend() {
		return unknown
	}
	m.nesting++
	v := m.evalKind(node)
	m.nesting--
	return v
}

func (m *machine) evalKind(node ir.Node) *value {
	switch node.Kind() {
	case ir.String, ir.Label:
		return textValue(node.Text())
	case ir.Number:
		return parseNumber(node.Text())
	case ir.Bool:
		return boolValue(node.Text() == "true")
	case ir.Null:
		return nothing
	case ir.Regex:
		return regexLiteral(node)
	case ir.Name:
		return m.evalName(node)
	case ir.This:
		return m.this(node)
	case ir.Member:
		return m.evalMember(node)
	case ir.Index:
		return m.evalIndex(node)
	case ir.Slice:
		return m.evalSlice(node)
	case ir.Call:
		return m.dispatch(m.prepare(node))
	case ir.Assign:
		return m.evalAssign(node)
	case ir.Binary:
		return m.evalBinary(node)
	case ir.Unary:
		return m.evalUnary(node)
	}
	return m.evalCompound(node)
}

func (m *machine) evalCompound(node ir.Node) *value {
	switch node.Kind() {
	case ir.Template:
		return m.evalTemplate(node)
	case ir.Choice:
		return m.choose(m.eval(node.Child(ir.Test)), node.Child(ir.Then), node.Child(ir.Else))
	case ir.List:
		return m.evalList(node)
	case ir.Map:
		return m.evalMap(node)
	case ir.Comprehension:
		return m.evalComprehension(node)
	case ir.Func, ir.Class:
		return m.closure(node, m.frame)
	case ir.Await, ir.Spread, ir.Pair, ir.Export:
		return m.eval(node.Child(ir.Value))
	case ir.Cast:
		return m.typed(m.eval(node.Child(ir.Value)), node.Child(ir.Type))
	case ir.Yield:
		return m.evalYield(node)
	case ir.Switch:
		return m.evalSwitch(node)
	case ir.Element:
		return m.evalElement(node)
	case ir.TypeName:
		return m.static(m.index.Resolve(node))
	case ir.Other, ir.Error:
		var last *value
		for item := range node.Each(ir.Item) {
			last = m.eval(item)
		}
		return cmp.Or(last, unknown).loosened()
	case ir.Param, ir.Case, ir.Catch:
	default:
		m.run(node)
	}
	return unknown
}

func parseNumber(literal string) *value {
	literal = strings.TrimRight(literal, "lLn")
	if whole, err := strconv.ParseInt(literal, 0, 53); err == nil {
		return numberValue(float64(whole))
	}
	return &value{kind: numeric, fixed: true} // fractions are not folded, which keeps division whole where the language does
}

func (m *machine) choose(test *value, then, otherwise ir.Node) *value {
	var result *value
	take := func(node ir.Node) func() {
		return func() {
			if v := m.eval(node); !m.dead {
				result = join(result, settled(v))
			}
		}
	}
	m.branch(test, take(then), take(otherwise))
	return cmp.Or(result, unknown)
}

func (m *machine) evalTemplate(node ir.Node) *value {
	var parts []*value
	for item := range node.Each(ir.Item) {
		parts = append(parts, m.eval(item))
	}
	tag := node.Child(ir.Callee)
	if !tag.OK() {
		return m.concat(parts...)
	}
	callee := m.eval(tag)
	if !callable(callee) {
		if strings.HasSuffix(tag.Source(), "String.raw") {
			return m.concat(parts...)
		}
		return unknown // a library's tag, as in sql`...` and html`...`, binds or escapes its values
	}
	args := []*value{m.listOf(harmless)}
	for i, part := range parts {
		if node.Nth(ir.Item, i).Kind() != ir.String {
			args = append(args, part)
		}
	}
	return m.callBack(callee, node, args...)
}

func (m *machine) evalList(node ir.Node) *value {
	o := &object{shape: list}
	m.set(&o.length, numberValue(0))
	afterOption := false
	for item := range node.Each(ir.Item) {
		switch v := m.eval(item); {
		case item.Kind() == ir.Spread:
			m.extend(o, v, item)
		case afterOption: // it stays an argument, however the list is copied or quoted
			m.push(o, v.withLabels(flagged(v.labels, trailing)), true)
		default:
			m.push(o, v, true)
			afterOption = item.Kind() == ir.String && isOption(item.Text())
		}
	}
	if m.language == ir.Go {
		m.nameFields(o, node)
	}
	return objectValue(o)
}

func isOption(word string) bool {
	return strings.HasPrefix(word, "-") && strings.Trim(word, "-") != ""
}

// nameFields turns a Go literal without keys into the struct that its type makes it.
func (m *machine) nameFields(o *object, node ir.Node) {
	declared := m.index.Resolve(node.Child(ir.Type))
	if len(declared) != 1 || declared[0].Kind != resolve.Instance {
		return
	}
	o.ref = declared[0]
	position := 0
	for member := range o.ref.Node.Child(ir.Body).Each(ir.Item) {
		for name := range member.Find(ir.Name) {
			if name.Role() != ir.Item && name.Role() != ir.Target {
				continue
			}
			if position < len(o.fields) {
				o.fields[position].name, o.shape = name.Text(), record
			}
			position++
		}
	}
}

func (m *machine) extend(o *object, more *value, node ir.Node) {
	elements, known := items(more)
	if !known {
		if size, sized := o.size(); sized && size == 0 && isList(more) && !slices.ContainsFunc(more.objects, func(list *object) bool { return list.find("0") == nil }) {
			m.push(o, m.property(more, "0"), true) // it may name a program
		}
		m.push(o, m.iterate(more, node), false)
	}
	for _, element := range elements {
		m.push(o, element, true)
	}
}

func (m *machine) evalMap(node ir.Node) *value {
	result := objectValue(&object{shape: dictionary})
	if written := node.Child(ir.Type); written.OK() && written.Text() != "map" {
		result = m.zero(written)
	}
	if len(result.objects) == 0 {
		return result
	}
	o := result.objects[0]
	if m.language == ir.JavaScript && !node.Enclosing(ir.Func).OK() { // other statements may add to it
		o.ref, o.open = resolve.Ref{Kind: resolve.Literal, Node: node}, m.detached > 0
	}
	for item := range node.Each(ir.Item) {
		v := m.eval(item.Child(ir.Value))
		if item.Kind() == ir.Spread {
			m.mergeInto(o, v)
			continue
		}
		key := textValue(item.Text())
		if written := item.Child(ir.Key); written.Kind() != ir.Label || node.Child(ir.Type).Text() == "map" {
			key = m.eval(written)
		}
		m.checkKey(item, key, v)
		m.put(o, key, v, true)
	}
	return result
}

// mergeInto copies another value's entries into an object.
func (m *machine) mergeInto(o *object, from *value) {
	if len(from.labels) > 0 {
		m.scatter(o, labelled(from.labels))
		m.set(&o.keys, join(o.keys.value, labelled(from.labels)))
	} else if !from.fixed {
		m.scatter(o, unknown)
	}
	for _, source := range from.objects {
		if source.rest.value != nil {
			m.scatter(o, source.rest.value)
		}
		m.set(&o.keys, join(o.keys.value, source.keys.value))
		for _, f := range slices.Clone(source.fields) {
			if v := f.cell.value; v != nil {
				m.store(o, f.name, v, len(from.objects) == 1 && !v.unset)
			}
		}
	}
}

func (m *machine) evalComprehension(node ir.Node) *value {
	o := &object{shape: list}
	var filters []*value
	m.perhaps(func() {
		for clause := range node.Each(ir.Item) {
			if clause.Kind() == ir.ForEach {
				m.bindLoop(clause, m.eval(clause.Child(ir.Value)))
			} else {
				filters = append(filters, m.eval(clause))
				m.assume(filters[len(filters)-1], true)
			}
		}
		element := node.Child(ir.Value)
		if element.Kind() == ir.Pair {
			o.shape = dictionary
			key := element.Child(ir.Key)
			if key.Kind() == ir.Label {
				key = ir.Node{}
			}
			m.put(o, m.eval(key).loosened(), settled(m.eval(element)), false)
			return
		}
		m.set(&o.rest, settled(m.eval(element)))
	})
	made := objectValue(o)
	if len(filters) == 1 { // it is empty only if nothing passed
		made.checks = &checks{ifFalse: filters[0].shows(false)}
	}
	return made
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
	return &value{labels: partOf(whole.labels, sliceKey), fixed: whole.fixed, kind: whole.kind, text: whole.text}
}

// sliceKey names any stretch of a text, as a part of its datum.
const sliceKey = "[:]"

func (m *machine) evalElement(node ir.Node) *value {
	properties := &object{shape: dictionary}
	for attribute := range node.Each(ir.Arg) {
		v := m.eval(attribute.Child(ir.Value))
		if attribute.Kind() == ir.Spread {
			m.mergeInto(properties, v)
			continue
		}
		m.checkKey(attribute, textValue(node.Text()+"@"+attribute.Text()), v)
		m.store(properties, attribute.Text(), v, true)
	}
	for child := range node.Each(ir.Item) {
		m.store(properties, "children", m.eval(child), false)
	}
	if given := objectValue(properties); len(m.flat(given).labels) > 0 {
		m.perhaps(func() { m.callBack(m.eval(node.Child(ir.Callee)), node, given) })
	}
	return unknown
}
