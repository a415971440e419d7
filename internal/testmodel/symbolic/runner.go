package symbolic

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// runTest does what a runner would: for each row, the setup, the body and the teardown.
func (r *run) runTest() {
	if !r.test.Func.OK() {
		r.Unknown = true
		return
	}
	r.self = &Term{Form: object, Def: r.index.Owner(r.test.Func)}
	if r.language == ir.JavaScript {
		r.self = &Term{Form: Record, open: true, escaped: true, owner: ofLibrary, origin: fromProduct}
	}
	r.globals.this, r.site = r.self, r.test.Node
	tables := r.tables()
	r.eachRow(tables, &row{named: map[string]*Term{}}, func(given *row) {
		clear(r.fixtureValues)
		if r.stopsEarly && len(tables) == 0 && r.steps == 0 {
			r.setUp()
		} else {
			r.runHooks(inSetup)
		}
		var args []*Term
		r.outsideBody(func() { args = r.testArguments(given) })
		r.declaredExpectations()
		r.escape(r.invoke(&Term{Form: Closure, Def: r.test.Func, frame: r.globals, this: r.self}, args))
		for len(r.cleanups) > 0 {
			last := r.cleanups[len(r.cleanups)-1]
			r.cleanups, r.exit = r.cleanups[:len(r.cleanups)-1], stay
			last()
		}
		r.exit, r.expecting = stay, 0
	})
	if !r.canFail() {
		r.runHooks(inTeardown)
	}
}

// declaredExpectations follows what a test expects through its decorators and comments.
func (r *run) declaredExpectations() {
	fn := r.test.Func
	switch {
	case r.language == ir.Go && strings.HasPrefix(fn.Text(), "Example"):
		printed := &Term{Text: "output of " + fn.Text(), origin: fromProduct}
		r.cleanups = append(r.cleanups, func() { r.require(fn, r.operation("==", printed, literal(ir.String, testmodel.ExampleOutput(fn)))) })
	case r.language == ir.Go && isHelperProcess(fn), r.language == ir.Python && strings.Contains(fn.Child(ir.Doc).Text(), ">>> "):
		r.markUnknown() // another test, or doctest, judges it
	case isTypeScript(r.test.Path) && (checksTypes(fn) || strings.Contains(r.test.Name, "assignab")):
		r.checkTypes(fn)
	}
	for d := range fn.Each(ir.Decorator) {
		if expected := d.Argument(-1, "expected"); expected.OK() || d.Argument(-1, "expectedExceptions").OK() {
			r.expectAtEnd(d, []*Term{r.eval(expected)})
		} else if decoratorMayCheck(d) {
			r.markUnknown()
		}
	}
}

// isHelperProcess reports whether a Go test is the main function of a process that another test starts.
func isHelperProcess(fn ir.Node) bool {
	return strs.Contains(fn.Text(), "Helper", "Process") && strings.Contains(fn.Child(ir.Body).First().Child(ir.Test).Source(), "os.Getenv")
}

func isTypeScript(file string) bool { return strs.HasSuffix(file, ".ts", ".tsx", ".mts", ".cts") }

// decoratorMayCheck reports whether a test's decorator may add a way for it to fail.
func decoratorMayCheck(d ir.Node) bool {
	name := testmodel.LastName(d)
	switch {
	case d.File().Language == ir.Java:
		return strings.HasPrefix(name, "Expect")
	case name == "filterwarnings" && strings.HasPrefix(d.Child(ir.Arg).Text(), "error"):
		return true
	case strs.Contains(testmodel.Dotted(d), "mark.", "patch"), strings.HasPrefix(name, "skip"), len(testmodel.MarksOf(d)) > 0:
		return false
	}
	return !strs.OneOf(name, "given", "settings", "example", "override_settings", "freeze_time", "expand", "staticmethod", "classmethod")
}

// testArguments returns what the runner passes to the test.
func (r *run) testArguments(given *row) []*Term {
	args := slices.Clone(given.plain)
	params := slices.Collect(r.test.Func.Each(ir.Parameter))
	switch r.language {
	case ir.JavaScript:
		return append(args, r.external(doneHandle))
	case ir.Go:
		if r.test.Framework == testmodel.GoTest && strings.HasPrefix(r.test.Name, "Test") {
			return []*Term{r.external("testing.T")} // however its type is spelled
		}
	case ir.Python:
		if r.test.Func.TakesSelf() {
			params = params[1:]
		}
		args = append(args, r.patches()...)
	}
	for _, param := range params[min(len(args), len(params)):] {
		switch value := given.named[param.Text()]; {
		case value != nil:
			args = append(args, value)
		case r.language == ir.Python:
			args = append(args, r.fixture(param.Text(), ir.Node{}))
		default:
			args = append(args, r.injected(param, param.Text()))
		}
	}
	return args
}

// patches applies the test's patch decorators, and returns the doubles that they pass to it.
func (r *run) patches() (doubles []*Term) {
	decorators := slices.Concat(slices.Collect(r.self.Def.Each(ir.Decorator)), slices.Collect(r.test.Func.Each(ir.Decorator)))
	for _, d := range slices.Backward(decorators) {
		own := map[string]int{"patch": 1, "object": 2}[testmodel.LastName(d)]
		if own == 0 {
			continue
		}
		if double := r.eval(d); !d.Argument(own, "new").OK() {
			doubles = append(doubles, double)
		}
	}
	return doubles
}
