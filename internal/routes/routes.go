// Package routes finds the entry points of web applications: their methods, paths,
// handlers and the middleware in front of them.
//
// [In] walks one file. A [Route] is declared by a decorator (decorated.go), by a call on a
// router (registered.go), by a view or its class (views.go), or by a file's path (next.go).
// mounts.go adds the prefixes and middleware of the routers around it.
package routes

import (
	"slices"
	"strings"
	"sync"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// Any is the method of a route that takes all, or whose methods are not known.
const Any = "ANY"

// Route is one method and path that a file declares.
type Route struct {
	Method string // in capitals; QUERY or MUTATION for a GraphQL resolver
	// Path is as the framework writes it, after the prefixes of its routers and their mounts.
	Path string
	// Node is the decorator, call or definition that declares it.
	Node ir.Node
	// Handler is the Func that answers, perhaps in another file. It is absent if unknown.
	Handler ir.Node
	// Router identifies the application, blueprint, group or class that it belongs to.
	Router ir.Node
	// Guards are its own decorators, middleware, wrappers and dependencies.
	Guards []ir.Node
	// Inherited are those of its routers or class, and the functions that run before their requests.
	Inherited []ir.Node
}

// Reads reports whether the route's method is one that changes nothing.
func (r Route) Reads() bool { return strs.OneOf(r.Method, "GET", "HEAD", "QUERY") }

// In returns the routes that a file declares, in source order.
func In(index *resolve.Index, file *ir.File) []Route {
	f := finder{Index: index, file: file, setups: map[*ir.File][]ir.Node{}, mounts: map[ir.Node]mount{}}
	f.included = sync.OnceValue(func() string { return f.includedAt(file, maxNesting) })
	for id := range file.Len() {
		switch node := file.Node(id); node.Kind() {
		case ir.Func:
			f.decorated(node)
		case ir.Class:
			f.decoratedClass(node)
		case ir.Call:
			f.registered(node)
		}
	}
	if file.Language == ir.JavaScript {
		f.nextRoutes()
	}
	slices.SortStableFunc(f.routes, func(a, b Route) int { return a.Node.ID() - b.Node.ID() })
	return f.routes
}

type finder struct {
	*resolve.Index
	file   *ir.File
	routes []Route

	setups   map[*ir.File][]ir.Node // see setupsIn
	mounts   map[ir.Node]mount      // by the call that makes the router
	included func() string          // the prefix under which Django includes the file
}

func (f *finder) add(route Route, methods ...string) {
	if len(methods) == 0 {
		methods = []string{Any}
	}
	for _, route.Method = range methods {
		f.routes = append(f.routes, route)
	}
}

// verb returns the HTTP method that a word such as "get" or "POST" names.
func verb(word string) (string, bool) {
	for _, method := range [...]string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"} {
		if strings.EqualFold(word, method) {
			return method, true
		}
	}
	return Any, strings.EqualFold(word, "all") || word == "Any"
}

// verbs returns the methods that a list of strings or constants names.
func verbs(list ir.Node) []string {
	var methods []string
	list.Walk(func(node ir.Node) bool {
		for word := range strings.FieldsFuncSeq(node.Text(), func(r rune) bool { return r == ',' || r == ':' }) {
			if method, ok := verb(strings.TrimPrefix(word, "Method")); ok && node.Kind() != ir.Pair {
				methods = append(methods, method)
			}
		}
		return true
	})
	return methods
}

// constantText returns a constant string, or the first of a list of them.
func (f *finder) constantText(expr ir.Node) (string, bool) {
	if expr.Kind() == ir.List {
		expr = expr.Child(ir.Item)
	}
	constant, _ := f.Constant(expr)
	if constant.Kind != ir.String {
		return "", false
	}
	return constant.Text, true
}

// alternatives returns the paths that a list gives, or else the expression itself, even if it is absent.
func alternatives(paths ir.Node) []ir.Node {
	if all := items(paths); len(all) > 0 {
		return all
	}
	return []ir.Node{paths}
}

// join returns a prefix and a path with one slash before each.
func join(prefix, path string) string {
	if prefix = strings.Trim(prefix, "/"); prefix != "" && path != "" {
		prefix += "/"
	}
	return "/" + prefix + strings.TrimPrefix(path, "/")
}

// option returns a call's keyword argument, or the entry of one of its object literals.
func option(call ir.Node, keys ...string) ir.Node {
	for arg := range call.Each(ir.Arg) {
		for _, pair := range append(slices.Collect(arg.Each(ir.Item)), arg) {
			if pair.Kind() == ir.Pair && slices.Contains(keys, pair.Text()) {
				return pair.Child(ir.Value)
			}
		}
	}
	return ir.Node{}
}

// items returns a list's items, or else the expression itself.
func items(expr ir.Node) []ir.Node {
	if expr.Kind() == ir.List {
		return slices.Collect(expr.Each(ir.Item))
	}
	if expr.OK() {
		return []ir.Node{expr}
	}
	return nil
}

// mentions reports whether one of the libraries' names among refs holds a fragment.
func mentions(refs resolve.Refs, fragments ...string) bool {
	return slices.ContainsFunc(refs.Names(), func(name string) bool { return strs.Contains(name, fragments...) })
}
