package flow

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
)

// routeFacts is what is known of a request that a route's middleware has let pass.
type routeFacts struct {
	shown   []fact
	claimed []fact // true only once the validators' outcome has been tested
	sources map[string]*datum
	schema  *schema // of the input, where a chain of calls declares it
}

// register runs the functions that a call hands to a framework.
func (m *machine) register(c *call, handler *model.Handler) {
	router := m.index.Variable(c.receiverNode())
	passed := m.mounted[router]
	passed.schema = cmp.Or(c.receiver, unknown).schema
	mounts := c.name == "use" && router != nil && len(c.args) > 0 && c.args[0].kind != textual
	for i, arg := range c.all() {
		if i < len(c.argNodes) {
			for _, function := range outermost(c.argNodes[i]) {
				m.routeTo(function, passed)
			}
		}
		reachFunctions(arg, 2, func(target *object) {
			m.routeTo(target.function(), passed)
			m.routeToWrapped(target, passed)
			m.runRouted(target, handler, c.node)
		})
		if m.language == ir.JavaScript && (i < len(c.args)-1 || mounts) {
			m.runMiddleware(arg, c.node, &passed)
		}
	}
	if mounts {
		m.mounted[router] = passed
	}
}

// runRouted runs a handler, unless it has been run or will be as an entry point of its own.
func (m *machine) runRouted(target *object, handler *model.Handler, route ir.Node) {
	function := target.function()
	ownEntry := target.scope == nil && m.isKnownHandler(function) && !slices.Contains(handler.Parameters, model.Routed)
	if m.findingRoutes || m.ranAsEntry[function] || ownEntry {
		return
	}
	m.ranAsEntry[function], target.called = true, true
	before := m.fork()
	m.runDecorated(target, routedBy(forErrorHandler(handler, function), route))
	m.rewind(before)
}

// routeToWrapped notes the way to the handler inside a wrapper, such as one that catches its errors.
func (m *machine) routeToWrapped(wrapper *object, passed routeFacts) {
	if wrapper.scope == nil || wrapper.scope.call == nil {
		return
	}
	for _, arg := range wrapper.scope.call.args {
		if wrapped := onlyFunction(arg); wrapped != nil {
			m.routeTo(wrapped.function(), passed)
		}
	}
}

// isGuardedElsewhere reports whether the files that import this one route to a handler only through middleware that shows something.
func (m *machine) isGuardedElsewhere(function ir.Node) bool {
	if !m.foundRoutes {
		m.foundRoutes = true
		m.start(func() { m.findRoutes(m.index.Importers(m.file.Root())) })
	}
	return len(m.routeFacts[function].shown)+len(m.routeFacts[function].claimed) > 0
}

// findRoutes runs the code of other files that sets up routes, and keeps only what it learns of them.
func (m *machine) findRoutes(files []*ir.File) {
	cutShort := m.cutShort
	m.findingRoutes = true
	for _, file := range files {
		if file == m.file {
			continue
		}
		m.frame, m.dead = &frame{function: file.Root()}, false
		m.run(file.Root())
		for _, function := range outermost(file.Root()) {
			if m.dead = false; !m.isKnownHandler(function) && m.survey(function).source {
				m.forceCall(functionObject(function), &call{node: function})
			}
		}
	}
	m.findingRoutes, m.cutShort = false, cutShort
}

// routeTo notes one way to a function. Only what holds on all of them counts.
func (m *machine) routeTo(function ir.Node, passed routeFacts) {
	if other, routed := m.routeFacts[function]; routed {
		passed.shown, passed.claimed = commonFacts(passed.shown, other.shown), commonFacts(passed.claimed, other.claimed)
	}
	if len(passed.shown)+len(passed.claimed) > 0 {
		passed.sources = maps.Clone(m.sources)
	}
	m.routeFacts[function] = passed
}

// assumeRouteFacts starts an entry point with what its routes' middleware has shown.
func (m *machine) assumeRouteFacts(passed routeFacts) {
	maps.Copy(m.sources, passed.sources)
	m.claimed = passed.claimed
	m.applyFacts(passed.shown)
}

