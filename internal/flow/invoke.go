package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// queries are the classes for which a parameter is followed into other functions.
const queries = model.SQL | model.Command | model.Code

func (m *machine) callObject(target *object, c *call) *value {
	switch {
	case target.onward != nil:
		m.handOn(target.onward, c)
		return unknown
	case target.door != nil:
		target.door.passed = true
		m.runEntry(target.door.target, target.door.handler, c)
		return unknown
	case target.shape == resolver:
		m.set(target.target, join(target.target.value, joinAll(c.args)))
		return unknown
	case target.shape == tupleClass:
		return m.newTuple(target, c)
	case target.ref.Kind == resolve.Class:
		return m.construct(target, c)
	case c.node.Has(ir.New) && m.language == ir.JavaScript: // a function as a constructor
		self := objectValue(&object{ref: resolve.Ref{Kind: resolve.Instance, Node: target.ref.Node, Exact: true}})
		m.follow(boundFunction(target.ref.Node, target.scope, self), c)
		target.called = true
		return self
	}
	return m.follow(target, c)
}

func (m *machine) construct(class *object, c *call) *value {
	if m.language == ir.Go { // a conversion
		return m.withType(nth(c.args, 0), resolve.Refs{{Kind: resolve.Instance, Node: class.ref.Node}})
	}
	o := &object{ref: resolve.Ref{Kind: resolve.Instance, Node: class.ref.Node, Exact: true}, scope: class.scope, class: class}
	if body := c.node.Child(ir.Body); body.Kind() == ir.Class {
		o = m.anonymous(body)
	} else if node := class.ref.Node; m.language == ir.Java && o.scope == nil && node.Enclosing(ir.Class).OK() && !node.Has(ir.Static) {
		o.scope = &frame{self: m.this(ir.Node{})} // an inner class sees the object that made it
	}
	self := &value{objects: []*object{o}, truth: yes}
	if constructor := m.constructor(class.ref, c); constructor.OK() {
		m.follow(boundFunction(constructor, o.scope, self), c)
	} else {
		m.fillFields(o, c)
		if m.validatesItself(class.ref.Node) && m.carries(c) != noData {
			m.conform(o, m.classSchema(class.ref.Node, 0))
		}
		m.checkConstruction(class.ref.Node, c)
	}
	return self
}

func (m *machine) anonymous(class ir.Node) *object {
	m.closure(class, m.frame)
	return &object{ref: resolve.Ref{Kind: resolve.Instance, Node: class, Exact: true}, scope: m.frame}
}

func (m *machine) constructor(class resolve.Ref, c *call) ir.Node {
	if m.language == ir.Java && c.node.Has(ir.New) {
		return first(m.index.Callees(c.node).Nodes(resolve.Function))
	}
	for _, candidate := range m.lineage(class.Node) {
		for member := range candidate.Child(ir.Body).Each(ir.Item) {
			if member.Kind() == ir.Func && member.Has(ir.Constructor) && member.Child(ir.Body).OK() {
				return member
			}
		}
	}
	return ir.Node{}
}

func first[T any](items []T) (item T) {
	if len(items) > 0 {
		return items[0]
	}
	return item
}

// fillFields does what a generated constructor does, as a data class's or a record's.
func (m *machine) fillFields(o *object, c *call) {
	var names []string
	for member := range o.ref.Node.Child(ir.Body).Each(ir.Item) {
		if member.Kind() == ir.Assign && !member.Has(ir.Static) && member.Child(ir.Type).OK() {
			names = append(names, member.Child(ir.Target).Text())
		}
	}
	for i, arg := range c.args {
		if i < len(names) {
			m.store(o, names[i], arg, true)
		} else if m.language != ir.Python || strings.HasSuffix(o.ref.Node.Text(), "Error") {
			m.scatter(o, m.flat(arg))
		}
	}
	if c.named != nil {
		m.mergeInto(o, c.named)
	}
}

// Bounds on the calls that are followed although they are given no request data.
const (
	maxIdle      = 3 // calls in a row without any data
	libraryDepth = 4 // calls that a library's parameter is followed through
)

