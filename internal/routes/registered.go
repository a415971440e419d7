package routes

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// maxNesting bounds the routers within routers, and wrappers within wrappers, that are followed.
const maxNesting = 8

// registered finds the routes that a call adds.
func (f *finder) registered(call ir.Node) {
	if call.Role() == ir.Decorator || f.file.Language == ir.Java {
		return
	}
	callee := call.Child(ir.Callee)
	switch name := callee.Text(); name {
	case "path", "re_path", "url":
		if written, ok := f.text(call.Child(ir.Arg)); ok && f.file.Language == ir.Python && mentions(f.Resolve(callee), "django.", "tornado.") {
			f.view(call, written, call.Argument(1, "view"), nil)
		}
	case "add_url_rule", "add_api_route":
		written, _ := f.text(call.Child(ir.Arg))
		f.view(call, written, first(option(call, "view_func", "endpoint"), call.Argument(2, ""), call.Argument(1, "")), verbs(option(call, "methods")))
	case "add_resource":
		if written, ok := f.text(call.Argument(1, "")); ok {
			f.view(call, written, call.Child(ir.Arg), nil)
		}
	case "Application":
		f.tornado(call)
	case "createServer":
		if handler, _ := f.handlerOf(last(call)); handler.OK() && mentions(f.Resolve(callee), "http") {
			f.add(Route{Path: "/", Node: call, Handler: handler, Router: call})
		}
	default:
		if callee.Kind() == ir.Member {
			f.onRouter(call, strings.TrimPrefix(name, "add_"))
		}
	}
}

func first(nodes ...ir.Node) ir.Node {
	if at := slices.IndexFunc(nodes, func(node ir.Node) bool { return node.OK() && node.Kind() != ir.String }); at >= 0 {
		return nodes[at]
	}
	return ir.Node{}
}

func last(call ir.Node) ir.Node { return call.Nth(ir.Arg, call.Count(ir.Arg)-1) }

func (f *finder) tornado(application ir.Node) {
	if !mentions(f.Resolve(application.Child(ir.Callee)), "tornado.") {
		return
	}
	for _, pair := range items(f.Origin(application.Argument(0, "handlers"))) {
		if written, ok := f.text(pair); ok && pair.File() == f.file {
			f.view(pair, written, pair.Nth(ir.Item, 1), nil)
		}
	}
}

// view adds a Python function or view class that is registered under a path.
func (f *finder) view(at ir.Node, written string, view ir.Node, methods []string) {
	var guards []ir.Node
	for view.Kind() == ir.Call && nameOf(view) != "as_view" {
		if nameOf(view) == "include" {
			return
		}
		guards, view = append(guards, view.Child(ir.Callee)), view.Child(ir.Arg)
	}
	if view.Kind() == ir.Call {
		view = view.Child(ir.Callee).Child(ir.Object)
	}
	route := Route{Path: join("", written), Node: at, Router: at.Parent(), Guards: guards}
	switch ref := f.Resolve(view)[0]; ref.Kind {
	case resolve.Class:
		if f.viewClass(ref.Node, at, written, guards) {
			return
		}
		route.Guards = slices.Concat(guards, classGuards(ref.Node))
	case resolve.Function:
		route.Handler, route.Guards = ref.Node, slices.Concat(guards, guardsOf(ref.Node, ir.Node{}))
		if methods == nil {
			methods = verbs(decoratorOf(ref.Node, "api_view", "require_http_methods"))
		}
	}
	f.add(route, methods...)
}

// onRouter reads router.get(path, middleware..., handler) in all its forms.
func (f *finder) onRouter(call ir.Node, name string) {
	method, isVerb := verb(name)
	if !isVerb && !slices.Contains([]string{"HandleFunc", "Handle", "Method", "MethodFunc", "Router", "route"}, name) {
		return
	}
	router, args := call.Child(ir.Callee).Child(ir.Object), slices.Collect(call.Each(ir.Arg))
	methods := []string{method}
	if url := option(call, "url", "path"); name == "route" && url.OK() { // Fastify and hapi
		methods, args = verbs(option(call, "method")), []ir.Node{url, args[0], option(call, "handler")}
	} else if named := verbs(call.Child(ir.Arg)); !isVerb && len(args) > 2 && len(named) == 1 {
		methods, args = named, args[1:]
	} else if chain := routeChain(router); chain.OK() { // router.route(path).get(handler)
		router, args = chain.Child(ir.Callee).Child(ir.Object), append([]ir.Node{chain.Child(ir.Arg)}, args...)
	}
	if len(args) < 2 {
		return
	}
	for _, path := range alternatives(args[0]) {
		f.onPath(call, router, path, slices.Clone(args[1:]), methods)
	}
}

// onPath adds the routes of one of a registration's paths.
func (f *finder) onPath(call, router, path ir.Node, handlers []ir.Node, methods []string) {
	written, ok := f.text(path)
	if word, rest, spaced := strings.Cut(written, " "); spaced { // net/http's "GET /path"
		methods[0], _ = verb(word)
		written = strings.TrimSpace(rest)
	}
	if !ok || (written != "" && written[0] != '/' && written != "*" && !mentions(f.Resolve(router), "koa-router", "@koa/router")) {
		return
	}
	if chained := call.Parent(); chained.Kind() == ir.Member && chained.Text() == "Methods" {
		methods = verbs(chained.Parent().Child(ir.Arg))
	}
	if route, ok := f.handled(call, router, handlers); ok {
		f.add(f.within(router, route, written), methods...)
	}
}

func routeChain(router ir.Node) ir.Node {
	for ; router.Kind() == ir.Call; router = router.Child(ir.Callee).Child(ir.Object) {
		if nameOf(router) == "route" {
			return router
		}
	}
	return ir.Node{}
}

