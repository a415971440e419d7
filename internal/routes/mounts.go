package routes

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// mounters are the methods that put one router within another.
func mounters(language ir.Language) []string {
	switch language {
	case ir.Python:
		return []string{"include_router", "register_blueprint"}
	case ir.JavaScript:
		return []string{"use"}
	}
	return []string{"Mount"}
}

// mount is the call that puts a router within another, and the middleware that it puts before it.
type mount struct {
	call   ir.Node
	guards []ir.Node
}

// underRouters gives a route the prefixes and middleware of its router, and of those around that.
func (f *finder) underRouters(router ir.Node, route Route, written string) Route {
	route.Path = join("", written)
	at := route.Node
	for depth := 0; router.OK() && depth < maxNesting; depth++ {
		variable := f.Variable(router)
		if variable != nil && !route.Router.OK() {
			route.Router = variable.Defs[0]
		}
		router, at = f.applyRouter(router, at, &route)
	}
	return route
}

// applyRouter adds what one router does for a route that it is given at a place. It returns
// the router around that one, and the place where the two are joined.
func (f *finder) applyRouter(router, at ir.Node, route *Route) (outer, joined ir.Node) {
	made := f.Origin(router)
	route.Inherited = append(route.Inherited, f.middlewareOf(router, at, route.Path)...)
	if variable := f.Variable(made); variable != nil && variable.Defs[0].Kind() == ir.Param {
		param := variable.Defs[0]
		if made = param.Parent().Parent(); !isGroup(made) { // else chi's r.Route(prefix, func(r chi.Router) {...})
			return f.passedAs(param)
		}
	}
	if isGroup(made) {
		prefix, _ := f.constantText(made.Child(ir.Arg))
		if route.Path = prefixed(prefix, route.Path); route.Router.OK() {
			route.Inherited = append(route.Inherited, middlewareArguments(made)...)
		} else {
			route.Guards = append(route.Guards, middlewareArguments(made)...)
		}
		return made.Child(ir.Callee).Child(ir.Object), made
	}
	route.Inherited = append(route.Inherited, f.dependenciesOf(made)...)
	own, _ := f.constantText(option(made, "url_prefix", "prefix"))
	found := f.mountOf(made)
	if option(found.call, "url_prefix").OK() { // Flask's takes the place of the blueprint's own
		own = ""
	}
	route.Path = prefixed(f.prefixOf(found.call), prefixed(own, route.Path))
	route.Inherited = append(route.Inherited, found.guards...)
	return found.call.Child(ir.Callee).Child(ir.Object), found.call
}

// dependenciesOf returns what a FastAPI router is made with, also by the constructor of a project's subclass.
func (f *finder) dependenciesOf(made ir.Node) []ir.Node {
	dependencies := items(option(made, "dependencies"))
	if made.Kind() != ir.Call || f.file.Language != ir.Python {
		return dependencies
	}
	for _, constructor := range f.Callees(made).Nodes(resolve.Function) {
		for call := range constructor.Find(ir.Call) {
			if call.SimpleName() == "__init__" {
				dependencies = append(dependencies, items(option(call, "dependencies"))...)
			}
		}
	}
	return dependencies
}

func isGroup(call ir.Node) bool {
	return call.Kind() == ir.Call && strs.OneOf(call.SimpleName(), "Group", "Route", "With", "Subrouter", "PathPrefix")
}

// passedAs returns the router that a function which registers routes is called with.
func (f *finder) passedAs(param ir.Node) (router, call ir.Node) {
	function := param.Parent()
	if resolve.CalledAs(function) == "" {
		return router, call
	}
	for _, call := range f.Callers(function) {
		if !layout.IsTest(call.File().Path) {
			return call.ArgumentFor(param), call
		}
	}
	return router, call
}

func (f *finder) prefixOf(use ir.Node) string {
	prefix, ok := f.constantText(use.Child(ir.Arg))
	if !ok {
		prefix, _ = f.constantText(option(use, "url_prefix", "prefix"))
	}
	return prefix
}

func prefixed(prefix, path string) string {
	if prefix != "" && path == "/" {
		path = ""
	}
	return join(prefix, path)
}

