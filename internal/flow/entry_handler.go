package flow

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// handlerOf returns the kind of handler that a function is by its own looks, or nil.
func (m *machine) handlerOf(function ir.Node) *model.Handler {
	c := &call{node: function}
	for decorator := range function.Each(ir.Decorator) {
		callee := decorator.Uncalled()
		if _, last := model.Split(callee.Text()); m.models.Decorators.Has(last) {
			for handler := range m.models.Decorators.Find(m.staticOwners(callee, last), last) {
				if m.applies(handler.When, handler.Unless, c) {
					return routedBy(handler, slices.Collect(function.Each(ir.Decorator))...)
				}
			}
		}
	}
	var guess *model.Handler
	for _, handler := range m.models.Conventions {
		if m.followsConvention(function, handler) && m.applies(handler.When, handler.Unless, c) {
			if !handler.Guessed() {
				return handler
			}
			guess = handler
		}
	}
	if isServerAction(function) {
		return &model.Handler{Parameters: []string{model.Input}}
	}
	return guess
}

// isServerAction reports whether React lets a browser call a function: it opens with "use server", or a module that does exports it.
func isServerAction(function ir.Node) bool {
	opens := func(block ir.Node) bool {
		return block.First().Kind() == ir.String && block.First().Text() == "use server"
	}
	exported := function.Has(ir.Exported) || function.Parent().Has(ir.Exported)
	return function.File().Language == ir.JavaScript && (opens(function.Child(ir.Body)) || exported && opens(function.File().Root()))
}

// routedBy returns a handler with the routes that some calls give as their first argument.
func routedBy(handler *model.Handler, calls ...ir.Node) *model.Handler {
	own := *handler
	for _, call := range calls {
		own.Routes += call.Child(ir.Arg).Text() + " "
	}
	return &own
}

// inRoute reports whether a route captures text, not a number, under a name: as <name>, <path:name>,
// <name:path> or (?P<name>...).
func inRoute(routes, name string) bool {
	if strings.Contains(routes, "<"+name+":path>") {
		return true
	}
	for _, opener := range []string{"<", "<path:", "<string:", "<str:"} {
		if _, pattern, found := strings.Cut(routes, opener+name+">"); found {
			return !strs.HasPrefix(pattern, `\d`, "[0-9]")
		}
	}
	return false
}

// isSegment reports whether routes capture a parameter only as one segment of the path, which holds no slash.
func isSegment(routes string, param ir.Node) bool {
	name := param.Text()
	captures := func(openers ...string) bool {
		return slices.ContainsFunc(openers, func(opener string) bool { return strings.Contains(routes, opener+name+">") })
	}
	inBraces := param.File().Language == ir.Python && strings.Contains(routes, "{"+name+"}") && !strings.Contains(routes, "{"+name+":")
	return inBraces || captures("<", "<string:", "<str:") && !captures("<path:", "?P<")
}

func matchesAny(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return model.Glob(pattern, text) })
}

func (m *machine) followsConvention(function ir.Node, handler *model.Handler) bool {
	if len(handler.Method) > 0 && !matchesAny(handler.Method, resolve.CalledAs(function)) && !m.isExportedAs(function, handler.Method) {
		return false
	}
	skipped := 0
	if function.TakesSelf() {
		skipped = 1
	}
	for i, names := range handler.Signature {
		if param := function.Nth(ir.Parameter, i+skipped); !param.OK() || !matchesAny(names, param.Text()) || m.hasOwnType(param) {
			return false
		}
	}
	if handler.Guessed() && !m.readsRequest(function, handler) {
		return false
	}
	if len(handler.Base) == 0 {
		return true
	}
	owner := m.index.Owner(function)
	return owner.OK() && slices.ContainsFunc(m.index.Supertypes(owner).Names(), func(name string) bool { return matchesAny(handler.Base, name) })
}

// isExportedAs reports whether a JavaScript module gives a function to its framework under one of some
// names, which is not the function's own: within wrappers or an object, or renamed in a list of exports.
func (m *machine) isExportedAs(function ir.Node, names []string) bool {
	if m.language != ir.JavaScript || function.Enclosing(ir.Func).OK() {
		return false
	}
	holder, own := function, resolve.CalledAs(function)
	for holder.Role() == ir.Arg || slices.Contains([]ir.Kind{ir.Pair, ir.Map, ir.Cast}, holder.Parent().Kind()) {
		holder = holder.Parent()
	}
	if holder != function {
		own = holder.Parent().Child(ir.Target).Text()
	}
	return own != "" && slices.ContainsFunc(names, func(name string) bool {
		return own == name && holder.Parent().Has(ir.Exported) || m.fileHolds(function.File(), " as "+name) && m.fileHolds(function.File(), own+" as "+name)
	})
}

// hasOwnType reports whether a Python parameter is declared as a class of the project that extends
// nothing, which no framework passes. In TypeScript such a type may describe the framework's object.
func (m *machine) hasOwnType(param ir.Node) bool {
	if m.language != ir.Python || !param.Child(ir.Type).OK() {
		return false
	}
	declared := m.index.Resolve(param.Child(ir.Type))
	return len(declared) == 1 && declared[0].Node.Kind() == ir.Class && !declared[0].Node.Child(ir.Base).OK()
}
