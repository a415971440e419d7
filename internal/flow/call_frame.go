package flow

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// frame is one call of a function.
type frame struct {
	function ir.Node
	outer    *frame // of the function that it is written in
	caller   *frame
	call     *call // nil for an entry point
	born     moment
	depth    int
	idle     int // how many calls in a row, up to this one, were given no data
	self     *value
	handler  *model.Handler
	entry    bool // called from outside, not by code that we follow

	variables smallMap[*resolve.Variable, *cell]
	captured  bool // a closure or a pointer can read its variables
	finished  bool
	closures  []*object

	factsBefore int
	exits       *fork
	result      *value
	yielded     *value
	jumps       []*jumpTarget
	deferred    []*call
}

// goneAt reports whether nothing can read the frame's variables where a fork's paths meet.
func (f *frame) goneAt(meeting *fork) bool {
	return f != nil && !f.captured && (f.finished || (f.exits == meeting && len(f.deferred) == 0))
}

func (m *machine) newFrame(target *object) *frame {
	f := &frame{function: target.function(), outer: target.scope, caller: m.frame, depth: m.frame.depth + 1}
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
	f.exits, f.factsBefore = m.fork(), m.factsApplied
	f.exits.returns, f.born = true, m.birth()
	bind()
	m.run(f.function.Child(ir.Body))
	if !m.dead {
		f.result = either(f.result, m.withFactsSince(m.namedResults(), f.exits))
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
	m.runDeferred(f)
	if f.entry {
		for i := 0; i < len(f.closures); i++ {
			m.runUncalled(f.closures[i])
		}
	} else if entry := f.enclosingEntry(); entry != nil {
		entry.closures = append(entry.closures, f.closures...)
	}
	m.dead = dead
}

// runDeferred makes a function's deferred calls, and adds to its result the data that they leave in its named results.
func (m *machine) runDeferred(f *frame) {
	if len(f.deferred) == 0 {
		return
	}
	before := m.fork()
	for _, c := range slices.Backward(f.deferred) {
		m.dispatch(c)
		m.dead = false
	}
	written := m.changes(before)
	for position, result := range slices.Collect(f.function.Each(ir.Result)) {
		c := f.variables.find(m.index.Variable(result))
		if f.result == nil || !slices.ContainsFunc(written, func(w change) bool { return w.cell == c && len(m.dataIn(w.value)) > 0 }) {
			continue
		}
		if f.function.Count(ir.Result) == 1 {
			f.result = either(f.result, c.value)
			return
		}
		for _, results := range f.result.objects {
			m.store(results, strconv.Itoa(position), c.value, false)
		}
	}
}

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
			v = withStep(withStep(v, c.node, passed), param, assignedTo)
		}
		m.bindParameter(f, param, m.received(v, scalarType(param)))
	}
}

// received returns what a parameter of a written type holds once it is given a value.
func (m *machine) received(v *value, written ir.Node) *value {
	if m.language == ir.Go && len(v.objects) > 0 && v.holdsRequestData(featureDepth) && m.isStruct(written) {
		v = m.structCopy(v)
	}
	return m.typed(v, written)
}

func scalarType(param ir.Node) ir.Node {
	if param.Has(ir.Rest) || (param.File().Language != ir.Go && param.File().Language != ir.Java) {
		return ir.Node{} // elsewhere nothing enforces a declared type
	}
	return param.Child(ir.Type)
}

func (m *machine) bindReceiver(f *frame) {
	if receiver := f.function.Child(ir.Receiver); receiver.OK() && f.self != nil {
		m.assign(receiver, m.received(f.self, receiver.Child(ir.Type)))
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
	rest := m.fresh(&object{shape: dictionary})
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
