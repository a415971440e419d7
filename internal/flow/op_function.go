package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

func (m *machine) functionOp(op model.Op, o operation) *value {
	subject, function := o.at(0), o.at(1)
	switch op {
	case model.Every, model.Some:
		return m.quantified(op == model.Every, o)
	case model.Map, model.Reduce, model.Filter:
		return m.overElements(op, o)
	case model.OrElse:
		return m.orElseOp(o)
	case model.CommandLine:
		return m.commandOp(o)
	case model.Then:
		if !callable(function) && len(function.names) == 0 {
			return nil
		}
		if failed := o.at(2); callable(failed) {
			return join(m.callLater(function, o, subject), m.callLater(failed, o, unknown))
		}
		return m.callLater(function, o, subject)
	case model.Catch:
		return join(subject, m.callLater(function, o, subject))
	case model.Promise:
		settle := &object{shape: resolver, target: &cell{}}
		m.callLater(subject, o, objectValue(settle), objectValue(settle))
		return cmp.Or(settle.target.value, unknown).widened()
	case model.Run:
		return m.runTask(o, o.after(0), o.named)
	case model.Deliver:
		m.deliver(o)
		return nil
	case model.Locals:
		return m.locals()
	case model.Globals:
		return m.definition(resolve.Ref{Kind: resolve.Module, Node: o.node.File().Root()})
	case model.Import:
		return m.imported(subject, o.node)
	case model.Call, model.Apply, model.Bind:
		if op == model.Apply && m.language == ir.Python {
			return m.runPackedTask(o)
		}
		return m.callOp(op, o)
	case model.Attribute:
		return m.attribute(subject, function, o.node)
	case model.SetAttribute:
		for _, target := range subject.objects {
			m.put(target, function, o.at(2), subject.isOneObject())
		}
		return unknown
	case model.TupleType:
		return tupleType(subject)
	case model.WithFields:
		return m.withFields(subject, o.named)
	case model.Super:
		return m.this(o.node)
	}
	return m.newOp(o)
}

// callLater calls a function that a library may call at some time.
func (m *machine) callLater(function *value, o operation, args ...*value) *value {
	result := unknown
	m.maybeRun(func() { result = m.callBack(function, o.node, args...) })
	return result
}

// runTask calls the function that a thread, pool or queue is given, which may be by its dotted name.
func (m *machine) runTask(o operation, args []*value, named *value) *value {
	function := o.at(0)
	if name, constant := function.constantText(); constant && m.language == ir.Python && strings.Contains(name, ".") {
		module, member := model.Split(name)
		function = m.property(m.imported(textValue(module), o.node), member)
	}
	targets := m.callbacksIn(function)
	if len(targets) == 0 {
		return nil
	}
	if targets[0].function().Child(ir.Decorator).Argument(-1, "bind").Text() == "true" { // the task itself comes first
		args = append([]*value{unknown}, args...)
	}
	result := unknown
	m.maybeRun(func() {
		result = m.callEach(targets, &call{node: o.node, callee: function, args: args, argNodes: make([]ir.Node, len(args)), named: named})
	})
	return result
}

// runPackedTask is runTask with the arguments in a list and a dictionary.
func (m *machine) runPackedTask(o operation) *value {
	var args []*value
	var named *value
	for _, packed := range o.after(0) {
		switch all, known := items(packed); {
		case known:
			args = all
		case len(packed.objects) == 1 && isDictionary(packed):
			named = packed
		default:
			args = []*value{m.element(packed, o.node)}
		}
	}
	return m.runTask(o, args, named)
}

func (m *machine) overElements(op model.Op, o operation) *value {
	over, function := o.at(0), o.at(1)
	if !callable(function) && (len(function.names) == 0 || !function.static) {
		return nil
	}
	element := elementAs(over, each)
	if m.language == ir.Java && isPlainInstance(over) { // an Optional is kept as what it holds
		element = over.widened()
	}
	args := []*value{perhaps(element), {kind: numeric}}
	switch {
	case op == model.Reduce && len(o.operands) > 2:
		return m.accumulate(o, element)
	case op == model.Reduce:
		args[1] = element
	case m.language == ir.Java && slices.ContainsFunc(function.objects, func(f *object) bool { return f.function().Count(ir.Parameter) == 2 }):
		args = []*value{m.keysOf(over), element}
	case isDictionary(over):
		args[1] = m.keysOf(over)
	}
	result := m.testOfEach(m.callLater(function, o, args...), joinAll(args))
	if op == model.Filter {
		m.maybeRun(func() {
			m.assume(result, true)
			element = withGuards(element)
		})
		result = perhaps(element)
	}
	mapped := m.listOf(result).clone()
	mapped.labels = result.labels // an Optional, find and reduce give the element itself
	return mapped
}

