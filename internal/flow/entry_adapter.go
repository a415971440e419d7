package flow

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// runAdapted runs the Go handlers that a helper of the project's makes from a function which takes a decoded request.
// Each is an entry point of its own, since they share the helper's code and so would share its summary.
func (m *machine) runAdapted(root ir.Node) {
	if m.language != ir.Go {
		return
	}
	for node := range root.Find(ir.Call) {
		if !servesRoute(node) || !m.adapts(node) {
			continue
		}
		m.start(func() {
			m.frame.function = root
			for _, handler := range runnable(m.eval(node)) {
				m.runEntry(handler, nil, nil)
			}
		})
	}
}

// servesRoute reports whether a call is returned as a handler, or names a route, or is an argument of one that does.
func servesRoute(call ir.Node) bool {
	if call.Parent().Kind() == ir.Return {
		return strings.Contains(call.Enclosing(ir.Func).Child(ir.Result).Child(ir.Type).Text(), "Handle")
	}
	for arg := range call.Each(ir.Arg) {
		if arg.Kind() == ir.String && (strs.HasPrefix(arg.Text(), "/", "GET /", "POST /", "PUT /", "PATCH /", "DELETE /") || arg.Text() == "") {
			return call.Count(ir.Arg) > 1
		}
	}
	return call.Role() == ir.Arg && call.Parent().Kind() == ir.Call && servesRoute(call.Parent())
}

// adapts reports whether a call gives a function with a text or a struct among its parameters to one that reads a request.
func (m *machine) adapts(call ir.Node) bool {
	if !slices.ContainsFunc(m.index.Targets(call).Nodes(resolve.Function), func(helper ir.Node) bool { return m.survey(helper).source }) {
		return false
	}
	for arg := range call.Each(ir.Arg) {
		for _, function := range m.index.Resolve(arg).Nodes(resolve.Function) {
			if slices.ContainsFunc(ownParameters(function), m.takesDecoded) {
				return true
			}
		}
	}
	return false
}

func (m *machine) takesDecoded(param ir.Node) bool {
	written := param.Child(ir.Type)
	return strs.OneOf(written.Text(), "string", "[]", "map") || (m.index.Resolve(written).Nodes(resolve.Instance) != nil && !m.wrapperOf(written, wrapperDepth).OK())
}