// handled sorts a registration's arguments into its handler and guards. It is not ok for
// a client's get(url, options), which has no function and no router.
func (f *finder) handled(call, router ir.Node, args []ir.Node) (Route, bool) {
	args = slices.DeleteFunc(args, func(arg ir.Node) bool { return !arg.OK() || arg.Kind() == ir.Pair || arg.Kind() == ir.String })
	if len(args) == 0 {
		return Route{}, false
	}
	kind, at := f.Resolve(router), len(args)-1
	if mentions(kind, "labstack/echo") { // its middleware follows the handler
		at = 0
	}
	route := Route{Node: call}
	route.Handler, route.Guards = f.handlerOf(args[at])
	for _, arg := range slices.Delete(args, at, at+1) {
		if arg.Kind() == ir.Map {
			arg = option(call, "preHandler", "onRequest", "preValidation")
		}
		route.Guards = append(route.Guards, items(arg)...)
	}
	if mentions(kind, "axios", "supertest", "superagent", "requests.", "httpx.", "net/http.Client") {
		return route, false
	}
	named := strings.ToLower(nameOf(router))
	return route, route.Handler.OK() || named == "app" || strings.HasSuffix(named, "router") ||
		mentions(kind, "express", "fastify", "koa", "hono", "net/http", "gin-gonic", "labstack/echo", "go-chi", "gofiber", "gorilla/mux", "beego", "httprouter")
}

// handlerOf returns the function within an expression such as auth(limit(handler)), and its wrappers.
func (f *finder) handlerOf(expr ir.Node) (handler ir.Node, wrappers []ir.Node) {
	for range maxNesting {
		if wrapped := f.Origin(expr); wrapped.Kind() == ir.Call && (nameOf(wrapped) == "bind" || f.wraps(wrapped)) {
			if expr = wrapped.Child(ir.Callee).Child(ir.Object); nameOf(wrapped) != "bind" {
				wrappers, expr = append(wrappers, wrapped.Child(ir.Callee)), last(wrapped)
			}
			continue
		}
		break
	}
	if functions := f.Resolve(expr).Nodes(resolve.Function); functions != nil {
		return functions[0], append(wrappers, slices.Collect(functions[0].Each(ir.Decorator))...)
	}
	return ir.Node{}, wrappers
}

// wraps reports whether a call takes a handler, rather than makes one.
func (f *finder) wraps(call ir.Node) bool {
	inner := last(call)
	return nameOf(call) != "require" && (inner.Kind() == ir.Call || f.Resolve(inner).Nodes(resolve.Function) != nil)
}

// within gives a route the prefixes and middleware of its router, and of those around that.
func (f *finder) within(router ir.Node, route Route, written string) Route {
	route.Path = join("", written)
	at := route.Node
	for depth := 0; router.OK() && depth < maxNesting; depth++ {
		variable, made := f.Variable(router), f.Origin(router)
		if variable != nil && !route.Router.OK() {
			route.Router = variable.Defs[0]
		}
		if variable != nil && variable.Defs[0].Kind() == ir.Param { // chi: r.Route(prefix, func(r chi.Router) {...})
			made = variable.Defs[0].Parent().Parent()
		}
		prefix, _ := f.text(option(made, "url_prefix", "prefix"))
		route.Inherited = append(route.Inherited, items(option(made, "dependencies"))...)
		router = ir.Node{}
		if slices.Contains([]string{"Group", "Route", "With", "Subrouter", "PathPrefix"}, nameOf(made)) && made.Kind() == ir.Call {
			prefix, _ = f.text(made.Child(ir.Arg))
			router = made.Child(ir.Callee).Child(ir.Object)
			if given := middleware(made); route.Router.OK() {
				route.Inherited = append(route.Inherited, given...)
			} else {
				route.Guards = append(route.Guards, given...)
			}
		}
		route.Path = prefixed(prefix, route.Path)
		if mount := f.applyUses(variable, at, &route); mount.OK() {
			router, at = mount.Child(ir.Callee).Child(ir.Object), mount
		}
	}
	return route
}

func prefixed(prefix, path string) string {
	if prefix != "" && path == "/" {
		path = ""
	}
	return join(prefix, path)
}

// applyUses adds what router.use(...) put before a place, and returns the call that mounts the router, if any.
func (f *finder) applyUses(router *resolve.Variable, before ir.Node, route *Route) (mount ir.Node) {
	if router == nil {
		return mount
	}
	for _, use := range f.uses() {
		prefix, _ := f.text(option(use, "url_prefix", "prefix"))
		if written, ok := f.text(use.Child(ir.Arg)); ok {
			prefix = written
		}
		given := middleware(use)
		if at := slices.IndexFunc(given, func(arg ir.Node) bool { return f.Variable(arg) == router }); at >= 0 && !mount.OK() {
			mount, route.Path, route.Inherited = use, prefixed(prefix, route.Path), append(route.Inherited, given[:at]...)
		} else if f.Variable(use.Child(ir.Callee).Child(ir.Object)) == router && use.ID() < before.ID() && strings.HasPrefix(route.Path, prefix) {
			route.Inherited = append(route.Inherited, given...)
		}
	}
	return mount
}

func middleware(call ir.Node) []ir.Node {
	return slices.DeleteFunc(slices.Collect(call.Each(ir.Arg)), func(arg ir.Node) bool {
		return arg.Kind() == ir.String || arg.Kind() == ir.Func || arg.Kind() == ir.Pair
	})
}

func (f *finder) findUses() []ir.Node {
	var uses []ir.Node
	for call := range f.file.Root().Find(ir.Call) {
		if slices.Contains([]string{"use", "Use", "Mount", "include_router", "register_blueprint"}, nameOf(call)) {
			uses = append(uses, call)
		}
	}
	return uses
}
