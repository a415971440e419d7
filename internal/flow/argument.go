package flow

import (
	"cmp"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

func (m *machine) bindArguments(f *frame, c *call) {
	args := c.args
	onClass := f.self != nil && len(f.self.objects) > 0 && f.self.objects[0].ref.Kind == resolve.Class
	if f.function.TakesSelf() && f.self != nil && (!onClass || f.function.DecoratorNamed("classmethod").OK()) {
		args = append([]*value{f.self}, args...)
	}
	m.bindReceiver(f)
	var taken []string
	for param := range f.function.Each(ir.Parameter) {
		var v *value
		switch {
		case param.Has(ir.Rest) && param.Has(ir.Named):
			v = m.restOfNamed(c.named, taken)
		case param.Has(ir.Rest):
			v, args = m.restOfArguments(args, c.more), nil
		case len(args) > 0 && !param.Has(ir.Named):
			v, args = args[0], args[1:]
		default:
			v, taken = m.byName(param, c), append(taken, param.Text())
		}
		if len(v.labels) > 0 {
			v = moved(moved(v, c.node, passed), param, assignedTo)
		}
		m.bindParameter(f, param, m.typed(v, scalarType(param)))
	}
}

func scalarType(param ir.Node) ir.Node {
	if param.Has(ir.Rest) || (param.File().Language != ir.Go && param.File().Language != ir.Java) {
		return ir.Node{} // elsewhere nothing enforces a declared type
	}
	return param.Child(ir.Type)
}

func (m *machine) bindReceiver(f *frame) {
	if receiver := f.function.Child(ir.Receiver); receiver.OK() && f.self != nil {
		m.assign(receiver, m.typed(f.self, receiver.Child(ir.Type)))
	}
	for result := range f.function.Each(ir.Result) {
		if result.Text() != "" {
			m.assign(result, m.zero(result.Child(ir.Type)))
		}
	}
}

func (m *machine) bindParameter(f *frame, param ir.Node, v *value) {
	if pattern := param.Child(ir.Target); pattern.OK() {
		m.assign(pattern, v)
		return
	}
	m.assign(param, v)
	if param.Has(ir.Field) && f.self != nil {
		for _, o := range f.self.objects {
			m.store(o, param.Text(), v, true)
		}
	}
}

func (m *machine) byName(param ir.Node, c *call) *value {
	v := c.more
	if c.named != nil {
		given := m.field(c.named.objects[0], param.Text(), c.named)
		if c.named.objects[0].find(param.Text()) != nil {
			return cmp.Or(given, unknown)
		}
		v = join(v, given)
	}
	if fallback := param.Child(ir.Value); fallback.OK() {
		return join(v, m.eval(fallback))
	}
	return cmp.Or(v, m.typed(unknown, param.Child(ir.Type)))
}

func (m *machine) restOfArguments(args []*value, more *value) *value {
	if m.language == ir.Java && len(args) == 1 && isList(args[0]) {
		return args[0]
	}
	rest := m.newList(args...)
	if more != nil {
		m.push(rest.objects[0], more, false)
	}
	return rest
}

func (m *machine) restOfNamed(named *value, taken []string) *value {
	rest := &object{shape: dictionary}
	if named != nil {
		m.mergeInto(rest, named)
	}
	for _, name := range taken {
		if c := rest.find(name); c != nil {
			m.set(c, nil)
		}
	}
	return objectValue(rest)
}
