package flow

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

func runnable(v *value) []*object {
	return lists.Filter(v.objects, func(o *object) bool {
		return o.function().Child(ir.Body).OK() || o.ref.Kind == resolve.Class || o.shape == resolver || o.shape == tupleClass
	})
}

// maxTargets bounds how many implementations of a method a call without request data follows.
const maxTargets = 16

// targets returns the project's functions and classes that a call may run.
func (m *machine) targets(c *call) []*object {
	callee := c.node.Child(ir.Callee)
	var targets []*object
	switch {
	case c.receiver == nil:
		targets = runnable(c.callee)
		if len(targets) == 0 && m.language == ir.Python && len(c.callee.objects) > 0 {
			targets = runnable(m.property(c.callee, "__call__"))
		}
		return targets
	case callee.Kind() == ir.This || callee.Child(ir.Object).IsSuper():
		return m.superTargets(c, m.this(callee))
	case m.language == ir.Java:
		targets = m.javaMethods(c)
	case len(c.receiver.objects) > 0:
		c.callee = m.property(c.receiver, c.name)
		for _, target := range runnable(c.callee) {
			if target.self == nil && m.language == ir.JavaScript && target.function().OK() {
				target.called = true
				target = &object{ref: target.ref, scope: target.scope, self: c.receiver, bound: target.bound}
			}
			if !isAbstract(target.function()) {
				targets = append(targets, target)
			}
		}
	}
	if m.mayBeOverridden(c, len(targets)) {
		for _, target := range implementations(m.index.Callees(c.node).Nodes(resolve.Function), c.receiver) {
			if !slices.ContainsFunc(targets, func(known *object) bool { return known.ref.Node == target.ref.Node }) {
				targets = append(targets, target)
			}
		}
		if len(targets) == 0 {
			targets = m.guessMethods(c)
		}
	}
	if len(targets) > maxTargets && m.dataOrigin(c) != model.Request {
		return targets[:maxTargets]
	}
	return targets
}

// isMock reports whether a method stands in for a real one in tests. Go keeps its mocks in ordinary packages, so names count too.
func (m *machine) isMock(target *object) bool {
	method := target.function()
	if !method.IsMethod() {
		return false
	}
	return strs.HasPrefix(method.Child(ir.Receiver).Child(ir.Type).Text(), "Mock", "mock", "Fake", "fake") || m.isTest != nil && m.isTest(method.File().Path)
}

// isAbstract reports whether a method only stands for its overriders.
func isAbstract(function ir.Node) bool {
	if !function.OK() {
		return false
	}
	body := function.Child(ir.Body)
	only := body.First()
	return !body.OK() || (!only.Next().OK() && only.Kind() == ir.Throw && strings.Contains(only.Source(), "mplemented")) ||
		strings.HasSuffix(function.Child(ir.Decorator).Text(), "abstractmethod")
}

// mayBeOverridden reports whether to ask the call graph, because the receiver's value does not settle what runs.
func (m *machine) mayBeOverridden(c *call, found int) bool {
	r := c.receiver
	if !m.metRequest && m.dataOrigin(c) == noData {
		return false
	}
	if slices.ContainsFunc(r.objects, func(o *object) bool { return o.ref.Kind == resolve.Instance && !o.ref.Exact }) {
		return found == 0 || m.dataOrigin(c) <= model.Local
	}
	if found > 0 || r.static || r.kind != anything || (len(r.objects) > 0 && r.fixed && m.language != ir.Java) {
		return false
	}
	return len(r.names) == 0 || m.language == ir.Java || m.language == ir.Go
}

// implementations binds the methods that have a body to a receiver.
func implementations(methods []ir.Node, self *value) []*object {
	var targets []*object
	for _, function := range methods {
		if !isAbstract(function) {
			targets = append(targets, boundFunction(function, nil, self))
		}
	}
	return targets
}

// javaMethods returns the methods that a call runs on each object that its receiver may be.
func (m *machine) javaMethods(c *call) []*object {
	var targets []*object
	for _, o := range c.receiver.objects {
		if o.function().OK() && !strs.OneOf(c.name, "andThen", "compose", "equals", "toString") {
			targets = append(targets, o) // a lambda has one method
		}
		if o.ref.Kind != resolve.Instance && o.ref.Kind != resolve.Class {
			continue
		}
		if method := m.overload(o.ref, c); method.OK() && !isAbstract(method) {
			self := c.receiver.clone()
			self.objects = []*object{o}
			targets = append(targets, boundFunction(method, o.scope, self))
		}
	}
	return targets
}

// overload returns the nearest of a class's methods that fits a call.
func (m *machine) overload(class resolve.Ref, c *call) ir.Node {
	var fitting []ir.Node
	for _, method := range m.index.Member(class, c.name).Nodes(resolve.Function) {
		if count := method.Count(ir.Parameter); count == len(c.args) || (count <= len(c.args)+1 && method.Nth(ir.Parameter, count-1).Has(ir.Rest)) {
			fitting = append(fitting, method)
		}
	}
	if len(fitting) > 1 && c.node.Kind() == ir.Call {
		for _, chosen := range m.index.Targets(c.node).Nodes(resolve.Function) {
			if at := slices.IndexFunc(fitting, func(method ir.Node) bool { return sameParameters(method, chosen) }); at >= 0 {
				return fitting[at]
			}
		}
	}
	return first(fitting)
}

func sameParameters(a, b ir.Node) bool {
	return slices.EqualFunc(slices.Collect(a.Each(ir.Parameter)), slices.Collect(b.Each(ir.Parameter)), func(a, b ir.Node) bool {
		return a.Child(ir.Type).Text() == b.Child(ir.Type).Text()
	})
}

// guessMethods follows request data into the few methods with a call's name, when
// nothing tells the receiver's type and no library claims the name, or into one family of them.
func (m *machine) guessMethods(c *call) []*object {
	const maxGuesses = 3
	r := c.receiver
	rule, commonplace := m.models.Propagators.First(nil, c.name)
	commonplace = commonplace && m.applies(rule.When, rule.Unless, c)
	if (m.language != ir.Python && m.language != ir.JavaScript) || len(r.names) > 0 || (len(r.labels) > 0 && len(r.objects) == 0) ||
		commonplace || m.dataOrigin(c) != model.Request {
		return nil
	}
	found := m.index.MethodsNamed(c.node, c.name)
	if (len(found) > maxGuesses || m.models.Calls.Has(c.name) || m.models.Propagators.Has(c.name)) && !m.oneFamily(found) {
		return nil
	}
	return implementations(found, r)
}

// oneFamily reports whether several methods all implement one of the project's.
func (m *machine) oneFamily(methods []ir.Node) bool {
	if len(methods) < 3 || len(methods) > maxTargets {
		return false
	}
	root := func(method ir.Node) ir.Node {
		classes := m.lineage(m.index.Owner(method))
		return classes[len(classes)-1]
	}
	return lists.Every(methods, func(method ir.Node) bool { return m.index.Owner(method).OK() && root(method) == root(methods[0]) })
}

// lineage returns a class and the project's classes that it extends, nearest first.
func (m *machine) lineage(class ir.Node) []ir.Node {
	return append([]ir.Node{class}, m.index.Supertypes(class).Nodes(resolve.Class)...)
}
