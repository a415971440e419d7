package flow

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// wrappedHandler stands for a handler while its decorators run. Calling it enters the handler.
type wrappedHandler struct {
	target  *object
	handler *model.Handler
	entered bool
}

// runDecorated runs an entry point with all that a Python framework runs before it. If the
// decorators cannot be seen to call it, it is run without them.
func (m *machine) runDecorated(target *object, handler *model.Handler) {
	if handler == nil || m.language != ir.Python {
		m.runEntry(target, handler, nil)
		return
	}
	m.metRequest = true
	m.runBeforeRequest(target.function())
	d, before := &wrappedHandler{target: target, handler: handler}, m.fork()
	if wrapped := m.decorated(d); wrapped != nil {
		m.forceCall(wrapped, m.frameworkCall(target.function(), handler))
	}
	if !d.entered {
		m.rewind(before)
		m.runEntry(target, handler, nil)
	}
}

// runBeforeRequest runs the file's before_request functions that belong to a handler's application or blueprint.
func (m *machine) runBeforeRequest(function ir.Node) {
	if !m.fileHolds(function.File(), "before_request") {
		return
	}
	owner := func(f ir.Node) string { return f.Child(ir.Decorator).Uncalled().Child(ir.Object).Text() }
	for prelude := range function.Parent().Each(ir.Item) {
		if prelude.DecoratorNamed("before_request").OK() && owner(prelude) == owner(function) && prelude != function {
			m.forceCall(functionObject(prelude), &call{node: prelude})
		}
	}
}

// decorated returns what the project's decorators make of a handler, or nil if it has none.
// Those above a route's decorator wrap nothing that the framework calls.
func (m *machine) decorated(d *wrappedHandler) (wrapped *object) {
	next := &object{ref: d.target.ref, scope: d.target.scope, wrapped: d}
	decorators := slices.Collect(d.target.function().Each(ir.Decorator))
	for _, decorator := range slices.Backward(decorators) {
		callee := decorator.Uncalled()
		function := functionObject(first(m.index.Resolve(callee).Nodes(resolve.Function)))
		if !function.function().OK() {
			if m.models.Decorators.Has(callee.Text()) {
				break
			}
			continue
		}
		if decorator.Kind() == ir.Call {
			function = onlyFunction(m.forceCall(function, m.prepare(decorator)))
		}
		if function == nil {
			continue
		}
		if made := onlyFunction(m.forceCall(function, &call{node: decorator, args: []*value{objectValue(next)}})); made != nil && made.wrapped == nil {
			next, wrapped = made, made
		}
	}
	return wrapped
}

func onlyFunction(v *value) *object {
	if len(v.objects) != 1 || !v.objects[0].function().Child(ir.Body).OK() {
		return nil
	}
	return v.objects[0]
}

// forceCall calls a function, whatever its size and whether or not it is given data, and goes on even if it never returns.
func (m *machine) forceCall(target *object, c *call) *value {
	f, before := m.newFrame(target), m.fork()
	result := m.invoke(f, func() { m.bindArguments(f, c) })
	if m.dead {
		m.rewind(before)
	}
	return result
}

// frameworkCall returns how a framework calls a function: with the request by position, and the rest by name.
func (m *machine) frameworkCall(function ir.Node, handler *model.Handler) *call {
	c := &call{node: function, named: objectValue(&object{shape: dictionary})}
	if function.TakesSelf() && !function.Has(ir.Constructor) {
		c.args = []*value{unknown}
	}
	for _, param := range ownParameters(function) {
		if v := m.parameter(param, handler, false); m.isRequest(v) && param == ownParameters(function)[0] {
			c.args = append(c.args, v)
		} else if m.isRequest(v) || len(m.flat(v).labels) > 0 {
			m.store(c.named.objects[0], param.Text(), v, true)
		}
	}
	return c
}

// passedOn returns the data that a decorator's call gives to a parameter, or nil if it gives none.
func (m *machine) passedOn(c *call, param ir.Node) *value {
	if c == nil {
		return nil
	}
	position := param.Ordinal()
	given := first(m.slots(c, []model.Slot{{Position: model.ByKeyword, Keyword: param.Text()}}))
	if given == nil && position < len(c.args) {
		given = c.args[position]
	}
	if given == nil || len(m.flat(given).labels) == 0 {
		return nil
	}
	return given
}

// dependency returns the data that FastAPI gets for a parameter by calling one of the project's
// functions or classes, whose own parameters are input. It is nil if there is none.
func (m *machine) dependency(param ir.Node, handler *model.Handler) *value {
	if handler == nil || m.language != ir.Python || m.detached > 0 {
		return nil
	}
	provider := m.providerOf(param)
	function := provider.Node
	if provider.Kind == resolve.Class && function.OK() {
		if function = m.constructor(provider, &call{}); !function.OK() {
			return m.filledByFields(provider.Node, param)
		}
	}
	if function.Kind() != ir.Func || slices.Contains(m.providers, function) || !m.spend() {
		return nil
	}
	m.providers = append(m.providers, function)
	defer func() { m.providers = m.providers[:len(m.providers)-1] }()
	c := m.frameworkCall(function, handler)
	if m.dataOrigin(c) != model.Request {
		return nil
	}
	before := m.fork()
	result := m.callObject(m.definition(provider).objects[0], c)
	if m.dead {
		m.rewind(before)
	}
	if len(m.flat(result).labels) == 0 {
		return nil
	}
	return result
}

// filledByFields returns an instance of a model or data class, whose generated constructor takes each field as input.
func (m *machine) filledByFields(class, param ir.Node) *value {
	if !m.validatesItself(class) && !class.DecoratorNamed("dataclass").OK() {
		return nil
	}
	input := m.conformed(labelled(m.parameterLabels(&model.Source{Safe: model.NoSQL}, param)), m.classSchema(class, 0))
	return m.withType(input, resolve.Refs{{Kind: resolve.Instance, Node: class}})
}

// providerOf returns what Depends names in a parameter's default, its type or that type's alias.
func (m *machine) providerOf(param ir.Node) resolve.Ref {
	written := param.Child(ir.Type)
	places := []ir.Node{param}
	if written.OK() && written.Count(ir.Arg) == 0 && strings.ToLower(written.Text()) != written.Text() {
		for _, alias := range m.index.Definitions(written) {
			places = append(places, resolve.Assigned(alias.Defs[0]))
		}
	}
	for _, place := range places {
		for call := range place.Find(ir.Call) {
			if call.Child(ir.Callee).Text() != "Depends" {
				continue
			}
			if provider := call.Argument(0, "dependency"); provider.OK() {
				return first(m.index.Resolve(provider))
			}
			return resolve.Ref{Kind: resolve.Class, Node: first(m.index.Resolve(written).Nodes(resolve.Instance))}
		}
	}
	return resolve.Ref{}
}
