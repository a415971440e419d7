package impact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/routes"
	"github.com/lingflow/lingflow/internal/strs"
)

// pathByURL says which route a test's code requests to reach an edit, or returns "".
func (s *side) pathByURL(code []ir.Node) string {
	urls, names := requestedPaths(s.wordsIn(code)), s.routeNamesIn(code)
	if len(urls)+len(names) == 0 {
		return "" // and the project's routes need not be found
	}
	for _, route := range s.routes() {
		pattern := segments(route.Path)
		if !slices.ContainsFunc(urls, func(url []string) bool { return mayMatch(pattern, url) }) && !isNamed(route, names) {
			continue
		}
		if edit := s.editBehind(route); edit.OK() {
			return fmt.Sprintf("requests %s, which uses %s", route.Path, describe(edit))
		}
	}
	return ""
}

func (s *side) findRoutes() []routes.Route {
	var all []routes.Route
	files, _ := s.project.List() // the change was found from this list
	for _, file := range files {
		if isProduct(file) && !layout.IsVendored(file) {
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
			if server, path, found := strings.Cut(address, "/"); found && isLocal(server) {
				paths = append(paths, segments(path))
			}
		} else if server, path, found := strings.Cut(word, "/"); found && (server == "" || isVariable(server)) {
			paths = append(paths, segments(path))
		}
	}
	return paths
}

// isLocal is true of localhost, of names such as testserver, and of one that is computed.
func isLocal(server string) bool {
	return !strings.Contains(server, ".") || strs.HasPrefix(server, "127.", "0.0.0.0", "{")
}

// segments splits a path. Django's and Tornado's may be anchored regular expressions.
func segments(path string) []string {
	return strings.FieldsFunc(path, func(char rune) bool { return strings.ContainsRune("/^$", char) })
}

// isVariable reports whether a segment is a route's parameter, or a computed part of a URL.
func isVariable(segment string) bool { return strings.ContainsAny(segment, unknownText+"{<:%([") }

// mayMatch compares a route with a URL from their ends, since either may lack a
// prefix that is added elsewhere. They must then have a fixed segment in common.
func mayMatch(route, url []string) bool {
	if last := len(route) - 1; last >= 0 && len(url) > len(route) && strs.Contains(route[last], "*", "...", "<path:", ":path}", ".+") {
		url = url[:len(route)] // the route takes all that follows
	}
	inCommon := len(route) == len(url)
	for back := 1; back <= min(len(route), len(url)); back++ {
		own, asked := route[len(route)-back], url[len(url)-back]
		if own == asked {
			inCommon = true
		} else if !isVariable(own) && !isVariable(asked) {
			return false
		}
	}
	return inCommon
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

func isNamed(route routes.Route, names []string) bool {
	name := cmp.Or(route.Node.Argument(-1, "name").Text(), route.Node.Argument(-1, "endpoint").Text(), route.Handler.Text())
	return name != "" && slices.Contains(names, name)
}
