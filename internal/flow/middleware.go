package flow

import (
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
}

// register runs the functions that a call hands to a framework.
func (m *machine) register(c *call, handler *model.Handler) {
	var passed passage
	for i, arg := range c.all() {
		if i < len(c.argNodes) {
			for _, function := range outermost(c.argNodes[i]) {
				m.routeTo(function, passed)
			}
		}
		m.reachFunctions(arg, 2, func(target *object) {
			function := target.function()
			m.routeTo(function, passed)
			if m.served[function] || (target.scope == nil && m.handlerOf(function) != nil && !slices.Contains(handler.Parameters, model.Routed)) {
				return // it is an entry point of its own file
			}
			m.served[function], target.called = true, true
			before := m.fork()
			m.runEntry(target, routedBy(shifted(handler, function), c.node))
			m.rewind(before)
		})
		if m.language == ir.JavaScript && i < len(c.args)-1 {
			m.passThrough(arg, c.node, &passed)
		}
	}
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
			passed.claimed = append(slices.Clip(passed.claimed), m.shownBy(middleware.schema, m.property(m.member(request, name, route), key))...)
		}
	}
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
