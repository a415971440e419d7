package routes

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// decorated finds the routes of Flask, FastAPI, aiohttp, Nest, Spring, JAX-RS and GraphQL decorators.
func (f *finder) decorated(function ir.Node) {
	for decorator := range function.Each(ir.Decorator) {
		route := Route{Node: decorator, Handler: function, Guards: guardsOf(function, decorator)}
		if method, ok := f.resolver(decorator); ok {
			route.Path, route.Router = function.Text(), function.Enclosing(ir.Class)
			f.add(route, method)
		} else if f.file.Language == ir.Python {
			f.pythonDecorator(route)
		} else {
			f.annotation(route)
		}
	}
}

// resolver returns the operation of a GraphQL decorator.
func (f *finder) resolver(decorator ir.Node) (string, bool) {
	name := strings.TrimSuffix(nameOf(decorator), "Mapping")
	if name != "Query" && name != "Mutation" && name != "field" && name != "mutation" {
		return "", false
	}
	if decorator.Kind() == ir.Call {
		decorator = decorator.Child(ir.Callee)
	}
	operation := "QUERY"
	if strings.EqualFold(name, "mutation") {
		operation = "MUTATION"
	}
	return operation, mentions(f.Resolve(decorator), "graphql", "strawberry", "ariadne")
}

func mentions(refs resolve.Refs, fragments ...string) bool {
	return slices.ContainsFunc(refs.Names(), func(name string) bool {
		return slices.ContainsFunc(fragments, func(fragment string) bool { return strings.Contains(name, fragment) })
	})
}

// guardsOf returns a handler's other decorators, and the parameters that its framework fills from a check.
func guardsOf(function, except ir.Node) []ir.Node {
	guards := slices.DeleteFunc(slices.Collect(function.Each(ir.Decorator)), func(other ir.Node) bool {
		return other == except || strings.HasPrefix(other.Child(ir.Arg).Text(), "/") || strings.HasSuffix(nameOf(other), "Mapping")
	})
	for param := range function.Each(ir.Parameter) {
		for _, marker := range []string{"Depends(", "Security(", "Current", "UserDep", "AuthenticationPrincipal"} {
			if strings.Contains(param.Source(), marker) {
				guards = append(guards, param)
				break
			}
		}
	}
	return guards
}

func (f *finder) pythonDecorator(route Route) {
	name, router := nameOf(route.Node), route.Node.Child(ir.Callee).Child(ir.Object)
	method, isVerb := verb(name)
	if !router.OK() || (!isVerb && name != "route" && name != "api_route" && name != "websocket") {
		return
	}
	written, ok := f.text(route.Node.Argument(0, "path"))
	if !ok || (written != "" && written[0] != '/') {
		return
	}
	methods := verbs(option(route.Node, "methods", "method"))
	if methods == nil {
		if methods = []string{"GET"}; isVerb {
			methods[0] = method
		}
	}
	route.Guards = append(route.Guards, items(option(route.Node, "dependencies"))...)
	f.add(f.within(router, route, written), methods...)
}

// annotation reads Spring's @GetMapping, JAX-RS's @GET and Nest's @Get.
func (f *finder) annotation(route Route) {
	name, class := nameOf(route.Node), route.Handler.Enclosing(ir.Class)
	methods := verbs(option(route.Node, "method"))
	if method, ok := verb(strings.TrimSuffix(name, "Mapping")); ok {
		methods = []string{method}
	} else if name != "RequestMapping" {
		return
	}
	if decoratorOf(class, "FeignClient", "RegisterRestClient").OK() || (name == strings.ToUpper(name) && route.Node.Kind() == ir.Call) {
		return // a client's interface, as Retrofit's @GET("path")
	}
	own := route.Node
	if jaxRS := decoratorOf(route.Handler, "Path"); jaxRS.OK() {
		own = jaxRS
	}
	outer := decoratorOf(class, "RequestMapping", "Path")
	if f.file.Language == ir.JavaScript {
		outer = decoratorOf(class, "Controller")
	}
	route.Router, route.Inherited = class, slices.Collect(class.Each(ir.Decorator))
	for _, prefix := range f.pathsOf(outer) {
		for _, written := range f.pathsOf(own) {
			route.Path = join(prefix, written)
			f.add(route, methods...)
		}
	}
}

