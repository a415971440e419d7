package symbolic

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

func (r *run) canFail() bool {
	return r.Unknown || slices.ContainsFunc(r.Skips, testmodel.Mark.Silences) ||
		slices.ContainsFunc(r.Checks, func(check Check) bool { return check.Flaw == Sound })
}

// diagnose chooses the flaw of a test in which no check can fail.
func (r *run) diagnose() {
	reached, usedProduct, didAnything := len(r.Checks), r.usedProduct, r.didAnything
	if r.testsFunctionType() || r.isForCompiler() {
		return
	}
	r.followDeadCode()
	if r.countsAssertions && reached == 0 {
		return // the count is not met, so the test is red
	}
	r.Flaw, r.Cause = r.tellingFlaw(reached)
	switch {
	case r.Flaw.isAboutOperands() && r.testsLanguage():
		r.Flaw = Sound
	case r.Flaw == NoSubject && r.productCalls > 0:
		r.Flaw = ConstantAssertion
	case r.Flaw != Sound:
	case r.awaitsCallback && r.logCalls == 0, r.teardownChecks && usedProduct && didAnything: // it fails by a time-out, or in its teardown
	case didAnything:
		r.Flaw = NoAssertion
	default:
		r.Flaw = EmptyBody
	}
}

// tellingFlaw returns the flaw that best explains the test, and its place. The first checks were reached; the rest are in dead code.
func (r *run) tellingFlaw(reached int) (flaw Flaw, cause ir.Node) {
	for i, check := range r.Checks {
		// An error check on the test's own files and sockets is a part of its setup.
		isSetup := check.Flaw == NoSubject && r.productCalls > 0 && check.Holds.origin&fromAmbient != 0
		// A branch that one row of a table leaves out may be taken by another.
		takesIt := func(other Check) bool { return other.Node.Contains(check.Node) && other.Flaw != check.Flaw }
		if check.Flaw > flaw && !isSetup && (i < reached || !slices.ContainsFunc(r.Checks[:reached], takesIt)) {
			flaw, cause = check.Flaw, check.Node
		}
	}
	return flaw, cause
}

// deadCode is code that does not run, and is followed only to explain a paper test.
type deadCode struct {
	first ir.Node
	frame *frame
	flaw  Flaw
}

func (r *run) noteDeadCode(first ir.Node, flaw Flaw) {
	if first.OK() && r.phase == inBody && r.deadBecause == Sound && len(r.deadCode) < maxRows {
		r.deadCode = append(r.deadCode, deadCode{first, r.frame, flaw})
	}
}

func (r *run) followDeadCode() {
	r.steps = maxSteps / 2
	for _, code := range r.deadCode {
		r.frame, r.deadBecause, r.exit, r.guards = code.frame, code.flaw, stay, nil
		r.statements(code.first)
	}
	for _, closure := range slices.Clone(r.closures) {
		if !closure.invoked {
			r.deadBecause, r.exit, r.guards = UncalledAssertion, stay, nil
			r.callBack(closure, unknown(""))
		}
	}
}

// testsFunctionType reports whether a Java test's class is named for a functional interface, whose lambdas are then its subject.
func (r *run) testsFunctionType() bool {
	name, ok := strings.CutSuffix(strings.Replace(r.test.Path, "src/test/", "src/main/", 1), "Test.java")
	if !ok || len(r.Checks) == 0 {
		return false
	}
	subject := r.index.Consult(name + ".java")
	return subject != nil && strings.Contains(subject.Text().Source, "\n@FunctionalInterface")
}

// isForCompiler reports whether a TypeScript test without checks is there to be type-checked.
func (r *run) isForCompiler() bool {
	if len(r.Checks) > 0 || !r.didAnything || !isTypeScript(r.test.Path) {
		return false
	}
	declaresType := slices.ContainsFunc(slices.Collect(r.test.Func.Child(ir.Body).Children()), func(statement ir.Node) bool {
		return statement.Kind() == ir.Class && strs.HasPrefix(statement.Source(), "interface ", "type ")
	})
	return declaresType || strings.Contains(r.test.Func.Source(), "<typeof ") || r.test.Says(" typed ", " typing", " infer", " compile") ||
		strs.Contains("."+path.Base(r.test.Path), ".types.", ".test-d.", ".tst.")
}

// checksTypes reports whether a TypeScript test has an assertion for the compiler.
func checksTypes(fn ir.Node) bool {
	source := fn.Source()
	return strs.Contains(source, "@ts-expect-error", "Expect<", "Equal<", "Assert<", "$ExpectType", "expectTypeOf") ||
		slices.ContainsFunc(slices.Collect(fn.Child(ir.Body).Children()), func(statement ir.Node) bool { // declared only to be compiled
			return statement.Kind() == ir.Class && strings.HasPrefix(statement.Text(), "_") ||
				statement.Child(ir.Type).OK() && strings.HasPrefix(statement.Child(ir.Target).Text(), "_")
		})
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
	return strs.OneOf(own, other, "test_"+other, other+"_test", other+"Test") && len(testmodel.Tests(helper.File())) == 0
}