// mountOf returns the first place outside tests, in any file, where a router is mounted.
func (f *finder) mountOf(made ir.Node) mount {
	found, known := f.mounts[made]
	if known || made.Kind() != ir.Call {
		return found
	}
	for _, name := range mounters(f.file.Language) {
		for _, call := range f.CallsNamed(f.file.Root(), name) {
			if found.call.OK() || (call.File() != f.file && layout.IsTest(call.File().Path)) {
				continue
			}
			given := middlewareArguments(call)
			if at := slices.IndexFunc(given, func(arg ir.Node) bool { return f.isRouter(arg, made) }); at >= 0 {
				found = mount{call, append(given[:at], items(option(call, "dependencies"))...)}
			}
		}
	}
	f.mounts[made] = found
	return found
}

// isRouter reports whether an expression is the router that a call makes.
func (f *finder) isRouter(expr, made ir.Node) bool {
	if expr.Kind() == ir.Call && expr.SimpleName() == "routes" { // Koa
		expr = expr.Child(ir.Callee).Child(ir.Object)
	}
	origin := f.Origin(expr)
	switch {
	case origin == made:
		return true
	case origin.Kind() != ir.Call: // a variable that holds a required module has no origin beyond itself
		variable := f.Variable(origin)
		if variable == nil {
			return false
		}
		required := resolve.Assigned(variable.Defs[0])
		return required.Kind() == ir.Call && required.SimpleName() == "require" && f.isRouter(required, made)
	case origin.SimpleName() == "require":
		return slices.Contains(f.ImportedBy(origin), made.File())
	}
	factory := made.Enclosing(ir.Func)
	return factory.OK() && origin.SimpleName() == resolve.CalledAs(factory) && slices.Contains(f.Targets(origin).Nodes(resolve.Function), factory)
}

// middlewareOf returns what a router runs before a route that it is given at a place.
func (f *finder) middlewareOf(router, at ir.Node, path string) (guards []ir.Node) {
	made, variable := f.Origin(router), f.Variable(router)
	for _, file := range slices.Compact([]*ir.File{at.File(), made.File()}) {
		for _, setup := range f.setupsIn(file) {
			if on := setup.Uncalled().Child(ir.Object); (variable == nil || f.Variable(on) != variable) && f.Origin(on) != made {
				continue
			}
			switch inOrder := file.Language == ir.Python || file != at.File() || setup.ID() < at.ID(); {
			case setup.Role() == ir.Decorator:
				guards = append(guards, setup.Parent())
			case inOrder && strings.HasPrefix(path, strings.TrimRight(f.prefixOf(setup), "*")):
				guards = append(guards, slices.DeleteFunc(slices.Collect(setup.Each(ir.Arg)), f.isNoMiddleware)...)
			}
		}
	}
	return guards
}

// isNoMiddleware reports whether an argument of use(...) is a path, an option or another router.
func (f *finder) isNoMiddleware(arg ir.Node) bool {
	if arg.Kind() == ir.String || arg.Kind() == ir.Pair {
		return true
	}
	origin := f.Origin(arg)
	name := strings.ToLower(origin.SimpleName() + " " + arg.SimpleName())
	if origin.SimpleName() == "require" {
		name += origin.Child(ir.Arg).Text()
	}
	return strings.Contains(name, "route")
}

// setupsIn returns a file's calls and decorators that add middleware to a router.
func (f *finder) setupsIn(file *ir.File) []ir.Node {
	setups, known := f.setups[file]
	if known {
		return setups
	}
	for member := range file.Root().Find(ir.Member) {
		switch member.Text() {
		case "use", "Use", "addHook", "add_middleware", "middleware", "before_request", "before_app_request":
			if member.Role() == ir.Callee {
				setups = append(setups, member.Parent())
			} else if member.Role() == ir.Decorator {
				setups = append(setups, member)
			}
		}
	}
	f.setups[file] = setups
	return setups
}

func middlewareArguments(call ir.Node) []ir.Node {
	return slices.DeleteFunc(slices.Collect(call.Each(ir.Arg)), func(arg ir.Node) bool {
		return arg.Kind() == ir.String || arg.Kind() == ir.Func || arg.Kind() == ir.Pair
	})
}