func decoratorOf(def ir.Node, names ...string) ir.Node {
	for decorator := range def.Each(ir.Decorator) {
		if slices.Contains(names, nameOf(decorator)) {
			return decorator
		}
	}
	return ir.Node{}
}

// pathsOf returns an annotation's paths: at least one, which is empty if none is known.
func (f *finder) pathsOf(annotation ir.Node) (paths []string) {
	value := option(annotation, "value", "path", "urlPatterns")
	if !value.OK() {
		value = annotation.Argument(0, "")
	}
	for _, one := range alternatives(value) {
		written, _ := f.text(one)
		paths = append(paths, written)
	}
	return paths
}

// decoratedClass adds a class's own routes, under the path of Flask-RESTX's or aiohttp's decorator if it has one.
func (f *finder) decoratedClass(class ir.Node) {
	decorator := decoratorOf(class, "route", "view")
	if written, ok := f.text(decorator.Child(ir.Arg)); ok {
		f.viewClass(class, decorator, written, nil)
	} else {
		f.viewClass(class, class, "", nil)
	}
}

// viewClass adds a class's methods that answer requests. Where the class is only
// defined, not registered, that is done for those kinds that nothing registers by name.
func (f *finder) viewClass(class, at ir.Node, written string, guards []ir.Node) (found bool) {
	for method := range class.Child(ir.Body).Each(ir.Item) {
		name, ok := f.answers(class, method, at != class)
		if !ok {
			continue
		}
		route := Route{Node: at, Handler: method, Router: at.Parent(), Path: join("", written), Guards: slices.Concat(guards, classGuards(class), guardsOf(method, ir.Node{}))}
		if at == class {
			route.Node, route.Router, route.Path = method, class, join("", f.pathsOf(decoratorOf(class, "WebServlet"))[0])
		}
		if name == "QUERY" || name == "MUTATION" {
			route.Path = class.Text() + "." + method.Text()
		}
		f.add(route, name)
		found = true
	}
	return found
}

// answers returns the HTTP method or GraphQL operation that a class's method answers.
func (f *finder) answers(class, method ir.Node, registered bool) (string, bool) {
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
		if slices.Contains([]string{"permission_classes", "decorators", "method_decorators"}, field.Child(ir.Target).Text()) {
			guards = append(guards, items(field.Child(ir.Value))...)
		}
	}
	return guards
}

// nextRoutes finds Next.js's app/**/route.ts and pages/api/**.
func (f *finder) nextRoutes() {
	stem := "/" + strings.TrimSuffix(f.file.Path, path.Ext(f.file.Path))
	if _, inner, ok := strings.Cut(stem, "/pages/api/"); ok {
		f.exported("default", join("api", strings.TrimSuffix(inner, "/index")), Any)
	} else if _, inner, ok := strings.Cut(stem, "/app/"); ok && path.Base(stem) == "route" {
		segments := slices.DeleteFunc(strings.Split(path.Dir(inner), "/"), func(segment string) bool { return segment == "." || strings.HasPrefix(segment, "(") })
		for _, method := range []string{"GET", "POST", "PUT", "PATCH", "DELETE"} {
			f.exported(method, join("", strings.Join(segments, "/")), method)
		}
	}
}

func (f *finder) exported(name, at, method string) {
	root := f.file.Root()
	for statement := range root.Children() {
		value := statement.Child(ir.Value)
		if statement.Kind() == ir.Func {
			value = statement
		}
		if (statement.Has(ir.Exported) && (statement.Text() == name || statement.Child(ir.Target).Text() == name)) ||
			(statement.Kind() == ir.Export && statement.Child(ir.Key).Text() == name) {
			handler, wrappers := f.handlerOf(value)
			f.add(Route{Path: at, Node: statement, Handler: handler, Router: root, Guards: wrappers}, method)
		}
	}
}
