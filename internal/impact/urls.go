package impact

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/routes"
	"github.com/lingflow/lingflow/internal/strs"
)

// pathByURL says which route a test's code requests to reach an edit, or returns "".
func (s *side) pathByURL(code []ir.Node) string {
	var requested []routes.Route
	for _, url := range requestedPaths(s.wordsIn(code)) {
		requested = append(requested, s.routesAt(url)...)
	}
	for _, name := range s.routeNamesIn(code) {
		requested = append(requested, lists.Filter(s.routes(), func(route routes.Route) bool { return nameOf(route) == name })...)
	}
	for _, route := range requested {
		if edit := s.editBehind(route); edit.OK() {
			return fmt.Sprintf("requests %s, which uses %s", cmp.Or(route.Path, "/"), describe(edit))
		}
	}
	return ""
}

// routesAt returns the routes that may answer a URL. Either may lack a prefix that is added elsewhere.
func (s *side) routesAt(url []string) []routes.Route {
	var likely, possible []routes.Route
	for _, route := range s.routes() {
		pattern := segments(route.Path)
		shared, fits := compareFromEnd(pattern, url)
		// A route such as "/<id>" fits nearly all. Its lost prefix is usually its file's name.
		file := route.Node.File().Path
		if fits && (shared > 0 || slices.Contains(url, strings.TrimSuffix(path.Base(file), path.Ext(file)))) {
			likely = append(likely, route)
		} else if fits && len(pattern) == len(url) {
			possible = append(possible, route)
		}
	}
	if likely == nil {
		return possible
	}
	return likely
}

func (s *side) findRoutes() []routes.Route {
	var all []routes.Route
	files, _ := s.project.List() // the change was found from this list
	for _, file := range files {
		if isProduct(file) && !layout.IsVendored(file) && !s.project.Source(file).Minified() {
			all = append(all, routes.In(s.index, s.project.Source(file).IR())...)
		}
	}
	return all
}

func (s *side) editBehind(route routes.Route) ir.Node {
	answering := slices.Concat([]ir.Node{cmp.Or(route.Handler, route.Node)}, route.Guards, route.Inherited)
	if edit := s.nearestEdit(answering, s.unaffected); edit.OK() || !s.edited[route.Node] {
		return edit
	}
	return route.Node
}

// requestedPaths returns the segments of each word that is a path, or the address of one on a local server.
func requestedPaths(words []string) [][]string {
	var paths [][]string
	for _, word := range words {
		word, _, _ = strings.Cut(word, "?")
		if _, address, hasScheme := strings.Cut(word, "://"); hasScheme {
			if server, rest, found := strings.Cut(address, "/"); found && isLocal(server) {
				paths = append(paths, segments(rest))
			}
		} else if server, rest, found := strings.Cut(word, "/"); found && (server == "" || isVariable(server)) {
			paths = append(paths, segments(rest))
		}
	}
	return paths
}

// isLocal is true of localhost, of names such as testserver, and of one that is computed.
func isLocal(server string) bool {
	return !strings.Contains(server, ".") || strs.HasPrefix(server, "127.", "0.0.0.0", "{")
}

// segments splits a path. Django's and Tornado's may be anchored regular expressions.
func segments(url string) []string {
	return strings.FieldsFunc(url, func(char rune) bool { return strings.ContainsRune("/^$", char) })
}

// isVariable reports whether a segment is a route's parameter, or a computed part of a URL.
func isVariable(segment string) bool { return strings.ContainsAny(segment, unknownText+"{<:%([") }

// compareFromEnd reports whether the ends of a route and a URL agree, and in how many fixed segments.
func compareFromEnd(route, url []string) (shared int, fits bool) {
	if last := len(route) - 1; last >= 0 && len(url) > len(route) && strs.Contains(route[last], "*", "...", "<path:", ":path}", ".+") {
		url = url[:len(route)] // the route takes all that follows
	}
	for back := 1; back <= min(len(route), len(url)); back++ {
		own, asked := route[len(route)-back], url[len(url)-back]
		if isVariable(own) || isVariable(asked) {
			continue
		} else if own != asked {
			return 0, false
		}
		shared++
	}
	return shared, true
}

// routeNamesIn returns the names of the routes whose URL code looks up, without their namespaces.
func (s *side) routeNamesIn(code []ir.Node) []string {
	var names []string
	for _, root := range code {
		for call := range root.Find(ir.Call) {
			if strs.OneOf(call.SimpleName(), "reverse", "reverse_lazy", "url_for", "url_path_for") && call.Child(ir.Arg).OK() {
				name := s.textOf(call.Child(ir.Arg))
				names = append(names, name[strings.LastIndexAny(name, ":.")+1:])
			}
		}
	}
	return names
}

func nameOf(route routes.Route) string {
	return cmp.Or(route.Node.Argument(-1, "name").Text(), route.Node.Argument(-1, "endpoint").Text(), route.Handler.Text())
}
