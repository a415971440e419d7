package proof

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/routes"
	"github.com/lingflow/lingflow/internal/strs"
)

// route is a declared route, with each parameter of its path written as {name}.
type route struct{ routes.Route }

// name identifies the route from one version of the code to the next.
func (r route) name() string { return r.Method + " " + r.Path + " in " + r.Node.File().Path }

func (w *workspace) findRoutes() []route {
	return routesOf(resolve.Of(w.Project), w.ownFiles("."), func(file string) *ir.File { return w.Project.Source(file).IR() })
}

func routesOf(index *resolve.Index, files []string, parse func(string) *ir.File) (found []route) {
	for _, file := range files {
		if layout.Language(file) == "" {
			continue
		}
		for _, r := range routes.In(index, parse(file)) {
			r.Path = normalPath(r.Path)
			found = append(found, route{r})
		}
	}
	return found
}

var parameterPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\(\?P<(\w+)>[^)]*\)|<(?:[^:>]+:)?(\w+)>|\{\*?(\w+)[^}]*\}|:(\w+)(?:\([^)]*\))?[?*+]?|\*(\w+)`)
})

// restOfPath names the part of a path that a route takes without a name.
const restOfPath = "rest"

func normalPath(written string) string {
	written = parameterPattern().ReplaceAllString(written, "{$1$2$3$4$5}")
	return strings.NewReplacer("{$}", "", "^", "", "$", "", `\`, "", "/?", "/", "*", "{"+restOfPath+"}").Replace(written)
}

// endpoint is an address at which a route may answer. Prefixes are often given in other
// files, or at run time, so they are tried; the witnesses tell which is right.
type endpoint struct {
	route        route
	method, path string
}

const (
	callerDepth   = 5
	mostRoutes    = 40
	mostEndpoints = 3000
)

// routesTo returns the routes whose handlers are known to lead to a function.
func (w *workspace) routesTo(function ir.Node) []route {
	index, candidates, near := resolve.Of(w.Project), w.routesBeside(function.File()), []ir.Node{function}
	for depth, done := 0, 0; depth < callerDepth; depth++ {
		linked := lists.Filter(candidates, func(r route) bool { return slices.Contains(near, r.Handler) })
		if len(linked) > 0 {
			return linked
		}
		latest := near[done:]
		done = len(near)
		for _, f := range latest {
			for _, use := range append(slices.Clone(index.Callers(f)), f) {
				if outer := use.Parent().Enclosing(ir.Func); outer.OK() && !slices.Contains(near, outer) {
					near = append(near, outer)
				}
			}
		}
	}
	return nil
}

// possibleRoutes is for middleware, a handler that a factory makes, and routing by hand. It returns
// the paths that the function's file mentions, and the routes of its program.
func (w *workspace) possibleRoutes(function ir.Node) []route {
	all := slices.DeleteFunc(w.routesBeside(function.File()), func(r route) bool { return signsOut(r.Path) })
	slices.SortStableFunc(all, func(a, b route) int { return oneIf(!b.Handler.OK()) - oneIf(!a.Handler.OK()) })
	all = append(writtenPaths(function.File().Root()), all...)
	return lists.Head(all, mostRoutes)
}

// signsOut reports whether a request to a path would end the session that the next one needs.
func signsOut(path string) bool { return strs.ContainsFold(path, "logout", "signout") }

// writtenPaths returns the paths that code compares something with, or joins to a prefix.
func writtenPaths(code ir.Node) (found []route) {
	for text := range code.Find(ir.String) {
		compared := text.Role() == ir.Pattern || text.Parent().Kind() == ir.Binary
		if written := text.Text(); compared && len(written) > 1 && written[0] == '/' && !strings.ContainsAny(written, " \n?") && !signsOut(written) {
			found = append(found, route{routes.Route{Method: routes.Any, Path: normalPath(written), Node: text}})
		}
	}
	return found
}

// routesBeside returns the routes of the program that a file belongs to.
func (w *workspace) routesBeside(file *ir.File) []route {
	return w.routesIn(w.rootOf(file), file.Language)
}

func (w *workspace) routesIn(root string, language ir.Language) []route {
	return lists.Filter(w.routes(), func(r route) bool {
		return r.Node.File().Language == language && w.rootOf(r.Node.File()) == root
	})
}

// endpointsOf returns the addresses that routes may have, the shortest prefixes first.
func endpointsOf(declared []route, prefixes []string) (found []endpoint) {
	seen := map[string]bool{}
	for _, prefix := range prefixes {
		for _, r := range declared {
			methods := []string{r.Method}
			if r.Method == routes.Any {
				methods = []string{"GET", "POST", "PUT", "DELETE"}
			}
			for _, path := range spellings(r, prefix) {
				for _, method := range methods {
					if key := method + path; !seen[key] && len(found) < mostEndpoints {
						seen[key], found = true, append(found, endpoint{r, method, path})
					}
				}
			}
		}
	}
	return found
}

func spellings(r route, prefix string) []string {
	path := prefix + r.Path
	all := []string{path, path + "/"}
	if bare, slashed := strings.CutSuffix(path, "/"); slashed {
		if all = all[:1]; bare != "" {
			all = append(all, bare)
		}
		if r.Node.File().Language == ir.Go { // such a pattern takes all below it
			all = append(all, path+"{"+restOfPath+"}")
		}
	}
	if _, below, nested := strings.Cut(strings.TrimPrefix(r.Path, "/"), "/"); nested && prefix != "" && r.Node.File().Language == ir.Python {
		all = append(all, prefix+"/"+below) // Flask's prefix at registration replaces the blueprint's own
	}
	return all
}
