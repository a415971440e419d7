package construct

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/routes"
	"github.com/lingflow/lingflow/internal/strs"
)

const (
	// publicWords name the routes that are open by their nature.
	publicWords strs.List = "login logout signin signup signout register registration auth oauth authorize authenticate callback token refresh forgot " +
		"reset recover recovery verify confirm activate health healthz healthcheck ready readyz live livez ping version metrics about contact " +
		"static assets public docs swagger openapi robots favicon sitemap webhook webhooks hook captcha subscribe unsubscribe terms privacy error known " +
		"setup install invite invitation share shared"
	// operatorWords name the routes that are for those who run a site.
	operatorWords strs.List = "admin administrator superuser staff debug"
)

func (s *scan) checkRoutes() {
	all := lists.Map(s.routes(), s.withGuard)
	for _, route := range s.routes() {
		s.examine(missingAuthentication, route.Node)
		s.checkClaimedRole(route)
	}
	if !s.mayBeAtFault(all) {
		return
	}
	for at, e := range all {
		if !e.guard.OK() && e.Handler.OK() && !e.public {
			all[at].guard = remember(s, e.Handler, "a test of the caller", func() ir.Node { return s.testOfCaller(e.Handler) })
		}
	}
	type declaration struct {
		handler ir.Node
		line    int
	}
	table, judged := s.newRouteTable(all), map[declaration]bool{}
	for _, e := range all {
		// One line may declare several methods for a handler.
		if key := (declaration{e.Handler, e.Node.Line()}); !judged[key] && e.Handler.OK() && !s.pass.IsTest(e.Handler.File().Path) {
			judged[key] = true
			s.checkRoute(e, table)
		}
	}
}

func (s *scan) checkRoute(e guardedRoute, table *routeTable) {
	switch {
	case e.guard.OK():
		if !s.checkRole(e, table) {
			s.checkOwnership(e.Route)
		}
	case e.public:
	case s.looksAtCaller(e.Handler, maxHelpers-1):
		s.checkOwnership(e.Route)
	default:
		s.checkOpen(e, table)
	}
}

// mayBeAtFault spares reading the helpers of a few routes that have no siblings to differ from, and reach no record.
func (s *scan) mayBeAtFault(all []guardedRoute) bool {
	const fewestSiblings = 3
	return len(all) >= fewestSiblings || slices.ContainsFunc(all, func(e guardedRoute) bool {
		return e.Handler.OK() && (strs.PhraseOf(e.Path+" "+e.Handler.Text()).Has(operatorWords+" role roles promote") || s.loadByKey(e.Route).call.OK() ||
			(!s.mayBeGuardedElsewhere(e.Route) && s.exposureOf(e.Route) != ""))
	})
}

// checkOpen judges a route that anyone may call, by what it does and by the routes beside it.
func (s *scan) checkOpen(e guardedRoute, table *routeTable) {
	beside := table.siblings[siblingKey{e.Router, e.Reads()}]
	hasUsers := table.hasGuard || (table.hasSignIn && s.showsAllGuards(e))
	found := s.loadByKey(e.Route)
	// A page for a user's name is commonly a public profile.
	readsPersonal := singular(found.record).EndsWith(personalRecords) && !strs.ContainsFold(e.Path, "username")
	isPersonal := found.isPrivate() && (s.writes(e.Handler) || e.Method == http.MethodDelete || readsPersonal)
	switch exposure := s.exposureOf(e.Route); {
	case beside.guarded >= 2 && s.hasFilterChain():
	case beside.guarded >= 2 && beside.guarded >= 2*beside.open && !isUnguessable(e.Route) &&
		(s.hasSideEffects(e.Route, beside.open) || exposure != "" || isPersonal):
		s.report(missingAuthentication, placeOf(e.Route), fmt.Sprintf("%s has no authentication, while %d routes beside it do.", routeName(e.Route), beside.guarded),
			step(beside.firstGuard, "a sibling is guarded here"))
	case s.mayBeGuardedElsewhere(e.Route) && beside.guarded < 2:
	case exposure != "" && (hasUsers || s.showsAllGuards(e)):
		s.report(missingAuthentication, placeOf(e.Route), fmt.Sprintf("%s %s, and has no authentication.", routeName(e.Route), exposure))
		return
	}
	if isPersonal && !isUnguessable(e.Route) && (hasUsers || hasOwner(found.model)) {
		s.checkOwnership(e.Route)
	}
}

// showsAllGuards reports whether a route's router leads back to an application in which every guard is written in code.
func (s *scan) showsAllGuards(e guardedRoute) bool {
	if s.Partial() || s.mayBeGuardedElsewhere(e.Route) {
		return false
	}
	made := s.Origin(e.Node.Child(ir.Callee).Child(ir.Object))
	return strs.OneOf(made.Child(ir.Callee).Text(), "Flask", "Blueprint", "FastAPI", "APIRouter", "Bottle", "Quart", "express", "Router") && s.file.Language != ir.Go
}

// hasFilterChain reports whether Spring Security decides on every request, so that annotations only add to that.
func (s *scan) hasFilterChain() bool {
	return s.file.Language == ir.Java && (s.Partial() || remember(s, s.file.Root(), "a filter chain", func() bool {
		return slices.ContainsFunc(slices.Concat(s.CallsNamed(s.file.Root(), "anyRequest"), s.CallsNamed(s.file.Root(), "anyExchange")),
			func(call ir.Node) bool { return call.Parent().Text() != "permitAll" })
	}))
}

