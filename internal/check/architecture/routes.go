package architecture

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/routes"
)

var pathParameter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\(\?P<[^)]*\)|<[^>]*>|\{[^}]*\}|\[[^]]*\]|:\w+`) })

// shapeOf is a path as its clients see it: a parameter's name is nothing to them.
func shapeOf(route routes.Route) string {
	return strings.Trim(pathParameter().ReplaceAllString(route.Path, "{}"), "/")
}

func nameOfRoute(route routes.Route) string { return route.Method + " " + route.Path }

// compareRoutes pairs routes across all changed files, so that one may move to another file.
func compareRoutes(edits []*edit) (removed []finding.Finding, added []routes.Route) {
	unpaired := map[string][]routes.Route{}
	for _, e := range edits {
		for _, route := range e.after.routes {
			unpaired[shapeOf(route)] = append(unpaired[shapeOf(route)], route)
		}
	}
	type loss struct {
		*edit
		route routes.Route
	}
	var lost []loss
	paired := map[routeKey]bool{}
	for _, e := range edits {
		for _, old := range e.before.routes {
			if !pair(old, unpaired[shapeOf(old)], paired) {
				lost = append(lost, loss{e, old})
			}
		}
	}
	for _, e := range edits {
		added = append(added, lists.Filter(e.after.routes, func(route routes.Route) bool { return !paired[keyOf(route)] })...)
	}
	for _, l := range lost {
		was, is, message := nameOfRoute(l.route), "", "is gone"
		if at := slices.IndexFunc(added, func(route routes.Route) bool { return sameHandler(l.route, route) }); at >= 0 {
			is = nameOfRoute(added[at])
			message = "is now " + is
		}
		removed = append(removed, breakingChange(removedRoute, l.placeOf(l.route.Node.Line()), fmt.Sprintf("The route %s %s.", was, message), was, is))
	}
	return removed, added
}

type routeKey struct {
	file, name string
	node       int
}

func keyOf(route routes.Route) routeKey {
	return routeKey{route.Node.File().Path, nameOfRoute(route), route.Node.ID()}
}

// pair marks the route that serves an old one's requests. One that takes any method may serve several.
func pair(old routes.Route, candidates []routes.Route, paired map[routeKey]bool) bool {
	served := false
	for _, route := range candidates {
		if route.Method == old.Method && !paired[keyOf(route)] {
			paired[keyOf(route)] = true
			return true
		}
		served = served || (route.Method != old.Method && (route.Method == routes.Any || old.Method == routes.Any))
	}
	return served
}

func sameHandler(old, now routes.Route) bool {
	name := resolve.CalledAs(old.Handler)
	return name != "" && name == resolve.CalledAs(now.Handler)
}
