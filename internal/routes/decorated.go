package routes

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// decorated finds the routes of Flask, FastAPI, aiohttp, Nest, Spring, JAX-RS and GraphQL decorators.
func (f *finder) decorated(function ir.Node) {
	for decorator := range function.Each(ir.Decorator) {
		route := Route{Node: decorator, Handler: function, Guards: guardsOf(function, decorator)}
		if method, ok := f.graphQLOperation(decorator); ok {
			route.Path, route.Router = function.Text(), function.Enclosing(ir.Class)
			f.add(route, method)
		} else if f.file.Language == ir.Python {
			f.pythonDecorator(route)
		} else {
			f.annotation(route)
		}
	}
}

// graphQLOperation returns the operation of a GraphQL decorator.
func (f *finder) graphQLOperation(decorator ir.Node) (string, bool) {
	name := strings.TrimSuffix(decorator.SimpleName(), "Mapping")
	if !strs.OneOf(name, "Query", "Mutation", "field", "mutation") {
		return "", false
	}
	operation := "QUERY"
	if strings.EqualFold(name, "mutation") {
		operation = "MUTATION"
	}
	return operation, mentions(f.Resolve(decorator.Uncalled()), "graphql", "strawberry", "ariadne")
}

// guardsOf returns a handler's other decorators, and the parameters that its framework fills from a check.
func guardsOf(function, except ir.Node) []ir.Node {
	guards := slices.DeleteFunc(slices.Collect(function.Each(ir.Decorator)), func(other ir.Node) bool {
		return other == except || strings.HasPrefix(other.Child(ir.Arg).Text(), "/") || strings.HasSuffix(other.SimpleName(), "Mapping")
	})
	for param := range function.Each(ir.Parameter) {
		if strs.Contains(param.Source(), "Depends(", "Security(", "Current", "UserDep", "AuthenticationPrincipal") {
			guards = append(guards, param)
		}
	}
	return guards
}

func (f *finder) pythonDecorator(route Route) {
	name, router := route.Node.SimpleName(), route.Node.Child(ir.Callee).Child(ir.Object)
	method, isVerb := verb(name)
	if !router.OK() || (!isVerb && !strs.OneOf(name, "route", "api_route", "websocket")) {
		return
	}
	written, ok := f.constantText(route.Node.Argument(0, "path"))
	if !ok || (written != "" && written[0] != '/') {
		return
	}
	methods := verbs(option(route.Node, "methods", "method"))
	if methods == nil && isVerb {
		methods = []string{method}
	} else if methods == nil {
		methods = []string{"GET"}
	}
	route.Guards = append(route.Guards, items(option(route.Node, "dependencies"))...)
	f.add(f.underRouters(router, route, written), methods...)
}

// annotation reads Spring's @GetMapping, JAX-RS's @GET and Nest's @Get.
func (f *finder) annotation(route Route) {
	name, class := route.Node.SimpleName(), route.Handler.Enclosing(ir.Class)
	methods := verbs(option(route.Node, "method"))
	if method, ok := verb(strings.TrimSuffix(name, "Mapping")); ok {
		methods = []string{method}
	} else if name != "RequestMapping" {
		return
	}
	if class.DecoratorNamed("FeignClient", "RegisterRestClient").OK() || (name == strings.ToUpper(name) && route.Node.Kind() == ir.Call) {
		return // a client's interface, as Retrofit's @GET("path")
	}
	own := route.Node
	if jaxRS := route.Handler.DecoratorNamed("Path"); jaxRS.OK() {
		own = jaxRS
	}
	outer := class.DecoratorNamed("RequestMapping", "Path")
	if f.file.Language == ir.JavaScript {
		outer = class.DecoratorNamed("Controller")
	}
	route.Router, route.Inherited = class, slices.Collect(class.Each(ir.Decorator))
	for _, prefix := range f.pathsOf(outer) {
		for _, written := range f.pathsOf(own) {
			route.Path = join(prefix, written)
			f.add(route, methods...)
		}
	}
}

// pathsOf returns an annotation's paths: at least one, which is empty if none is known.
func (f *finder) pathsOf(annotation ir.Node) (paths []string) {
	value := option(annotation, "value", "path", "urlPatterns")
	if !value.OK() {
		value = annotation.Argument(0, "")
	}
	for _, one := range alternatives(value) {
		written, _ := f.constantText(one)
		paths = append(paths, written)
	}
	return paths
}
