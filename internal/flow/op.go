package flow

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// operation is a library call, with its operands in the order that its op takes them.
type operation struct {
	*call
	operands []*value
	place    ir.Node // where the first operand is written
}

func (o operation) at(position int) *value {
	if position < len(o.operands) {
		return o.operands[position]
	}
	return or(o.more, harmless)
}

func (o operation) after(position int) []*value { return o.operands[min(position+1, len(o.operands)):] }

func (m *machine) operation(rule *model.Propagator, c *call) operation {
	o := operation{call: c, operands: c.args, place: first(c.argNodes)}
	switch {
	case rule.From != nil:
		o.operands = m.slots(c, rule.From)
		if position := rule.From[0].Position; position == model.Receiver {
			o.place = c.receiverNode()
		} else if position >= 0 && position < len(c.argNodes) {
			o.place = c.argNodes[position]
		}
	case c.onInstance():
		o.operands, o.place = append([]*value{c.receiver}, c.args...), c.receiverNode()
	}
	return o
}

// apply carries out a propagator. It returns nil where the call does not fit it.
func (m *machine) apply(rule *model.Propagator, c *call) *value {
	o := m.operation(rule, c)
	var result *value
	switch op := rule.Op; {
	case op <= model.Host:
		result = m.textOp(op, o)
	case op <= model.Compile:
		result = m.testOp(op, o)
	case op.OnContainer():
		result = m.containerOp(op, o)
	default:
		result = m.functionOp(op, o)
	}
	if result == nil {
		return nil
	}
	if rule.Restores != 0 {
		result = result.withLabels(relabel(result.labels, func(l *label) {
			if l.safe&model.All != model.All {
				l.safe &^= rule.Restores
			}
		}))
	}
	for _, slot := range rule.To {
		m.fill(c, slot, result)
		return unknown
	}
	return result
}

func (m *machine) textOp(op model.Op, o operation) *value {
	subject := o.at(0)
	switch op {
	case model.Copy:
		m.runCallbacks(o.call)
		return m.flatAll(append(slices.Clip(o.operands), or(o.more, harmless)))
	case model.Clean:
		m.runCallbacks(o.call)
		return unknown
	case model.Error:
		return &value{truth: yes, labels: m.flatAll(o.operands).labels}
	case model.Stop:
		m.throw(m.flatAll(o.operands))
		return unknown
	case model.Same:
		if len(subject.objects) > 0 {
			return subject
		}
		return subject.loosened()
	case model.Text:
		return m.concat(subject)
	case model.Edit:
		return m.concat(subject).loosened()
	case model.Number:
		return &value{kind: numeric, fixed: subject.fixed, labels: asNumber(m.flatAll(o.operands).labels)}
	case model.Length:
		return lengthOf(subject)
	case model.Format:
		return m.formatOp(o)
	case model.Join:
		return m.joined(o)
	case model.JoinPath, model.Normalize:
		return m.path(o, op == model.Normalize)
	case model.Concat:
		return m.concatOp(o)
	case model.Replace, model.ReplaceFirst, model.ReplacePattern:
		return m.replaceOp(op, o)
	case model.CharAt:
		return m.lookUp(subject, o.at(1), o.node)
	}
	return m.readAs(op, labelled(partOf(m.flat(subject).labels, "host")))
}

func lengthOf(v *value) *value {
	if text, constant := v.constantText(); constant && isASCII(text) {
		return numberValue(float64(len(text)))
	}
	if all, known := items(v); known {
		return numberValue(float64(len(all)))
	}
	return &value{kind: numeric, fixed: v.fixed, labels: asNumber(v.labels)}
}

func (m *machine) formatOp(o operation) *value {
	if len(o.operands) > 1 && slices.ContainsFunc(o.at(0).names, func(name string) bool { return strings.Contains(name, "Locale") }) {
		o.operands = o.after(0)
	}
	format, args := m.flat(o.at(0)), o.after(0)
	if o.more != nil {
		args = append(slices.Clip(args), o.more)
	}
	return m.format(format, args, or(o.named, harmless), m.language != ir.Python && !strings.Contains(format.text, "{0}"))
}

// joined puts a list's elements together. The separator is whichever operand is not the list.
func (m *machine) joined(o operation) *value {
	elements, separator := o.at(0), o.at(1)
	if m.language == ir.Python || m.language == ir.Java {
		elements, separator = separator, elements
	}
	all, known := items(elements)
	if len(o.operands) > 2 {
		all, known = o.after(0), true
	}
	if !known {
		element := m.flat(m.iterate(elements, o.node))
		all = []*value{element, element}
	}
	var parts []*value
	for i, element := range all {
		if i > 0 {
			parts = append(parts, separator)
		}
		parts = append(parts, element)
	}
	return m.concat(parts...).loosened()
}

func (m *machine) path(o operation, normalizes bool) *value {
	var parts []*value
	for i, part := range append(slices.Clip(o.operands), or(o.more, textValue(""))) {
		if i > 0 && i < len(o.operands) {
			parts = append(parts, textValue("/"))
		}
		parts = append(parts, part)
	}
	path := m.concat(parts...).loosened().clone()
	path.kind = anything
	if o.onInstance() { // a path's method gives a path
		path.names = o.receiver.names
	}
	if normalizes {
		if strings.HasPrefix(path.text, "/"+hole) || strings.HasPrefix(path.text, "//"+hole) {
			if m.language == ir.Go { // Clean("/" + name) cannot climb above its root
				path.labels = madeSafe(path.labels, model.Path)
			}
		}
		path.labels = flagged(path.labels, normalized)
	}
	return path
}

