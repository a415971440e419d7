package flow

import (
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// A Go helper's nil error shows only what holds on every path that may return nil. These rule out the paths that cannot.

// assumeFailed notes that a Go error is not nil after err != nil.
func (m *machine) assumeFailed(test ir.Node) {
	tested := test.Child(ir.Left)
	if test.Text() != "!=" || test.Child(ir.Right).Kind() != ir.Null || tested.Kind() != ir.Name || !endsIn(tested.Text(), "err", "error") {
		return
	}
	if variable := m.index.Variable(tested); variable != nil && variable.Local() {
		failed := m.read(variable).widened().clone()
		failed.truth = yes
		m.set(m.cellOf(variable), failed)
	}
}

// evalResult evaluates what a function returns. A value of a concrete type is never a nil error.
func (m *machine) evalResult(node ir.Node) *value {
	v := m.eval(node)
	if m.language != ir.Go || node.Next().OK() || m.frame.function.Last(ir.Result).Child(ir.Type).Text() != "error" || !m.isConcrete(node) {
		return v
	}
	v = v.clone()
	v.truth = yes
	return v
}

// isConcrete reports whether an expression is a literal, or a variable that takes its type from one or from make.
func (m *machine) isConcrete(node ir.Node) bool {
	if variable := m.index.Variable(node); variable != nil && node.Kind() == ir.Name && !declaredType(variable.Defs[0]).OK() {
		node = resolve.Assigned(variable.Defs[0])
	}
	return node.Kind() == ir.Map || node.Child(ir.Type).OK() && node.Kind() == ir.List || node.Kind() == ir.Unary && node.Text() == "&" ||
		node.Child(ir.Callee).Text() == "make"
}
