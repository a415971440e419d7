package flow

import (
	"cmp"
	"slices"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
)

// call is a call whose receiver and arguments have been evaluated.
type call struct {
	node     ir.Node
	callee   *value
	receiver *value // nil for a function
	name     string
	owners   []string // the library names of what name is a member of

	args     []*value
	argNodes []ir.Node
	more     *value // any further positional arguments, from a list of unknown length
	named    *value // a dictionary of the named arguments, or nil
}

func (c *call) all() []*value {
	all := slices.Clip(c.args)
	for _, extra := range []*value{c.more, c.named} {
		if extra != nil {
			all = append(all, extra)
		}
	}
	return all
}

// inputs returns all of a call's arguments, and then the receiver that its target is bound to.
func (c *call) inputs(self *value) []*value { return append(c.all(), cmp.Or(self, unknown)) }

// onInstance reports whether the receiver is a value rather than a module or class.
func (c *call) onInstance() bool { return c.receiver != nil && !c.receiver.static }

func (c *call) receiverNode() ir.Node { return c.node.Child(ir.Callee).Child(ir.Object) }

// writtenAt returns the expression of one of a slot's values, if it has one.
func (c *call) writtenAt(slot model.Slot, index int) ir.Node {
	switch position := slot.Position + index; {
	case slot.Position == model.Receiver:
		return c.receiverNode()
	case slot.Position == model.ByKeyword:
		return c.node.Argument(-1, slot.Keyword)
	case position < len(c.argNodes):
		return c.argNodes[position]
	}
	return ir.Node{}
}

// prepare evaluates a call's receiver and arguments.
func (m *machine) prepare(node ir.Node) *call {
	callee := node.Child(ir.Callee)
	c := &call{node: node, name: callee.Text(), callee: unknown}
	switch {
	case callee.Kind() == ir.Member && !node.Has(ir.New):
		c.receiver = deref(m.eval(callee.Child(ir.Object)))
	case callee.Kind() == ir.Name && m.language == ir.Java && !node.Has(ir.New):
		c.receiver = m.this(callee)
	case callee.Kind() == ir.This:
		c.receiver = m.this(callee)
	case callee.Kind() == ir.TypeName || (m.language == ir.Java && node.Has(ir.New)):
		c.callee = m.static(m.index.Targets(node))
	default:
		c.callee = m.eval(callee)
	}
	for arg := range node.Each(ir.Arg) {
		m.addArgument(c, arg)
	}
	return c
}

func (m *machine) addArgument(c *call, arg ir.Node) {
	v := m.eval(arg)
	keyed := arg.Kind() == ir.Pair || (arg.Kind() == ir.Spread && arg.Has(ir.Named))
	if keyed && c.named == nil {
		c.named = objectValue(m.fresh(&object{shape: dictionary}))
	}
	switch elements, known := items(v); {
	case arg.Kind() == ir.Pair:
		m.store(c.named.objects[0], arg.Text(), v, true)
	case keyed:
		m.mergeInto(c.named.objects[0], v)
	case arg.Kind() == ir.Spread && !known:
		c.more = join(c.more, m.iterate(v, arg))
	case c.more != nil:
		c.more = join(c.more, v)
	case arg.Kind() == ir.Spread:
		for _, element := range elements {
			c.args, c.argNodes = append(c.args, element), append(c.argNodes, arg)
		}
	default:
		c.args, c.argNodes = append(c.args, v), append(c.argNodes, arg)
	}
}

// dispatch makes a call: into the project's code where that is what it names, and by the models otherwise.
func (m *machine) dispatch(c *call) *value {
	if m.dead {
		return unknown
	}
	targets := m.targets(c)
	m.nameCallee(c, targets)
	m.checkOtherCallees(c)
	if len(targets) == 0 {
		m.guessSinks(c)
		m.guessDecoder(c)
	}
	if len(targets) == 0 || m.modelled(c) {
		return m.callLibrary(c)
	}
	if m.models.Calls.Has(c.name) && c.receiver != nil && len(c.receiver.names) > 0 {
		m.checkCall(c) // the receiver may be the library's as well
	}
	result := m.callKnownOrOther(targets, c)
	m.runKeptCallbacks(c)
	return result
}

// callKnownOrOther follows a call whose callee or receiver may also be something that we do not know, or be absent.
func (m *machine) callKnownOrOther(targets []*object, c *call) *value {
	subject := cmp.Or(c.receiver, c.callee)
	other := max(subject.besides, c.callee.besides)
	switch {
	case other == nothingElse, other == orNull && !c.node.Has(ir.Optional) && !c.node.Child(ir.Callee).Has(ir.Optional):
		return m.callEach(targets, c)
	case m.language == ir.Go, m.language == ir.Java, subject.besides == nothingElse: // its type or its receiver says which code runs
		return m.callEach(targets, c).widened()
	}
	result := nullValue
	if other == orAnything {
		result = anyOf(labelled(m.flatAll(c.all()).labels))
	}
	m.maybeRun(func() {
		if v := m.callEach(targets, c); !m.dead {
			result = either(v, result)
		}
	})
	return result
}

// callEach follows a call into each function that it may run.
func (m *machine) callEach(targets []*object, c *call) *value {
	if len(targets) == 1 {
		return m.callObject(targets[0], c)
	}
	var result *value
	f, onlyMocks := m.fork(), lists.Every(targets, m.isMock)
	for _, target := range targets {
		m.rewind(f)
		v := m.callObject(target, c)
		if !onlyMocks && m.isMock(target) { // it keeps its arguments in a receiver that stands for the real object too
			m.dead = true
		}
		if !m.dead {
			result = either(result, v)
		}
		m.leave(f)
	}
	m.merge(f)
	return cmp.Or(result, unknown)
}

// callBack calls whatever functions a value may be.
func (m *machine) callBack(callee *value, node ir.Node, args ...*value) *value {
	c := &call{node: node, callee: callee, args: args, argNodes: make([]ir.Node, len(args))}
	if targets := runnable(callee); len(targets) > 0 {
		return m.callEach(targets, c)
	}
	if len(callee.names) == 0 {
		return anyOf(m.flatAll(args))
	}
	m.nameAfter(c, callee.names)
	return m.callLibrary(c)
}

// nth returns an argument by position, or else the last.
func nth(args []*value, position int) *value {
	switch {
	case position >= 0 && position < len(args):
		return args[position]
	case len(args) > 0:
		return args[len(args)-1] // it may be a list that is spread
	}
	return someConstant
}
