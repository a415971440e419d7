package testmodel

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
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
	r.eachRow(r.tables(), &row{named: map[string]*Term{}}, func(given *row) {
		clear(r.provided)
		r.runHooks(inSetup)
		var args []*Term
		r.aside(func() { args = r.testArguments(given) })
		r.declarations()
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

// declarations follows what a test expects through its decorators and comments.
func (r *run) declarations() {
	fn := r.test.Func
	if output := exampleOutput(fn); r.language == ir.Go && output != "" && strings.HasPrefix(fn.Text(), "Example") {
		r.cleanups = append(r.cleanups, func() {
			r.require(fn, r.operation("==", &Term{Text: "output of " + fn.Text(), origin: fromProduct}, literal(ir.String, output)))
		})
	}
	if first := fn.Child(ir.Body).First(); r.language == ir.Go && strings.Contains(first.Child(ir.Test).Source(), "os.Getenv") &&
		containsAny(fn.Text(), "Helper", "Process") {
		r.giveUp() // the main function of a process that another test starts and judges
	}
	if strings.Contains(fn.Child(ir.Doc).Text(), ">>> ") && r.language == ir.Python {
		r.giveUp() // doctest may run the examples
	}
	if hasSuffix(r.test.Path, ".ts", ".tsx", ".mts", ".cts") && (checksTypes(fn) || strings.Contains(r.test.Name, "assignab")) {
		r.checkTypes(fn)
	}
	for d := range fn.Each(ir.Decorator) {
		name := LastName(d)
		switch expected := d.Argument(-1, "expected"); {
		case expected.OK() || d.Argument(-1, "expectedExceptions").OK():
			r.expectAtEnd(d, []*Term{r.eval(expected)})
		case r.language == ir.Java:
			if strings.HasPrefix(name, "Expect") {
				r.giveUp()
			}
		case name == "filterwarnings" && strings.HasPrefix(d.Child(ir.Arg).Text(), "error"):
			r.giveUp()
		case !containsAny(Dotted(d), "mark.", "patch") && !hasPrefix(name, "skip") && len(expressionMarks(d)) == 0 &&
			!oneOf(name, "given", "settings", "example", "override_settings", "freeze_time", "expand", "staticmethod", "classmethod"):
			r.giveUp()
		}
	}
}

// checksTypes reports whether a TypeScript test has an assertion for the compiler.
func checksTypes(fn ir.Node) bool {
	source := fn.Source()
	return containsAny(source, "@ts-expect-error", "Expect<", "Equal<", "Assert<", "$ExpectType", "expectTypeOf") ||
		slices.ContainsFunc(slices.Collect(fn.Child(ir.Body).Children()), func(statement ir.Node) bool { // declared only to be compiled
			return statement.Kind() == ir.Class && strings.HasPrefix(statement.Text(), "_") ||
				statement.Child(ir.Type).OK() && strings.HasPrefix(statement.Child(ir.Target).Text(), "_")
		})
}

func (r *run) runHooks(when phase) {
	r.aside(func() {
		if r.phase = when; r.language == ir.JavaScript && when == inSetup && r.spies(r.test.Node.File().Root()) {
			r.runStandingSpies()
		}
		for _, hook := range r.hooks(when) {
			r.invoke(&Term{Form: Closure, Def: hook, frame: r.globals, this: r.self}, r.hookArguments(hook))
			r.exit = stay
		}
		if r.language == ir.Python && when == inTeardown {
			r.runAutomaticFixtures()
		}
	})
}

func (r *run) hookArguments(hook ir.Node) []*Term {
	var args []*Term
	for param := range hook.Each(ir.Parameter) {
		args = append(args, r.ofType(param.Child(ir.Type), param.Text()))
	}
	return args
}

// hooks returns the functions that a runner calls before or after the test, outermost first.
func (r *run) hooks(when phase) []ir.Node {
	key := hookScope{r.test.Node.Parent(), r.self.Def, when}
	hooks, known := r.knownHooks[key]
	if !known {
		hooks = r.findHooks(when)
		r.knownHooks[key] = hooks
	}
	return hooks
}

// hookScope is what the tests that share their hooks have in common.
type hookScope struct {
	block, class ir.Node
	when         phase
}

func (r *run) findHooks(when phase) []ir.Node {
	prefixes := []string{"setup", "asyncsetup", "before"}
	if when == inTeardown {
		prefixes = []string{"teardown", "asyncteardown", "after"}
	}
	isHook := func(name string) bool { return hasPrefix(strings.ToLower(name), prefixes...) }
	var hooks []ir.Node
	if r.language == ir.JavaScript {
		for block := r.test.Node.Parent(); block.OK(); block = block.Parent() {
			hooks = append(calledHooks(block, isHook), hooks...)
		}
		return hooks
	}
	for class := r.self.Def; class.OK(); class = class.Enclosing(ir.Class) {
		var own []ir.Node
		for _, method := range r.methodsOf(class) {
			annotated := slices.ContainsFunc(slices.Collect(method.Each(ir.Decorator)), func(d ir.Node) bool { return isHook(LastName(d)) })
			overridden := slices.ContainsFunc(own, func(other ir.Node) bool { return other.Text() == method.Text() })
			if (annotated || isHookName(method.Text()) && isHook(method.Text())) && !overridden {
				own = append(own, method)
			}
		}
		slices.Reverse(own)
		hooks = append(own, hooks...)
	}
	return hooks
}

func isHookName(name string) bool {
	return isListed(" setUp asyncSetUp setUpClass setUpTestData setup setup_method setup_class SetupTest SetupSuite"+
		" tearDown asyncTearDown teardown_method TearDownTest ", name)
}

func calledHooks(block ir.Node, isHook func(string) bool) (hooks []ir.Node) {
	if block.Kind() != ir.Block && block.Kind() != ir.Module {
		return nil
	}
	for call := range block.Children() {
		if call.Kind() == ir.Call && isHook(LastName(call)) && lastFunc(call).OK() {
			hooks = append(hooks, lastFunc(call))
		}
	}
	return hooks
}

// testArguments returns what the runner passes to the test.
func (r *run) testArguments(given *row) []*Term {
	args := slices.Clone(given.plain)
	params := slices.Collect(r.test.Func.Each(ir.Parameter))
	switch r.language {
	case ir.JavaScript:
		return append(args, r.external(doneHandle))
	case ir.Go:
		if r.test.Framework == GoTest && strings.HasPrefix(r.test.Name, "Test") {
			return []*Term{r.external("testing.T")} // however its type is spelled
		}
	case ir.Python:
		if takesSelf(r.test.Func) {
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
		own := map[string]int{"patch": 1, "object": 2}[LastName(d)]
		if own == 0 {
			continue
		}
		if double := r.eval(d); !d.Argument(own, "new").OK() {
			doubles = append(doubles, double)
		}
	}
	return doubles
}

// fixture returns the value of a pytest fixture. asker is the fixture that wants it, if one does.
func (r *run) fixture(name string, asker ir.Node) *Term {
	for _, fn := range r.visibleFixtures() {
		if fn != asker && fixtureName(fn) == name {
			return r.provide(fn)
		}
	}
	if imported := r.index.Member(resolve.Ref{Kind: resolve.Module, Node: r.test.Node.File().Root()}, name).Nodes(resolve.Function); len(imported) > 0 && imported[0] != asker {
		return r.provide(imported[0])
	}
	switch name {
	case "mocker":
		return r.external("unittest.mock")
	case "tmp_path", "tmpdir", "tmp_path_factory", "capsys", "capfd", "capsysbinary", "caplog", "monkeypatch", "recwarn":
		r.wrote = r.wrote || strings.HasPrefix(name, "tmp")
		return r.external("pytest.fixture." + name)
	}
	return unknown(name)
}

func fixtureName(fn ir.Node) string {
	if name := decorator(fn, "fixture").Argument(-1, "name"); name.OK() {
		return name.Text()
	}
	return fn.Text()
}

func (r *run) provide(fixture ir.Node) *Term {
	if value := r.provided[fixture]; value != nil {
		return value
	}
	r.provided[fixture] = unknown(fixture.Text())
	var args []*Term
	for param := range fixture.Each(ir.Parameter) {
		if param.Text() != "self" {
			args = append(args, r.fixture(param.Text(), fixture))
		}
	}
	var value *Term
	before := r.phase
	result := r.enter(&Term{Form: Closure, Def: fixture, frame: r.globals, this: r.self}, args, func(yielded *Term) {
		value, r.phase = yielded, inTeardown
		r.given++
	})
	if r.phase, r.exit = before, stay; value == nil {
		value = result
	} else {
		r.given--
	}
	r.provided[fixture] = value
	return value
}

func (r *run) runAutomaticFixtures() {
	wanted := decorator(r.test.Func, "usefixtures").Source()
	for _, fn := range r.visibleFixtures() {
		if isLiterally(decorator(fn, "fixture").Argument(-1, "autouse"), true) || strings.Contains(wanted, fixtureName(fn)) {
			r.phase = inSetup
			r.provide(fn)
		}
	}
}

// visibleFixtures returns the fixtures that the test can ask for, nearest first.
func (r *run) visibleFixtures() []ir.Node {
	scope := r.self.Def
	if !scope.OK() {
		scope = r.test.Node.File().Root()
	}
	if found, known := r.fixtures[scope]; known {
		return found
	}
	var candidates []ir.Node
	for class := r.self.Def; class.OK(); class = class.Enclosing(ir.Class) {
		candidates = append(candidates, r.methodsOf(class)...)
	}
	candidates = slices.AppendSeq(candidates, r.test.Node.File().Root().Children())
	for folder := r.test.Path; folder != "."; {
		folder = path.Dir(folder)
		if conftest := r.index.Consult(r.test.Node, path.Join(folder, "conftest.py")); conftest != nil {
			candidates = slices.AppendSeq(candidates, conftest.IR().Root().Children())
		}
	}
	r.fixtures[scope] = slices.DeleteFunc(candidates, func(fn ir.Node) bool { return fn.Kind() != ir.Func || !decorator(fn, "fixture").OK() })
	return r.fixtures[scope]
}