func (m *machine) concatOp(o operation) *value {
	if !isList(o.at(0)) {
		return m.concat(o.operands...)
	}
	all := m.newList()
	for _, part := range o.operands {
		if isList(part) {
			m.extend(all.objects[0], part, o.node)
		} else {
			m.push(all.objects[0], part, true)
		}
	}
	return all
}

func (m *machine) replaceOp(op model.Op, o operation) *value {
	text, old, replacement := o.at(0), o.at(1), o.at(2)
	if isDictionary(text) {
		return m.containerOp(model.Put, o)
	}
	if len(o.operands) > 3 && text.objects != nil { // a builder's range
		return m.containerOp(model.Write, operation{o.call, []*value{text, o.at(3)}, o.place})
	}
	if callable(replacement) {
		replacement = m.callBack(replacement, o.node, unknown)
	}
	if op == model.ReplaceFirst && old.number == 0 { // no g flag
		old = unknown
	}
	return m.replaced(text, old, replacement, op == model.ReplacePattern, o.node)
}

func (m *machine) testOp(op model.Op, o operation) *value {
	subject, other := o.at(0), o.at(1)
	switch op {
	case model.Equals:
		return m.equal(subject, other)
	case model.Resembles:
		return m.equal(subject.loosened(), other)
	case model.IsType:
		return typeTest(subject, first(other.names), true)
	case model.Contains:
		return m.contains(subject, m.flat(other))
	case model.Position:
		return m.position(subject, other)
	case model.StartsWith:
		return startsWith(subject, m.flat(other))
	case model.EndsWith:
		return endsWith(subject, other)
	case model.Within, model.RequireWithin:
		paths := m.flatAll(o.operands)
		if paths.checks = (&checks{ifTrue: insideFacts(paths)}); op == model.RequireWithin {
			m.assume(paths, true)
		}
		return settled(paths)
	case model.Matcher: // a pattern that holds its text
		matcher := subject.withLabels(m.flat(other).labels).clone()
		matcher.names, matcher.truth = []string{"java.util.regex.Matcher"}, maybe
		return matcher
	case model.Compile:
		return &value{kind: regular, text: subject.text, exact: subject.exact, fixed: subject.fixed, truth: yes, number: float64(len(o.after(0)))}
	}
	if len(o.operands) == 1 {
		subject, other = &value{kind: textual, labels: subject.labels}, subject
	}
	return matchTest(m.flat(subject), other, op != model.Match, op == model.MatchFull)
}

func (m *machine) functionOp(op model.Op, o operation) *value {
	subject, function := o.at(0), o.at(1)
	switch op {
	case model.Every, model.Some:
		return m.quantified(op == model.Every, o)
	case model.Map, model.Reduce, model.Filter:
		return m.overElements(op, o)
	case model.Then:
		if !callable(function) && len(function.names) == 0 {
			return nil
		}
		return m.later(function, o, subject)
	case model.Catch:
		return join(subject, m.later(function, o, subject))
	case model.Promise:
		settle := &object{shape: resolver, target: &cell{}}
		m.later(subject, o, objectValue(settle), objectValue(settle))
		return or(settle.target.value, unknown).loosened()
	case model.Run:
		if subject = (&value{objects: m.callbacksIn(subject)}); !callable(subject) {
			return nil
		}
		return m.later(subject, o, o.after(0)...)
	case model.Call, model.Apply, model.Bind:
		return m.callOp(op, o)
	case model.Attribute:
		return m.attribute(subject, function, o)
	case model.SetAttribute:
		for _, target := range subject.objects {
			m.put(target, function, o.at(2), len(subject.objects) == 1)
		}
		return unknown
	case model.Super:
		return m.this(o.node)
	}
	return m.newOp(o)
}

// later calls a function that a library may call at some time.
func (m *machine) later(function *value, o operation, args ...*value) *value {
	result := unknown
	m.perhaps(func() { result = m.callBack(function, o.node, args...) })
	return result
}

func (m *machine) overElements(op model.Op, o operation) *value {
	over, function := o.at(0), o.at(1)
	if !callable(function) && (len(function.names) == 0 || !function.static) {
		return nil
	}
	element := elementAs(over, each)
	args := []*value{element, {kind: numeric}}
	switch {
	case op == model.Reduce:
		args = []*value{join(element, o.at(2)), element}
	case m.language == ir.Java && slices.ContainsFunc(function.objects, func(f *object) bool { return f.function().Count(ir.Parameter) == 2 }):
		args = []*value{m.keysOf(over), element}
	case isDictionary(over):
		args[1] = m.keysOf(over)
	}
	result := m.later(function, o, args...)
	if op == model.Filter {
		m.perhaps(func() {
			m.assume(result, true)
			element = settled(element)
		})
		result = element
	}
	mapped := m.listOf(result).clone()
	mapped.labels = result.labels // an Optional, find and reduce give the element itself
	return mapped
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
		return &value{kind: boolean, checks: &checks{ifTrue: test.shows(true)}}
	}
	return &value{kind: boolean, checks: &checks{ifFalse: test.shows(false)}}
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

// attribute is reflection by name. On a module, a name that is not constant may be any of its classes.
func (m *machine) attribute(owner, name *value, o operation) *value {
	if key, constant := name.key(); constant {
		return m.member(owner, key, o.node)
	}
	found := m.element(owner, o.node)
	for _, module := range owner.objects {
		if module.ref.Kind != resolve.Module {
			continue
		}
		for def := range module.ref.Node.Each(ir.Item) {
			if def.Kind() == ir.Class {
				found = join(found, m.closure(def, nil))
			}
		}
	}
	return found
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
