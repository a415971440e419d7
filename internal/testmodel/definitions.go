package testmodel

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// runClassBody follows what Python runs when it meets a class: the bases, the values
// of the fields, and the decorators of the methods. Any of them may be the subject.
func (r *run) runClassBody(class *Term) {
	expressions := slices.Collect(class.Def.Each(ir.Base))
	for member := range class.Def.Child(ir.Body).Children() {
		expressions = slices.AppendSeq(expressions, member.Each(ir.Decorator))
		if member.Kind() == ir.Assign {
			expressions = append(expressions, member.Child(ir.Value))
		}
	}
	for _, expr := range expressions {
		if value := r.eval(expr); value.OfProduct() || value.FromProduct() && expr.Role() == ir.Base {
			class.origin |= fromProduct
			r.noteAction()
		}
	}
}

// isOwnDecorator reports whether the project defines a decorator, whatever library's it is named like.
func (r *run) isOwnDecorator(d ir.Node) bool {
	if r.language != ir.Python {
		return false
	}
	if d.Kind() == ir.Call {
		d = d.Child(ir.Callee)
	}
	refs := r.resolved(d)
	return len(refs) > 0 && (refs[0].Kind == resolve.Function || refs[0].Kind == resolve.Class) && !IsTestSide(refs[0].Node.File().Path)
}

// noteAction notes that the test's body is not empty.
func (r *run) noteAction() { r.acted = r.acted || r.phase == inBody && r.dead == Sound }