// mayBeGuardedElsewhere reports whether a route's framework is commonly given one guard for all in its settings.
func (s *scan) mayBeGuardedElsewhere(route routes.Route) bool {
	switch s.file.Language {
	case ir.Java:
		return true
	case ir.JavaScript:
		return route.Node.Kind() != ir.Call || route.Node.Role() == ir.Decorator // Next.js and Nest
	}
	file := route.Handler.File()
	return strs.OneOf(route.Method, "QUERY", "MUTATION") ||
		remember(s, file.Root(), "Django REST framework", func() bool { return strings.Contains(file.Whole(), "rest_framework") })
}

// exposureOf says what makes a route unfit for strangers, if anything does.
func (s *scan) exposureOf(route routes.Route) string {
	switch {
	case opensWithSetting(route.Handler):
	case strs.PhraseOf(route.Path).Has(operatorWords) && !strs.PhraseOf(route.Path).HasPair("is", "admin") && !isStub(route.Handler):
		return "is for the site's operators"
	case s.has(route.Handler, "a list of users", s.listsUsers):
		return "lists the users"
	}
	return ""
}

// isStub reports whether a handler calls nothing, or only shows a fixed page.
func isStub(handler ir.Node) bool {
	return !handler.Child(ir.Body).Any(func(call ir.Node) bool {
		return call.Kind() == ir.Call && (call.Count(ir.Arg) != 1 || call.Child(ir.Arg).Kind() != ir.String)
	})
}

// opensWithSetting reports whether a handler opens by testing a setting.
func opensWithSetting(handler ir.Node) bool {
	return strs.PhraseOf(handler.Child(ir.Body).Child(ir.Item).Child(ir.Test).Source()).Has("config settings env environ debug")
}

// changes reports whether a route may change what is stored.
func (s *scan) changes(route routes.Route) bool {
	return (!route.Reads() && route.Method != routes.Any && !s.handlerReads(route.Handler)) || s.has(route.Handler, "a write", s.isWrite)
}

// hasSideEffects reports whether an open route does more than show something. Where many are open, its method alone does not say so.
func (s *scan) hasSideEffects(route routes.Route, open int) bool {
	const few = 2
	if route.Reads() || route.Method == routes.Any { // its helpers may only fill a cache
		return s.has(route.Handler, "a write", s.isWrite)
	}
	return route.Method == http.MethodDelete || s.writes(route.Handler) || (open <= few && s.changes(route) && !isStub(route.Handler) && !setsPreference(route.Handler))
}

// setsPreference reports whether a handler sets a cookie and names no user.
func setsPreference(handler ir.Node) bool {
	return strs.Contains(handler.Source(), ".set_cookie(", "res.cookie(", "SetCookie(", ".addCookie(") && !strs.ContainsFold(handler.Source(), "user", "session", "token")
}

// writes reports whether a handler, or a helper that it calls, changes what is stored.
func (s *scan) writes(handler ir.Node) bool {
	return s.has(handler.Child(ir.Body), "a write, or a helper's", func(call ir.Node) bool {
		return s.isWrite(call) || (call.Kind() == ir.Call && slices.ContainsFunc(s.helpersOf(call), func(helper ir.Node) bool { return s.has(helper, "a write", s.isWrite) }))
	})
}

// placeOf returns where a route's guard would be written: in Python on the view, wherever that is registered.
func placeOf(route routes.Route) ir.Node {
	if route.Handler.File().Language == ir.Python && route.Node.Role() != ir.Decorator {
		return route.Handler
	}
	return route.Node
}

func routeName(route routes.Route) string {
	if route.Method == routes.Any {
		return route.Path
	}
	return route.Method + " " + route.Path
}

func signsIn(route routes.Route) bool { return strs.ContainsFold(route.Path, "login", "signin") }

func isPublic(route routes.Route) bool {
	path, name := strs.PhraseOf(route.Path), strs.PhraseOf(route.Handler.Text())
	if at := slices.Index(path, "auth"); at >= 0 && path[at:].Has("users admin") {
		path = path[at+1:]
	}
	w := slices.Concat(path, name)
	signsUp := !route.Reads() && ((route.Method == http.MethodPost && path.EndsWith("users user sessions session")) ||
		(path.EndsWith("create join new") && !path.Has(operatorWords) && strings.Contains(route.Handler.Source(), "password")))
	return route.Path == "/" || signsUp || w.Has(publicWords) || path.EndsWith("index home status") && len(path) <= 2 && !path.Has(operatorWords) ||
		w.HasPair("sign log", "in up out") || strs.ContainsFold(route.Path, "login", "forgot", "reset") ||
		slices.ContainsFunc(route.Guards, func(guard ir.Node) bool {
			return strs.PhraseOf(guardName(guard)).Has("public anonymous permit any optional")
		})
}

// isUnguessable reports whether a route's address is itself the credential.
func isUnguessable(route routes.Route) bool {
	return strs.PhraseOf(route.Path).Has("uuid guid key code hash signature secret slug")
}
