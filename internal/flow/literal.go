package flow

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

func parseNumber(literal string) *value {
	literal = strings.TrimRight(literal, "lLn")
	if whole, err := strconv.ParseInt(literal, 0, 53); err == nil {
		return numberValue(float64(whole))
	}
	return &value{kind: numeric, fixed: true} // fractions are not folded, which keeps division whole where the language does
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
	args := []*value{m.listOf(someConstant)}
	for i, part := range parts {
		if node.Nth(ir.Item, i).Kind() != ir.String {
			args = append(args, part)
		}
	}
	return m.callBack(callee, node, args...)
}

func (m *machine) evalList(node ir.Node) *value {
	o := m.fresh(&object{shape: list})
	m.set(&o.length, numberValue(0))
	afterOption := false
	for item := range node.Each(ir.Item) {
		switch v := m.eval(item); {
		case item.Kind() == ir.Spread:
			m.extend(o, v, item)
		case afterOption: // it stays an argument, however the list is copied or quoted
			m.push(o, v.withLabels(flagged(v.labels, asArgument)), true)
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
	if !o.ref.Node.Child(ir.Body).OK() { // a named slice
		return
	}
	names := slices.Collect(o.ref.Node.Each(ir.Base))
	for member := range o.ref.Node.Child(ir.Body).Each(ir.Item) {
		for name := range member.Find(ir.Name) {
			if name.Role() == ir.Item || name.Role() == ir.Target {
				names = append(names, name)
			}
		}
	}
	slices.SortFunc(names, func(a, b ir.Node) int { return cmp.Compare(a.Span().Start, b.Span().Start) })
	for position, name := range names[:min(len(names), len(o.fields.entries))] {
		_, last := model.Split(name.Text())
		o.fields.entries[position].key, o.shape = last, record
	}
}

func (m *machine) evalMap(node ir.Node) *value {
	result := objectValue(m.fresh(&object{shape: dictionary}))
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
	m.checkFields(node, result)
	return result
}

func (m *machine) evalComprehension(node ir.Node) *value {
	o := m.fresh(&object{shape: list})
	var filters []*value
	var given *value
	m.maybeRun(func() {
		for clause := range node.Each(ir.Item) {
			if clause.Kind() == ir.ForEach {
				given = join(given, m.bindLoop(clause, m.eval(clause.Child(ir.Value))))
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
			m.put(o, m.eval(key).widened(), withGuards(m.eval(element)), false)
			return
		}
		made := settled(withGuards(m.eval(element)))
		if !slices.ContainsFunc(slices.Collect(node.Each(ir.Item)), skipsSome) {
			made = m.testOfEach(made, given)
		}
		m.set(&o.rest, made)
	})
	made := objectValue(o)
	if len(filters) == 1 { // it is empty only if nothing passed
		made.checks = &checks{ifFalse: m.testOfEach(filters[0], given).factsIf(false)}
	}
	return made
}

// skipsSome reports whether a comprehension's clause is a filter for more than what is empty.
func skipsSome(clause ir.Node) bool { return clause.Kind() != ir.ForEach && clause.Kind() != ir.Name }

func (m *machine) evalElement(node ir.Node) *value {
	properties := m.fresh(&object{shape: dictionary})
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
		m.maybeRun(func() { m.callBack(m.eval(node.Child(ir.Callee)), node, given) })
	}
	return unknown
}
