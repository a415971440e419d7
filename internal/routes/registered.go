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
			f.view(call, prefixed(f.included(), join("", strings.Trim(written, "^$"))), call.Argument(1, "view"), nil)
		}
	case "add_url_rule", "add_api_route":
		written, _ := f.text(call.Child(ir.Arg))
		f.view(call, written, first(option(call, "view_func", "endpoint"), call.Argument(2, ""), call.Argument(1, "")), verbs(option(call, "methods")))
	case "add_resource":
		if written, ok := f.text(call.Argument(1, "")); ok {
			f.view(call, written, call.Child(ir.Arg), nil)
		}
	case "register":
		f.viewSet(call)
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

// viewSet adds the actions that a class writes out, where a REST framework's router registers it.
func (f *finder) viewSet(call ir.Node) {
	written, ok := f.text(call.Child(ir.Arg))
	if !ok || !mentions(f.Resolve(call.Child(ir.Callee)), "rest_framework") {
		return
	}
	for _, class := range f.Resolve(call.Argument(1, "viewset")).Nodes(resolve.Class) {
		for action := range class.Child(ir.Body).Each(ir.Item) {
			if method, suffix := viewSetAction(action); method != "" {
				guards := slices.Concat(classGuards(class), guardsOf(action, ir.Node{}))
				f.add(Route{Path: join("", written) + suffix, Node: call, Handler: action, Router: call.Parent(), Guards: guards}, method)
			}
		}
	}
}

func viewSetAction(action ir.Node) (method, suffix string) {
	switch action.Text() {
	case "list":
		return "GET", "/"
	case "create":
		return "POST", "/"
	case "retrieve":
		return "GET", "/<pk>/"
	case "update":
		return "PUT", "/<pk>/"
	case "partial_update":
		return "PATCH", "/<pk>/"
	case "destroy":
		return "DELETE", "/<pk>/"
	}
	return "", ""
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
		if only := decoratorOf(ref.Node, "require_GET", "require_POST"); only.OK() {
			methods = []string{strings.TrimPrefix(nameOf(only), "require_")}
		}
	}
	if router := at.Child(ir.Callee).Child(ir.Object); nameOf(at) == "add_url_rule" || nameOf(at) == "add_api_route" {
		route = f.within(router, route, written)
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
