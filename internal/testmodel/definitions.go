package testmodel

import (
	"path"
	"slices"
	"strings"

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

// testsFunctionType reports whether a Java test's class is named for a functional interface, whose lambdas are then its subject.
func (r *run) testsFunctionType() bool {
	name, ok := strings.CutSuffix(strings.Replace(r.test.Path, "src/test/", "src/main/", 1), "Test.java")
	if !ok || len(r.Checks) == 0 {
		return false
	}
	subject := r.index.Consult(r.test.Node, name+".java")
	return subject != nil && strings.Contains(subject.Text().Source, "\n@FunctionalInterface")
}

// isOwnSubject reports whether a helper is in the file that the test's file is named for, as test_fakes.py is for fakes.py.
func (r *run) isOwnSubject(helper ir.Node) bool {
	if helper.File() == r.test.Node.File() {
		return false
	}
	stem := func(file string) string {
		name, _, _ := strings.Cut(path.Base(strings.TrimSuffix(file, "/__init__.py")), ".")
		return name
	}
	own, other := stem(r.test.Path), stem(helper.File().Path)
	return oneOf(own, other, "test_"+other, other+"_test", other+"Test") && len(Tests(helper.File())) == 0
}

// isForCompiler reports whether a TypeScript test without checks is there to be type-checked.
func (r *run) isForCompiler() bool {
	if len(r.Checks) > 0 || !r.acted || !hasSuffix(r.test.Path, ".ts", ".tsx", ".mts", ".cts") {
		return false
	}
	declaresType := slices.ContainsFunc(slices.Collect(r.test.Func.Child(ir.Body).Children()), func(statement ir.Node) bool {
		return statement.Kind() == ir.Class && hasPrefix(statement.Source(), "interface ", "type ")
	})
	return declaresType || strings.Contains(r.test.Func.Source(), "<typeof ") || r.test.Says(" typed ", " typing", " infer", " compile") ||
		containsAny("."+path.Base(r.test.Path), ".types.", ".test-d.", ".tst.")
}
