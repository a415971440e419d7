package flow

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// wrapperDepth is how many structs deep a project's own context may keep the request.
const wrapperDepth = 2

// wrapperOf returns the project's Go struct that a written type names, if it holds a framework's request.
func (m *machine) wrapperOf(written ir.Node, depth int) ir.Node {
	if m.language != ir.Go || depth == 0 || !strs.HasSuffix(strings.ToLower(written.Text()), "context", "ctx", "request", "req", "base", "call") {
		return ir.Node{}
	}
	class := first(m.index.Resolve(written).Nodes(resolve.Instance))
	for _, held := range fieldTypes(class) {
		if m.isRequest(m.typed(unknown, held)) || m.wrapperOf(held, depth-1).OK() {
			return class
		}
	}
	return ir.Node{}
}

// fieldTypes returns the written types of a struct's fields, the embedded ones included.
func fieldTypes(class ir.Node) []ir.Node {
	types := slices.Collect(class.Each(ir.Base))
	for field := range class.Child(ir.Body).Each(ir.Item) {
		if field.Kind() == ir.Assign {
			types = append(types, field.Child(ir.Type))
		}
	}
	return types
}

// wrapper returns a project's own context, with input in the fields that are named after a request's parts.
func (m *machine) wrapper(class, param ir.Node, depth int) *value {
	m.metRequest = true
	o := &object{ref: resolve.Ref{Kind: resolve.Instance, Node: class}, open: true}
	for field := range class.Child(ir.Body).Each(ir.Item) {
		name, written := field.Child(ir.Target).Text(), field.Child(ir.Type)
		if inner := m.wrapperOf(written, depth-1); inner.OK() {
			m.store(o, name, m.wrapper(inner, param, depth-1), true)
		} else if strs.OneOf(strings.ToLower(name), "url", "body", "query", "form", "params", "vars", "header", "headers") {
			m.store(o, name, m.typed(labelled(partOf(m.parameterLabels(&model.Source{}, param), name)), written), true)
		}
	}
	return objectValue(o)
}

// withoutContext returns a call without the wrapper that it passes as a plain context.Context, which shows none of its fields.
func withoutContext(function ir.Node, c *call) *call {
	if len(c.args) == 0 || len(c.args[0].objects) == 0 || function.Child(ir.Parameter).Child(ir.Type).Text() != "context.Context" {
		return c
	}
	plain := *c
	plain.args = append([]*value{unknown}, c.args[1:]...)
	return &plain
}
