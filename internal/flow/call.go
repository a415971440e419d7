package flow

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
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
		c.named = objectValue(&object{shape: dictionary})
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
	m.name(c, targets)
	m.checkOtherCallees(c)
	if len(targets) == 0 || m.modelled(c) {
		return m.callLibrary(c)
	}
	if m.models.Calls.Has(c.name) && c.receiver != nil && len(c.receiver.names) > 0 {
		m.checkCall(c) // the receiver may be the library's as well
	}
	return m.callEach(targets, c)
}

// callEach follows a call into each function that it may run.
func (m *machine) callEach(targets []*object, c *call) *value {
	if len(targets) == 1 {
		return m.callObject(targets[0], c)
	}
	var result *value
	f := m.fork()
	for _, target := range targets {
		m.rewind(f)
		if v := m.callObject(target, c); !m.dead {
			result = join(result, v)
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
		return m.flatAll(args)
	}
	m.nameAfter(c, callee.names)
	return m.callLibrary(c)
}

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
		return implementations(m.index.Callees(c.node).Nodes(resolve.Function), m.this(callee))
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
	if len(targets) > maxTargets && m.carries(c) != model.Request {
		return targets[:maxTargets]
	}
	return targets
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
	if !m.exposed && m.carries(c) == noData {
		return false
	}
	if slices.ContainsFunc(r.objects, func(o *object) bool { return o.ref.Kind == resolve.Instance && !o.ref.Exact }) {
		return found == 0 || m.carries(c) <= model.Local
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
	_, commonplace := m.models.Propagators.First(nil, c.name)
	if (m.language != ir.Python && m.language != ir.JavaScript) || len(r.names) > 0 || (len(r.labels) > 0 && len(r.objects) == 0) ||
		commonplace || m.carries(c) != model.Request {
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

// name works out what the models would call a callee.
func (m *machine) name(c *call, targets []*object) {
	switch {
	case len(targets) > 0 && (c.receiver == nil || len(c.receiver.names) == 0):
		c.owners = []string{model.NoReceiver}
		if def := targets[0].ref.Node; def.OK() && m.models.Mentions(def.Text()) {
			owner, last := model.Split(m.index.QualifiedName(def))
			c.owners, c.name = append(c.owners, owner), last
		}
	case c.receiver == nil:
		m.nameAfter(c, c.callee.names)
	default:
		c.owners = slices.Clip(c.receiver.names)
		if c.receiver.kind == textual {
			c.owners = append(c.owners, textType)
		}
		if len(targets) > 0 {
			c.owners = append(c.owners, model.NoReceiver)
		} else if m.models.Mentions(c.name) || c.node.Child(ir.Callee).Kind() != ir.Member {
			m.addStaticOwners(c)
		}
	}
}

func (m *machine) nameAfter(c *call, names []string) {
	c.owners = []string{model.NoReceiver}
	for i, name := range names {
		if owner, last := model.Split(name); i == 0 || last == c.name {
			c.owners, c.name = append(c.owners, owner), last
		}
	}
}

func (m *machine) addStaticOwners(c *call) {
	for _, ref := range m.index.Targets(c.node) {
		if owner, last := model.Split(ref.Name); ref.Kind == resolve.External && last == c.name && owner != "" {
			c.owners = union(c.owners, []string{m.spell(owner)}, 2*maxNames)
		} else if ref.Kind == resolve.External && c.node.Child(ir.Callee).Kind() == ir.This {
			c.owners, c.name = []string{m.spell(owner)}, last
		} else if ref.Kind == resolve.Function {
			owner, _ = model.Split(m.index.QualifiedName(ref.Node))
			c.owners = append(c.owners, owner)
		}
	}
	if slices.Contains(c.owners, "window") || slices.Contains(c.owners, "globalThis") {
		c.owners = []string{"", "window"}
	}
}

// modelled reports whether a project's own models say what one of its functions does.
func (m *machine) modelled(c *call) bool {
	if len(c.owners) < 2 || c.owners[0] != model.NoReceiver {
		return false
	}
	_, source := m.models.Sources.First(c.owners, c.name)
	_, sink := m.models.Calls.First(c.owners, c.name)
	_, sanitizer := m.models.Sanitizers.First(c.owners, c.name)
	_, guard := m.models.Guards.First(c.owners, c.name)
	_, propagator := m.models.Propagators.First(c.owners, c.name)
	return (source || sink || sanitizer || guard || propagator) && c.owners[1] != ""
}

// accessor returns the field that a generated getter or setter stands for.
func accessor(name, prefix string) (string, bool) {
	rest, found := strings.CutPrefix(name, prefix)
	if !found || rest == "" || !unicode.IsUpper(rune(rest[0])) {
		return "", false
	}
	return strings.ToLower(rest[:1]) + rest[1:], true
}

// lineage returns a class and the project's classes that it extends, nearest first.
func (m *machine) lineage(class ir.Node) []ir.Node {
	return append([]ir.Node{class}, m.index.Supertypes(class).Nodes(resolve.Class)...)
}
