package flow

import (
	"cmp"
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// superTargets returns what a call through super runs. In Python that is the next class of
// the instance that has the method, which for a mixin is none of its own bases.
func (m *machine) superTargets(c *call, self *value) []*object {
	var methods []ir.Node
	inherited := m.index.Callees(c.node).Nodes(resolve.Function)
	if m.language != ir.Python || len(self.objects) == 0 {
		return implementations(inherited, self)
	}
	after := c.node.Enclosing(ir.Class)
	if named := c.receiverNode().Child(ir.Arg); named.OK() { // super(Class, self)
		after = cmp.Or(first(m.index.Resolve(named).Nodes(resolve.Class)), after)
	}
	for _, o := range self.objects {
		found := inherited
		if next := m.nextMethod(o.ref.Node, after, c.name); next.OK() {
			found = []ir.Node{next}
		}
		for _, method := range found {
			if !slices.Contains(methods, method) {
				methods = append(methods, method)
			}
		}
	}
	return implementations(methods, self)
}

// nextMethod returns the first method of a name that a class has after one of its ancestors.
func (m *machine) nextMethod(class, after ir.Node, name string) ir.Node {
	if class.Kind() != ir.Class || class == after {
		return ir.Node{}
	}
	passed := false
	for rest := m.lineage(class); len(rest) > 0; {
		at := max(0, slices.IndexFunc(rest, func(candidate ir.Node) bool { // a shared base waits for all that extend it
			return !slices.ContainsFunc(rest, func(other ir.Node) bool { return slices.Contains(m.lineage(other)[1:], candidate) })
		}))
		for member := range rest[at].Child(ir.Body).Each(ir.Item) {
			if passed && member.Kind() == ir.Func && member.Text() == name {
				return member
			}
		}
		passed = passed || rest[at] == after
		rest = slices.Delete(rest, at, at+1)
	}
	return ir.Node{}
}