func (m *machine) worthFollowing(target *object, c *call, key summaryKey) bool {
	function := target.function()
	switch {
	case m.frame.depth >= maxDepth:
		if key.origin == model.Request && key.safe != model.All {
			m.cutShort = "request data passes through more nested calls than the limit allows"
		}
		return false
	case key.origin < model.Local:
		return true
	case m.thrifty():
		return m.survey(function).source || m.capturesRequestData(target)
	case target.scope != nil || function.Role() == ir.Arg || (m.exposed && slices.ContainsFunc(c.args, callable)):
		return m.frame.depth < 2*libraryDepth || m.frame.idle == 0
	case key.origin == model.Stored && !m.exposed:
		return m.frame.depth <= 2 && (m.survey(function).sink || function.Size() <= smallFunction)
	case key.origin < model.Stored && key.safe&queries != queries:
		return m.frame.depth <= libraryDepth && (m.survey(function).library || (function.Size() <= smallFunction && m.frame.depth <= 2))
	}
	return m.frame.idle < maxIdle && ((m.exposed && function.Size() <= smallFunction) || m.survey(function).source)
}

// skip stands for a call that is not followed.
func (m *machine) skip(target *object, c *call, key summaryKey) *value {
	for _, o := range cmp.Or(target.self, unknown).objects {
		o.open = o.open || key.function.Has(ir.Constructor) || c.node.Has(ir.New)
	}
	for _, v := range c.inputs(target.self) {
		m.blur(v)
	}
	if key.origin == model.Request {
		return m.flatAll(c.all())
	}
	return unknown
}

func (m *machine) newFrame(target *object) *frame {
	f := &frame{
		function: target.function(), outer: target.scope, caller: m.frame, depth: m.frame.depth + 1,
		variables: map[*resolve.Variable]*cell{},
	}
	if !f.function.Has(ir.Arrow) || m.language == ir.Python {
		f.self = target.self
	}
	if f.function.Child(ir.Decorator).OK() {
		f.handler = m.handlerOf(f.function)
	}
	return f
}

// invoke runs a function's body in a frame, once bind has given it its parameters.
func (m *machine) invoke(f *frame, bind func()) *value {
	m.frame = f
	f.exits, f.vouchesBefore = m.fork(), m.vouches
	bind()
	m.run(f.function.Child(ir.Body))
	if !m.dead {
		f.result = join(f.result, m.withShown(m.namedResults(), f.exits))
	}
	m.merge(f.exits)
	m.finish(f)
	f.finished, m.frame = true, f.caller
	switch {
	case f.yielded != nil && f.function.DecoratorNamed("contextmanager", "asynccontextmanager").OK():
		return f.yielded
	case f.yielded != nil:
		return m.listOf(f.yielded)
	}
	return cmp.Or(f.result, unknown)
}

// finish runs what a function leaves behind: its deferred calls, and the functions
// that it made for others to call.
func (m *machine) finish(f *frame) {
	dead := m.dead
	m.dead, f.exits = false, nil
	for _, c := range slices.Backward(f.deferred) {
		m.dispatch(c)
		m.dead = false
	}
	if f.entry {
		for i := 0; i < len(f.closures); i++ {
			m.runLeftover(f.closures[i])
		}
	} else if entry := f.enclosingEntry(); entry != nil {
		entry.closures = append(entry.closures, f.closures...)
	}
	m.dead = dead
}

// enclosingEntry returns the entry point that a function is written in, if it is running.
func (f *frame) enclosingEntry() *frame {
	for f = f.outer; f != nil; f = f.outer {
		if f.entry && !f.finished {
			return f
		}
	}
	return nil
}

// runLeftover runs a function, or a class's methods, that was made but not called in our sight.
func (m *machine) runLeftover(o *object) {
	if o.called {
		return
	}
	for _, function := range outermost(o.ref.Node) {
		s := m.survey(function)
		mayMatter := s.worthRunning() || (s.calls && m.exposed && (!m.thrifty() || m.capturesRequestData(o)))
		if !mayMatter || m.served[function] || m.unused(function) {
			continue
		}
		m.served[function] = true
		before := m.fork()
		m.serve(boundFunction(function, o.scope, nil), m.handlerOf(function))
		m.rewind(before)
	}
}

// unused reports whether a function is declared in a short one that never names it.
func (m *machine) unused(function ir.Node) bool {
	variable := m.index.Variable(function)
	return variable != nil && variable.Local() && variable.Scope.Size() < 10*smallFunction && function.Role() == ir.Item &&
		!function.Child(ir.Decorator).OK() && len(m.index.Uses(variable)) == 0
}
