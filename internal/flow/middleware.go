package flow

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
)

// passage is what is known of a request that a route's middleware has let pass.
type passage struct {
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
			m.passThrough(arg, c.node, &passed)
		}
	}
	if mounts {
		m.mounted[router] = passed
	}
}

func (m *machine) runRouted(target *object, handler *model.Handler, route ir.Node) {
	function := target.function()
	ownEntry := target.scope == nil && m.handlerOf(function) != nil && !slices.Contains(handler.Parameters, model.Routed)
	if m.scouting || m.served[function] || ownEntry {
		return
	}
	m.served[function], target.called = true, true
	before := m.fork()
	m.serve(target, routedBy(shifted(handler, function), route))
	m.rewind(before)
}

// routeToWrapped notes the way to the handler inside a wrapper, such as one that catches its errors.
func (m *machine) routeToWrapped(wrapper *object, passed passage) {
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
	if !m.scouted {
		m.scouted = true
		m.start(func() { m.scout(m.index.Importers(m.file.Root())) })
	}
	return len(m.passages[function].shown)+len(m.passages[function].claimed) > 0
}

// scout runs the code of other files that sets up routes, and keeps only what it learns of them.
func (m *machine) scout(files []*ir.File) {
	cutShort := m.cutShort
	m.scouting = true
	for _, file := range files {
		if file == m.file {
			continue
		}
		m.frame, m.dead = &frame{function: file.Root()}, false
		m.run(file.Root())
		for _, function := range outermost(file.Root()) {
			if m.dead = false; m.handlerOf(function) == nil && m.survey(function).source {
				m.force(functionObject(function), &call{node: function})
			}
		}
	}
	m.scouting, m.cutShort = false, cutShort
}

// routeTo notes one way to a function. Only what holds on all of them counts.
func (m *machine) routeTo(function ir.Node, passed passage) {
	if other, routed := m.passages[function]; routed {
		passed.shown, passed.claimed = common(passed.shown, other.shown), common(passed.claimed, other.claimed)
	}
	if len(passed.shown)+len(passed.claimed) > 0 {
		passed.sources = maps.Clone(m.sources)
	}
	m.passages[function] = passed
}

// arriveBy starts an entry point with what its routes' middleware has shown.
func (m *machine) arriveBy(passed passage) {
	maps.Copy(m.sources, passed.sources)
	m.claimed = passed.claimed
	m.vouch(passed.shown)
}

// passThrough adds what one middleware, or a list of them, shows of the requests that it hands on.
func (m *machine) passThrough(middleware *value, route ir.Node, passed *passage) {
	if all, known := items(middleware); known {
		for _, one := range all {
			if !isList(one) {
				m.passThrough(one, route, passed)
			}
		}
		return
	}
	request := m.external("web.Request", false)
	if part, key, found := strings.Cut(middleware.text, "."); found && middleware.schema != nil {
		for _, name := range requestParts(part) {
			passed.claimed = append(slices.Clip(passed.claimed), shownBy(middleware.schema, m.property(m.member(request, name, route), key))...)
		}
	}
	passed.shown = union(passed.shown, m.declaredFor(middleware, request, route), 4*maxFacts)
	if len(middleware.objects) != 1 || middleware.objects[0].function().Count(ir.Parameter) != 3 {
		return
	}
	before := m.fork()
	m.arriveBy(*passed)
	next := &object{shape: resolver, target: &cell{}, onward: &onward{since: before}}
	f := m.newFrame(middleware.objects[0])
	m.invoke(f, func() {
		m.bindArguments(f, &call{node: route, args: []*value{request, m.external("web.Response", false), objectValue(next)}})
	})
	m.rewind(before)
	passed.shown = union(passed.shown, next.onward.shown, 4*maxFacts)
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
		facts = append(facts, shownBy(declared.schema, m.member(request, part, route))...)
	}
	return facts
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

// onward gathers what holds at every call of a middleware's "next".
type onward struct {
	since  *fork
	shown  []fact
	called bool
}

func (m *machine) handOn(next *onward, c *call) {
	if len(c.all()) > 0 { // an error
		return
	}
	shown := m.shownSince(next.since)
	if next.called {
		shown = common(shown, next.shown)
	}
	next.shown, next.called = shown, true
}
