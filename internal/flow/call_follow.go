package flow

import (
	"cmp"
	"slices"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
)

// callObject calls one of the project's functions or classes, or a stand-in of the engine's.
func (m *machine) callObject(target *object, c *call) *value {
	switch {
	case target.next != nil:
		m.callNext(target.next, c)
		return unknown
	case target.wrapped != nil:
		target.wrapped.entered = true
		m.runEntry(target.wrapped.target, target.wrapped.handler, c)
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
	if target.function().Has(ir.Async) && m.neverAwaited(c.node) { // it neither stops its caller nor gives a verdict
		m.maybeRun(func() { m.follow(target, c) })
		return unknown
	}
	return m.follow(target, c)
}

// neverAwaited reports whether a call's result is dropped, or only taken as a truth.
func (m *machine) neverAwaited(node ir.Node) bool {
	if node.Kind() != ir.Call {
		return false
	}
	parent := node.Parent()
	if target := parent.Child(ir.Target); parent.Kind() == ir.Assign && target.Kind() == ir.Name {
		variable := m.index.Variable(target)
		return variable != nil && variable.Local() && lists.Every(m.index.Uses(variable), takenAsTruth)
	}
	return parent.Kind() == ir.Block || takenAsTruth(node)
}

func takenAsTruth(node ir.Node) bool {
	parent := node.Parent()
	isLogical := parent.Kind() == ir.Binary && (parent.Text() == "&&" || parent.Text() == "||")
	return (node.Role() == ir.Test && parent.Kind() != ir.Case) || (parent.Kind() == ir.Unary && parent.Text() == "!") || (isLogical && takenAsTruth(parent))
}

// follow calls one of the project's functions, or answers from its summary.
func (m *machine) follow(target *object, c *call) *value {
	function := target.function()
	if len(target.bound) > 0 {
		extended := *c
		extended.args = slices.Concat(target.bound, c.args)
		c = &extended
	}
	c = withoutContext(function, c)
	key := m.keyOf(function, target.self, c)
	if !m.worthFollowing(target, c, key) {
		return m.skip(target, c, key)
	}
	target.called = true
	s := m.summaries[key]
	if s == nil {
		s = &summary{}
		m.summaries[key] = s
	}
	switch {
	case s.active > 1: // recursion
	case s.runs < m.allowedRuns(function), onlyReturnsField(function), key.origin == model.Request && function.Has(ir.Constructor) && !m.pastSoftLimit(),
		key.origin == model.Request && s.runs < maxValidatorRuns && validatesText(function, c):
		return m.runFor(s, target, c, key)
	case key.origin == model.Request && key.harmful != 0, harms(s.own) != 0, m.capturesRequestData(target):
		return m.followLate(s, target, c, key)
	}
	return m.summarised(s, c.inputs(target.self))
}

// onlyReturnsField reports whether a function is a getter. To run it costs no more than a summary, which would blur its object's fields.
func onlyReturnsField(function ir.Node) bool {
	only := function.Child(ir.Body).First()
	field := only.First()
	return only.Kind() == ir.Return && !only.Next().OK() && (field.Kind() == ir.Name || field.Kind() == ir.Member && !field.Child(ir.Object).First().OK())
}

// Bounds on the calls that are followed although they are given no request data.
const (
	maxIdle      = 3 // calls in a row without any data
	nearDepth    = 2 // calls that any data is followed through, into small functions
	libraryDepth = 4 // calls that a library's parameter is followed through
)

// followedClasses are the classes for which a parameter is followed into other functions.
const followedClasses = model.SQL | model.Command | model.Code

// worthFollowing reports whether a call may matter. One with request data always does;
// the others only if they may bring such data back, or are near their entry point.
func (m *machine) worthFollowing(target *object, c *call, key summaryKey) bool {
	function, depth := target.function(), m.frame.depth
	small := function.Size() <= smallFunction
	switch {
	case depth >= maxDepth:
		if key.origin == model.Request && key.safe != model.All {
			m.cutShort = "request data passes through more nested calls than the limit allows"
		}
		return false
	case key.origin < model.Local:
		return true
	case m.pastSoftLimit():
		return m.survey(function).source || m.capturesRequestData(target)
	case target.scope != nil || function.Role() == ir.Arg || (m.metRequest && slices.ContainsFunc(c.args, callable)): // it may capture data
		return depth < 2*libraryDepth || m.frame.idle == 0
	case key.origin == model.Stored && !m.metRequest:
		return depth <= nearDepth && (small || m.survey(function).sink)
	case key.origin < model.Stored && key.safe&followedClasses != followedClasses:
		return depth <= libraryDepth && (m.survey(function).library || (small && depth <= nearDepth))
	}
	return m.frame.idle < maxIdle && ((m.metRequest && small) || m.survey(function).source)
}

// skip stands for a call that is not followed.
func (m *machine) skip(target *object, c *call, key summaryKey) *value {
	for _, o := range cmp.Or(target.self, unknown).objects {
		o.open = o.open || key.function.Has(ir.Constructor) || c.node.Has(ir.New)
	}
	for _, v := range c.inputs(target.self) {
		m.forgetConstants(v)
	}
	if key.origin == model.Request {
		return anyOf(m.flatAll(c.all()))
	}
	return unknown
}
