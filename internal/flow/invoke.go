package flow

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// summary is what a function has been seen to do with one kind of input. After a
// few calls it answers for the function, which keeps the work linear in the code.
type summary struct {
	constants []string // of each call that brought new ones
	runs      int
	active    int
	passes    [noData]bool // data of an origin that is passed in comes out in the result
	own       []label      // the data that the function's own sources put in its result
	layout    layout
}

// summaryKey tells inputs apart by which arguments hold data, and how dangerous it is.
type summaryKey struct {
	function ir.Node
	tainted  uint32
	harmful  uint32 // those whose data is not safe for every class
	safe     model.Class
	origin   model.Origin
}

// noData is the origin of a call's data when it has none.
const noData = model.Stored + 1

// queries are the classes for which a parameter is followed into other functions.
const queries = model.SQL | model.Command | model.Code

// Bounds on which calls are followed.
const (
	smallFunction = 160 // nodes
	maxRuns       = 40  // of one function, for one kind of input
	maxIdle       = 3   // calls in a row without data
	libraryDepth  = 4   // calls that a library's parameter is followed through
)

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
		m.follow(&object{ref: target.ref, scope: target.scope, self: self}, c)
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
		m.follow(&object{ref: resolve.Ref{Kind: resolve.Function, Node: constructor}, scope: o.scope, self: self}, c)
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
	for _, candidate := range append([]ir.Node{class.Node}, m.index.Supertypes(class.Node).Nodes(resolve.Class)...) {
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

// carries returns the most exposed origin of the data that a call is given.
func (m *machine) carries(c *call) model.Origin { return m.inputs(ir.Node{}, c.receiver, c).origin }

func (m *machine) inputs(function ir.Node, self *value, c *call) summaryKey {
	key := summaryKey{function: function, safe: model.All, origin: noData}
	for i, v := range append(c.all(), or(self, unknown)) {
		m.reach(v, func(part *value) {
			for _, l := range part.labels {
				key.tainted, key.safe, key.origin = key.tainted|1<<(i%32), key.safe&l.safe, min(key.origin, l.datum.origin)
				if l.safe&model.All != model.All {
					key.harmful |= 1 << (i % 32)
				}
			}
			if slices.ContainsFunc(part.names, func(name string) bool { return m.models.Carriers[name] }) && part == v {
				key.tainted, key.origin = key.tainted|1<<(i%32), model.Request
			}
		})
	}
	return key
}

// follow calls one of the project's functions, or answers from its summary.
func (m *machine) follow(target *object, c *call) *value {
	function := target.function()
	if len(target.bound) > 0 {
		extended := *c
		extended.args = slices.Concat(target.bound, c.args)
		c = &extended
	}
	key := m.inputs(function, target.self, c)
	if !m.worthFollowing(target, c, key) {
		for _, o := range or(target.self, unknown).objects {
			o.open = o.open || function.Has(ir.Constructor) || c.node.Has(ir.New)
		}
		return m.skip(c, target.self, key)
	}
	target.called = true
	s := m.summaries[key]
	if s == nil {
		s = &summary{}
		m.summaries[key] = s
	}
	// A summary knows neither a branch that it has not met, nor the fields that a constructor fills.
	needed := key.origin == model.Request && !m.thrifty() && (function.Has(ir.Constructor) || s.meetsNewConstants(c))
	if s.active > 1 || s.runs >= m.allowedRuns(function) && !needed {
		return m.summarised(s, c, target.self)
	}
	given := m.flatAll(append(c.all(), or(target.self, unknown))).labels
	if s.active > 0 { // this call stands for every deeper one, so its constants may be any
		c = c.loosened()
	}
	s.runs++
	s.active++
	f := m.newFrame(target)
	f.call = c
	if key.origin == noData && target.scope == nil {
		f.idle = m.frame.idle + 1
	}
	result := m.invoke(f, func() { m.bindArguments(f, c) })
	s.active--
	if held := m.flat(result).labels; len(held) > 0 {
		s.learn(held, given)
		m.addToLayout(&s.layout, result, 0)
	}
	return result
}

// meetsNewConstants reports whether a call's constants are new to the summary: they may choose a branch that no run has taken.
func (s *summary) meetsNewConstants(c *call) bool {
	var constants strings.Builder
	for _, arg := range c.all() {
		if key, isConstant := arg.key(); isConstant {
			constants.WriteString(key)
		}
		constants.WriteByte(0)
	}
	if len(s.constants) >= maxRuns || slices.Contains(s.constants, constants.String()) {
		return false
	}
	s.constants = append(s.constants, constants.String())
	return true
}

func (m *machine) allowedRuns(function ir.Node) int {
	switch {
	case m.thrifty():
		return 1
	case function.Size() <= smallFunction:
		return maxRuns
	}
	return 4
}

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
		return false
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
func (m *machine) skip(c *call, self *value, key summaryKey) *value {
	for _, v := range append(c.all(), or(self, unknown)) {
		m.blur(v)
	}
	if key.origin == model.Request {
		return m.flatAll(c.all())
	}
	return unknown
}

func (s *summary) learn(result, given []label) {
	for _, l := range result {
		if slices.ContainsFunc(given, func(g label) bool { return g.datum.root() == l.datum.root() }) {
			s.passes[l.datum.origin] = true
		} else {
			s.own = joinLabels(s.own, []label{l})
		}
	}
}

func (d *datum) root() *datum {
	for d.parent != nil {
		d = d.parent
	}
	return d
}

func (m *machine) summarised(s *summary, c *call, self *value) *value {
	given := slices.Clone(m.flatAll(append(c.all(), or(self, unknown))).labels)
	given = slices.DeleteFunc(given, func(l label) bool { return !s.passes[l.datum.origin] })
	return m.laidOut(&s.layout, joinLabels(s.own, given))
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
	case f.yielded != nil && decoratedWith(f.function, "contextmanager"):
		return f.yielded
	case f.yielded != nil:
		return m.listOf(f.yielded)
	}
	return or(f.result, unknown)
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
		mayMatter := s.worthRunning() || (s.calls && m.exposed && !m.thrifty())
		if !mayMatter || m.served[function] || m.unused(function) {
			continue
		}
		m.served[function] = true
		before := m.fork()
		m.serve(&object{ref: resolve.Ref{Kind: resolve.Function, Node: function}, scope: o.scope}, m.handlerOf(function))
		m.rewind(before)
	}
}

// unused reports whether a function is declared in a short one that never names it.
func (m *machine) unused(function ir.Node) bool {
	variable := m.index.Variable(function)
	return variable != nil && variable.Local() && variable.Scope.Size() < 10*smallFunction && function.Role() == ir.Item &&
		!function.Child(ir.Decorator).OK() && len(m.index.Uses(variable)) == 0
}
