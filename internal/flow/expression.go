package flow

import (
	"cmp"

	"github.com/lingflow/lingflow/internal/ir"
)

// eval returns what an expression may be on the current path.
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
		return nullValue
	case ir.Regex:
		return compiled(textValue(node.Text()), node.Child(ir.Arg).Text())
	case ir.Name:
		return m.evalName(node)
	case ir.This:
		return m.this(node)
	case ir.Member:
		return m.evalMember(node)
	case ir.Index:
		return m.settledAt(m.evalIndex(node), node)
	case ir.Slice:
		return m.evalSlice(node)
	case ir.Call:
		return m.settledAt(m.asDeclared(m.dispatch(m.prepare(node)), node), node)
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
		return cmp.Or(last, unknown).widened()
	case ir.Param, ir.Case, ir.Catch:
	default:
		m.run(node)
	}
	return unknown
}

func (m *machine) choose(test *value, then, otherwise ir.Node) *value {
	var result *value
	take := func(node ir.Node) func() {
		return func() {
			if v := m.eval(node); !m.dead {
				result = either(result, withGuards(v))
			}
		}
	}
	m.branch(test, take(then), take(otherwise))
	return cmp.Or(result, unknown)
}
