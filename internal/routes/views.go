package routes

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

func (f *finder) tornado(application ir.Node) {
	if !mentions(f.Resolve(application.Child(ir.Callee)), "tornado.") {
		return
	}
	for _, pair := range items(f.Origin(application.Argument(0, "handlers"))) {
		if written, ok := f.constantText(pair); ok && pair.File() == f.file {
			f.view(pair, written, pair.Nth(ir.Item, 1), nil)
		}
	}
}

// viewSet adds the actions that a class writes out, where a REST framework's router registers it.
func (f *finder) viewSet(call ir.Node) {
	written, ok := f.constantText(call.Child(ir.Arg))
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
	for view.Kind() == ir.Call && view.SimpleName() != "as_view" {
		if view.SimpleName() == "include" {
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
			methods = verbs(ref.Node.DecoratorNamed("api_view", "require_http_methods"))
		}
		if only := ref.Node.DecoratorNamed("require_GET", "require_POST"); only.OK() {
			methods = []string{strings.TrimPrefix(only.SimpleName(), "require_")}
		}
	}
	if router := at.Child(ir.Callee).Child(ir.Object); at.SimpleName() == "add_url_rule" || at.SimpleName() == "add_api_route" {
		route = f.underRouters(router, route, written)
	}
	f.add(route, methods...)
}

// decoratedClass adds a class's own routes, under the path of Flask-RESTX's or aiohttp's decorator if it has one.
func (f *finder) decoratedClass(class ir.Node) {
	decorator := class.DecoratorNamed("route", "view")
	if written, ok := f.constantText(decorator.Child(ir.Arg)); ok {
		f.viewClass(class, decorator, written, nil)
	} else {
		f.viewClass(class, class, "", nil)
	}
}

// viewClass adds a class's methods that answer requests. Where the class is only
// defined, not registered, that is done for those kinds that nothing registers by name.
func (f *finder) viewClass(class, at ir.Node, written string, guards []ir.Node) (found bool) {
	for method := range class.Child(ir.Body).Each(ir.Item) {
		name, ok := f.methodAnswered(class, method, at != class)
		if !ok {
			continue
		}
		route := Route{Node: at, Handler: method, Router: at.Parent(), Path: join("", written), Guards: slices.Concat(guards, classGuards(class), guardsOf(method, ir.Node{}))}
		if at == class {
			route.Node, route.Router, route.Path = method, class, join("", f.pathsOf(class.DecoratorNamed("WebServlet"))[0])
		}
		if name == "QUERY" || name == "MUTATION" {
			route.Path = class.Text() + "." + method.Text()
		}
		f.add(route, name)
		found = true
	}
	return found
}

// methodAnswered returns the HTTP method or GraphQL operation that a class's method answers.
func (f *finder) methodAnswered(class, method ir.Node, registered bool) (string, bool) {
	name := method.Text()
	switch {
	case method.Kind() != ir.Func:
		return "", false
	case registered:
		return verb(name)
	case strings.HasPrefix(name, "resolve_"):
		return "QUERY", mentions(f.Supertypes(class), "graphene")
	case name == "mutate":
		return "MUTATION", mentions(f.Supertypes(class), "graphene")
	}
	rest, prefixed := strings.CutPrefix(name, "do")
	found, ok := verb(strings.TrimPrefix(rest, "_"))
	return found, prefixed && ok && mentions(f.Supertypes(class), "HttpServlet", "HTTPRequestHandler")
}

// classGuards returns what protects all of a view class: decorators, mixins and lists of permissions.
func classGuards(class ir.Node) []ir.Node {
	guards := slices.Concat(slices.Collect(class.Each(ir.Decorator)), slices.Collect(class.Each(ir.Base)))
	for field := range class.Child(ir.Body).Each(ir.Item) {
		if strs.OneOf(field.Child(ir.Target).Text(), "permission_classes", "decorators", "method_decorators") {
			guards = append(guards, items(field.Child(ir.Value))...)
		}
	}
	return guards
}

// includedAt returns the prefix under which Django's path(prefix, include("app.urls")) puts a file.
func (f *finder) includedAt(file *ir.File, depth int) string {
	module := "." + strings.ReplaceAll(strings.TrimSuffix(file.Path, ".py"), "/", ".")
	for _, include := range f.CallsNamed(f.file.Root(), "include") {
		name, named := f.constantText(include.Child(ir.Arg))
		prefix, ok := f.constantText(include.Parent().Child(ir.Arg))
		if named && ok && depth > 0 && include.File() != file && strings.HasSuffix(module, "."+name) && !layout.IsTest(include.File().Path) {
			return join(f.includedAt(include.File(), depth-1), strings.Trim(prefix, "^$"))
		}
	}
	return ""
}