// runMiddleware adds what one middleware, or a list of them, shows of the requests that it hands on.
func (m *machine) runMiddleware(middleware *value, route ir.Node, passed *routeFacts) {
	if all, known := items(middleware); known {
		for _, one := range all {
			if !isList(one) {
				m.runMiddleware(one, route, passed)
			}
		}
		return
	}
	request := m.external("web.Request", false)
	if part, key, found := strings.Cut(middleware.text, "."); found && middleware.schema != nil {
		for _, name := range requestParts(part) {
			passed.claimed = append(slices.Clip(passed.claimed), schemaFacts(middleware.schema, m.property(m.member(request, name, route), key))...)
		}
	}
	passed.shown = union(passed.shown, m.declaredFor(middleware, request, route), 4*maxFacts)
	if len(middleware.objects) != 1 || middleware.objects[0].function().Count(ir.Parameter) != 3 {
		return
	}
	before := m.fork()
	m.assumeRouteFacts(*passed)
	next := &object{shape: resolver, target: &cell{}, next: &nextCalls{since: before}}
	f := m.newFrame(middleware.objects[0])
	m.invoke(f, func() {
		m.bindArguments(f, &call{node: route, args: []*value{request, m.external("web.Response", false), objectValue(next)}})
	})
	m.rewind(before)
	passed.shown = union(passed.shown, next.next.shown, 4*maxFacts)
}

// declaredFor returns what a validator shows that was made from a schema for each part of a request, as
// validate({body, query}) is. Such a validator picks the parts by computed keys, which running it would not tell apart.
func (m *machine) declaredFor(validator, request *value, route ir.Node) (facts []fact) {
	if made := onlyFunction(validator); made != nil && made.scope != nil && made.scope.call != nil {
		if !callsAny(made.function(), "validate", "validateAsync", "parse", "parseAsync", "safeParse") {
			return nil
		}
		validator = nth(made.scope.call.args, 0)
	}
	if !isDictionary(validator) {
		return nil
	}
	for _, part := range requestParts("check") {
		declared := m.property(validator, part)
		if isDictionary(declared) {
			declared = &value{schema: admitted(model.AdmitFields, declared)}
		}
		facts = append(facts, schemaFacts(declared.schema, m.member(request, part, route))...)
	}
	return facts
}

// validatorOf returns the schema behind Hono's request.valid(part): that of the route's middleware which is given the same part.
func (m *machine) validatorOf(c *call) *schema {
	if c.name != "valid" || len(c.argNodes) != 1 {
		return nil
	}
	for middleware := range c.node.Enclosing(ir.Func).Parent().Each(ir.Arg) {
		if declared := middleware.Nth(ir.Arg, 1); middleware.Kind() == ir.Call && declared.OK() && middleware.Child(ir.Arg).Text() == c.argNodes[0].Text() {
			return m.detach(func() *value { return m.eval(declared) }).schema
		}
	}
	return nil
}

// requestParts returns the members of a request that a validator of this name looks at.
func requestParts(validator string) []string {
	switch validator {
	case "param":
		return []string{"params"}
	case "check":
		return []string{"params", "query", "body"}
	}
	return []string{validator}
}

// nextCalls gathers what holds at every call of a middleware's "next".
type nextCalls struct {
	since  *fork
	shown  []fact
	called bool
}

func (m *machine) callNext(next *nextCalls, c *call) {
	if len(c.all()) > 0 { // an error
		return
	}
	shown := m.factsSince(next.since)
	if next.called {
		shown = commonFacts(shown, next.shown)
	}
	next.shown, next.called = shown, true
}

// forErrorHandler allows for an error handler, whose first parameter is the error.
func forErrorHandler(handler *model.Handler, function ir.Node) *model.Handler {
	if !strings.HasPrefix(function.Child(ir.Parameter).Text(), "err") || first(handler.Parameters) == model.Skip {
		return handler
	}
	own := *handler
	own.Parameters = append([]string{model.Skip}, handler.Parameters...)
	return &own
}

// reachFunctions visits the functions that a value is, or holds in containers down to a depth.
func reachFunctions(v *value, depth int, visit func(*object)) {
	for _, o := range v.objects {
		if o.function().Child(ir.Body).OK() {
			visit(o)
		} else if o.container() && depth > 0 {
			for _, f := range o.fields.entries {
				reachFunctions(cmp.Or(f.item.value, unknown), depth-1, visit)
			}
		}
	}
}
