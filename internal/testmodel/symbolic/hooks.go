package symbolic

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

func (r *run) runHooks(when phase) {
	r.outsideBody(func() {
		if r.phase = when; r.language == ir.JavaScript && when == inSetup && r.usesSpyOn(r.test.Node.File().Root()) {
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
	key := r.hookScope(when)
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

func (r *run) hookScope(when phase) hookScope {
	return hookScope{r.test.Node.Parent(), r.self.Def, when}
}

var (
	setupPrefixes    = []string{"setup", "asyncsetup", "before"}
	teardownPrefixes = []string{"teardown", "asyncteardown", "after"}
)

func (r *run) findHooks(when phase) []ir.Node {
	prefixes := setupPrefixes
	if when == inTeardown {
		prefixes = teardownPrefixes
	}
	isHook := func(name string) bool { return strs.HasPrefix(strings.ToLower(name), prefixes...) }
	var hooks []ir.Node
	if r.language == ir.JavaScript {
		for block := r.test.Node.Parent(); block.OK(); block = block.Parent() {
			hooks = append(lists.Map(lists.Filter(r.calledHooks(block), func(call ir.Node) bool { return isHook(testmodel.LastName(call)) }), testmodel.Callback), hooks...)
		}
		return hooks
	}
	for class := r.self.Def; class.OK(); class = class.Enclosing(ir.Class) {
		var own []ir.Node
		for _, method := range r.methodsOf(class) {
			annotated := slices.ContainsFunc(slices.Collect(method.Each(ir.Decorator)), func(d ir.Node) bool { return isHook(testmodel.LastName(d)) })
			isNamesake := func(other ir.Node) bool { return other.Text() == method.Text() }
			if (annotated || isHook(method.Text()) && isHookName(method.Text())) && !slices.ContainsFunc(own, isNamesake) {
				own = append(own, method)
			}
		}
		slices.Reverse(own)
		hooks = append(own, hooks...)
	}
	return hooks
}

func isHookName(name string) bool {
	return strs.List("setUp asyncSetUp setUpClass setUpTestData setup setup_method setup_class SetupTest SetupSuite" +
		" tearDown asyncTearDown teardown_method TearDownTest").Has(name)
}

// calledHooks returns a block's calls that may register a hook.
func calledHooks(block ir.Node) []ir.Node {
	return callsIn(block, func(call ir.Node) bool {
		return strs.HasPrefix(strings.ToLower(testmodel.LastName(call)), slices.Concat(setupPrefixes, teardownPrefixes)...) && testmodel.Callback(call).OK()
	})
}

// callsIn returns the calls that pass a test among a node's statements, if it has any.
func callsIn(block ir.Node, wanted func(ir.Node) bool) []ir.Node {
	if block.Kind() != ir.Block && block.Kind() != ir.Module {
		return nil
	}
	return lists.Filter(slices.Collect(block.Children()), func(call ir.Node) bool { return call.Kind() == ir.Call && wanted(call) })
}
