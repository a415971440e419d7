package routes

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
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
		if written, ok := f.constantText(call.Child(ir.Arg)); ok && f.file.Language == ir.Python && mentions(f.Resolve(callee), "django.", "tornado.") {
			f.view(call, prefixed(f.included(), join("", strings.Trim(written, "^$"))), call.Argument(1, "view"), nil)
		}
	case "add_url_rule", "add_api_route":
		written, _ := f.constantText(call.Child(ir.Arg))
		f.view(call, written, firstNonString(option(call, "view_func", "endpoint"), call.Argument(2, ""), call.Argument(1, "")), verbs(option(call, "methods")))
	case "add_resource":
		if written, ok := f.constantText(call.Argument(1, "")); ok {
			f.view(call, written, call.Child(ir.Arg), nil)
		}
	case "register":
		f.viewSet(call)
	case "Application":
		f.tornado(call)
	case "createServer":
		if handler, _ := f.handlerOf(call.Last(ir.Arg)); handler.OK() && mentions(f.Resolve(callee), "http") {
			f.add(Route{Path: "/", Node: call, Handler: handler, Router: call})
		}
	default:
		if callee.Kind() == ir.Member {
			f.onRouter(call, strings.TrimPrefix(name, "add_"))
		}
	}
}

// firstNonString returns the first of some arguments that is given, and is no name in a string.
func firstNonString(args ...ir.Node) ir.Node {
	for _, arg := range args {
		if arg.OK() && arg.Kind() != ir.String {
			return arg
		}
	}
	return ir.Node{}
}

// onRouter reads router.get(path, middleware..., handler) in all its forms.
func (f *finder) onRouter(call ir.Node, name string) {
	method, isVerb := verb(name)
	if !isVerb && !strs.OneOf(name, "HandleFunc", "Handle", "Method", "MethodFunc", "Router", "route") {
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
	written, ok := f.constantText(path)
	if word, rest, spaced := strings.Cut(written, " "); spaced && !strings.HasPrefix(word, "/") { // net/http's "GET /path"
		method, _ := verb(word)
		methods, written = []string{method}, strings.TrimSpace(rest)
	}
	if !ok || (written != "" && written[0] != '/' && written != "*" && !mentions(f.Resolve(router), "koa-router", "@koa/router")) {
		return
	}
	if chained := call.Parent(); chained.Kind() == ir.Member && chained.Text() == "Methods" {
		methods = verbs(chained.Parent().Child(ir.Arg))
	}
	if route, ok := f.routeOf(call, router, handlers); ok {
		f.add(f.underRouters(router, route, written), methods...)
	}
}

func routeChain(router ir.Node) ir.Node {
	for ; router.Kind() == ir.Call; router = router.Child(ir.Callee).Child(ir.Object) {
		if router.SimpleName() == "route" {
			return router
		}
	}
	return ir.Node{}
}

// routeOf sorts a registration's arguments into its handler and guards. It is not ok for
// a client's get(url, options), which has no function and no router.
func (f *finder) routeOf(call, router ir.Node, args []ir.Node) (Route, bool) {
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
	named := strings.ToLower(router.SimpleName())
	return route, route.Handler.OK() || named == "app" || strings.HasSuffix(named, "router") ||
		mentions(kind, "express", "fastify", "koa", "hono", "net/http", "gin-gonic", "labstack/echo", "go-chi", "gofiber", "gorilla/mux", "beego", "httprouter")
}

// handlerOf returns the function within an expression such as auth(limit(handler)), and its wrappers.
func (f *finder) handlerOf(expr ir.Node) (handler ir.Node, wrappers []ir.Node) {
	for range maxNesting {
		call := f.Origin(expr)
		if call.Kind() != ir.Call {
			break
		}
		if call.SimpleName() == "bind" {
			expr = call.Child(ir.Callee).Child(ir.Object)
		} else if f.wraps(call) {
			wrappers, expr = append(wrappers, call.Child(ir.Callee)), call.Last(ir.Arg)
		} else {
			break
		}
	}
	if functions := f.Resolve(expr).Nodes(resolve.Function); functions != nil {
		return functions[0], append(wrappers, slices.Collect(functions[0].Each(ir.Decorator))...)
	}
	return ir.Node{}, wrappers
}

// wraps reports whether a call takes a handler, rather than makes one.
func (f *finder) wraps(call ir.Node) bool {
	inner := call.Last(ir.Arg)
	return call.SimpleName() != "require" && (inner.Kind() == ir.Call || f.Resolve(inner).Nodes(resolve.Function) != nil)
}