// isPlainInstance reports whether a value is only instances of the project's classes that hold no elements.
func isPlainInstance(v *value) bool {
	return len(v.objects) > 0 && lists.Every(v.objects, func(o *object) bool { return o.ref.Kind == resolve.Instance && o.rest.value == nil })
}

// orElseOp takes the value out of an Optional, or else the fallback. The project's own objects keep their fields apart.
func (m *machine) orElseOp(o operation) *value {
	held, fallback := o.at(0), o.at(1)
	if isList(held) && strs.OneOf(o.place.Child(ir.Callee).Text(), "map", "flatMap", "filter") { // these give a list of one
		held = elementAs(&value{objects: held.objects}, "").clone()
		held.labels = joinLabels(held.labels, o.at(0).labels)
	}
	if callable(fallback) {
		fallback = m.callLater(fallback, o)
	}
	if o.name == "orElseThrow" {
		fallback = nullValue
	}
	if isPlainInstance(held) && (isPlainInstance(fallback) || fallback.kind == null) {
		return either(held, fallback).widened()
	}
	made := anyOf(m.flatAll([]*value{held, fallback})).clone()
	made.fixed = held.fixed && fallback.fixed
	return made
}

// accumulate is a reduce that is given its first total. A second pass is made if the first brought data into it.
func (m *machine) accumulate(o operation, element *value) *value {
	function, initial := o.at(1), m.withConstantsForgotten(o.at(2))
	total := join(initial, m.callLater(function, o, initial, element))
	if len(total.labels) > len(initial.labels) {
		total = join(total, m.callLater(function, o, total, element))
	}
	return m.withConstantsForgotten(total)
}

// quantified is the test that all of a list's elements pass, or that any does.
func (m *machine) quantified(all bool, o operation) *value {
	tests := o.at(0)
	if len(o.operands) > 1 {
		if tests = m.overElements(model.Map, o); tests == nil {
			return nil
		}
	}
	test := m.element(tests, o.node)
	if all {
		return &value{kind: boolean, checks: &checks{ifTrue: test.factsIf(true)}}
	}
	return &value{kind: boolean, checks: &checks{ifFalse: test.factsIf(false)}}
}

// callOp is JavaScript's call, apply and bind, and reflection's invoke: a function, its receiver, then its arguments.
func (m *machine) callOp(op model.Op, o operation) *value {
	function, args := o.at(0), o.after(1)
	if !callable(function) && (m.language != ir.JavaScript || len(function.names) == 0) {
		return nil
	}
	if m.language == ir.Python { // functools.partial
		args = o.after(0)
	}
	bound := &value{names: function.names, static: function.static}
	for _, target := range runnable(function) {
		target.called = true
		own := &object{ref: target.ref, scope: target.scope, self: target.self, bound: target.bound, shape: target.shape, target: target.target}
		if m.language != ir.Python && len(o.at(1).objects) > 0 {
			own.self = o.at(1)
		}
		if op == model.Bind {
			own.bound = slices.Concat(own.bound, args)
		}
		bound.objects = append(bound.objects, own)
	}
	if op == model.Bind {
		return bound
	}
	if op == model.Apply {
		spread := o.at(len(o.operands) - 1)
		var known bool
		if args, known = items(spread); !known {
			args = []*value{m.element(spread, o.node)}
		}
	}
	return m.callBack(bound, o.node, args...)
}

// newOp is Go's new and make.
func (m *machine) newOp(o operation) *value {
	written := o.node.Child(ir.Arg)
	made := m.zero(written)
	switch {
	case len(made.objects) == 0:
		return objectValue(&object{shape: pointer, target: &cell{value: made}})
	case len(o.args) > 1 && o.args[1].truth != no:
		m.set(&made.objects[0].length, unknown)
	}
	return made
}
