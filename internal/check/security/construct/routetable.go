package construct

import (
	"cmp"
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/routes"
)

// guardedRoute is a route, with what stands in front of it.
type guardedRoute struct {
	routes.Route
	guard     ir.Node // what demands a user: a guard, or a condition in the handler
	inherited bool    // whether that is its router's
	public    bool    // whether it is open by its nature
}

// routeTable is what the rules ask of all of a file's routes.
type routeTable struct {
	// siblings sums up each router's routes for those that read, and for those that write.
	siblings map[siblingKey]siblings
	// hasGuard and hasSignIn leave out the routes that only their router guards.
	hasGuard, hasSignIn bool
	// demandsRole says of a router whether one of its routes asks for more than a user.
	demandsRole func(router ir.Node) bool
}

type siblingKey struct {
	router ir.Node
	reads  bool
}

// siblings counts the routes that have a guard of their own, and those that have none.
type siblings struct {
	guarded, open int
	firstGuard    ir.Node
}

func (s *scan) withGuard(route routes.Route) guardedRoute {
	e := guardedRoute{Route: route, guard: s.authentication(route.Guards), public: isPublic(route)}
	if !e.guard.OK() {
		e.guard = s.authentication(route.Inherited)
		e.inherited = e.guard.OK()
	}
	return e
}

func (s *scan) newRouteTable(all []guardedRoute) *routeTable {
	table := &routeTable{siblings: map[siblingKey]siblings{}}
	byRouter := map[ir.Node][]guardedRoute{}
	table.demandsRole = memoised(func(router ir.Node) bool {
		return slices.ContainsFunc(byRouter[router], func(e guardedRoute) bool { return s.privilege(e.Route).OK() || s.testsPrivilege(e.Handler) })
	})
	for _, e := range all {
		if byRouter[e.Router] = append(byRouter[e.Router], e); e.inherited {
			continue
		}
		table.hasGuard, table.hasSignIn = table.hasGuard || e.guard.OK(), table.hasSignIn || signsIn(e.Route)
		table.count(siblingKey{e.Router, false}, e)
		if e.Reads() || e.Method == routes.Any { // reading may be public where writing is not
			table.count(siblingKey{e.Router, true}, e)
		}
	}
	return table
}

func (t *routeTable) count(key siblingKey, e guardedRoute) {
	sum := t.siblings[key]
	if e.guard.OK() {
		sum.guarded, sum.firstGuard = sum.guarded+1, cmp.Or(sum.firstGuard, e.guard)
	} else if !e.public {
		sum.open++
	}
	t.siblings[key] = sum
}

// routesOf returns the file's routes that a function answers.
func (s *scan) routesOf(handler ir.Node) []routes.Route {
	if s.byHandler == nil {
		s.byHandler = map[ir.Node][]routes.Route{}
		for _, route := range s.routes() {
			s.byHandler[route.Handler] = append(s.byHandler[route.Handler], route)
		}
	}
	return s.byHandler[handler]
}

// handlerReads reports whether a handler answers GET as well, as one that shows a form does.
func (s *scan) handlerReads(handler ir.Node) bool {
	return slices.ContainsFunc(s.routesOf(handler), routes.Route.Reads)
}
