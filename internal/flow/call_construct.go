package flow

import (
	"strings"
	"unicode"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// construct makes an instance of one of the project's classes.
func (m *machine) construct(class *object, c *call) *value {
	if m.language == ir.Go { // a conversion
		return m.withType(nth(c.args, 0), resolve.Refs{{Kind: resolve.Instance, Node: class.ref.Node}})
	}
	o := m.fresh(&object{ref: resolve.Ref{Kind: resolve.Instance, Node: class.ref.Node, Exact: true}, scope: class.scope, class: class})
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
		if m.validatesItself(class.ref.Node) && m.dataOrigin(c) != noData {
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
			m.storeAtAnyKey(o, m.flat(arg))
		}
	}
	if c.named != nil {
		m.mergeInto(o, c.named)
	}
}

// callAccessor stands for the getters and setters that a project's class has without spelling them out.
func (m *machine) callAccessor(c *call) *value {
	r := c.receiver
	if r == nil || !isInstance(r) || (m.language != ir.Java && m.language != ir.Go) {
		return nil
	}
	if name, found := accessor(c.name, "set"); found && len(c.args) == 1 {
		for _, o := range r.objects {
			m.store(o, name, c.args[0], r.isOneObject())
		}
		return r
	}
	name, found := accessor(c.name, "get")
	if !found {
		name = c.name
	}
	if holders := m.holders(r.objects[0].ref, name); len(c.args) == 0 && len(holders) > 0 && holders[0].Defs[0].Kind() != ir.Func {
		return withGuards(m.withType(m.property(r, name), m.index.Resolve(holders[0].Defs[0])))
	}
	return nil
}

// accessor returns the field that a generated getter or setter stands for.
func accessor(name, prefix string) (string, bool) {
	rest, found := strings.CutPrefix(name, prefix)
	if !found || rest == "" || !unicode.IsUpper(rune(rest[0])) {
		return "", false
	}
	return strings.ToLower(rest[:1]) + rest[1:], true
}
