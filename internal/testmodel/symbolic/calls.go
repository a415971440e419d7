package symbolic

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

func (r *run) call(node ir.Node) *Term {
	callee := node.Child(ir.Callee)
	switch name := callee.Text(); {
	case callee.Kind() == ir.Member && r.language == ir.JavaScript && strs.OneOf(name, "then", "catch", "finally"):
		return r.promise(node)
	case callee.Kind() == ir.Name && r.language == ir.Python && name == "super":
		return r.superOf(node)
	case r.language == ir.JavaScript && strs.OneOf(name, "require", "import") && callee.Kind() != ir.Member:
		if refs := r.resolved(node); refs.Known() && !strings.HasSuffix(refs[0].Name, "()") {
			return r.termFor(refs, "module")
		}
		return unknown("module")
	case node.Child(ir.Body).OK():
		return r.anonymous(node)
	}
	return r.apply(node, r.callee(node))
}

// callee evaluates what a call names. Java's overloads are left to resolve.
func (r *run) callee(call ir.Node) *Term {
	callee := call.Child(ir.Callee)
	if r.language != ir.Java || call.Has(ir.New) {
		return r.eval(callee)
	}
	holder := r.frame.this
	var found *Term
	if callee.Kind() == ir.Member {
		holder = r.eval(callee.Child(ir.Object))
		if found = r.member(callee, holder, callee.Text()); found.Form != Closure {
			return found
		}
	}
	targets := r.targets(call)
	if functions := targets.Nodes(resolve.Function); len(functions) > 0 {
		switch fn := functions[0]; {
		case found != nil && (!fn.Child(ir.Body).OK() || !testmodel.IsTestSide(fn.File().Path)):
			return found
		case !testmodel.IsTestSide(fn.File().Path):
			return r.productSymbol(fn, fn.Text())
		case holder == nil || holder.Form != object && holder.Form != class:
			return r.definition(fn, r.globals)
		default:
			return r.method(holder, fn)
		}
	}
	if found != nil {
		return found
	}
	return r.termFor(targets, callee.Text())
}

func (r *run) apply(node ir.Node, callee *Term) *Term {
	stubbing := r.stubbing
	r.stubbing = stubbing || takesStubCall(callee)
	args := r.arguments(node)
	r.stubbing = stubbing
	return r.dispatch(node, callee, args)
}

func (r *run) arguments(call ir.Node) []*Term {
	var args []*Term
	for arg := range call.Each(ir.Arg) {
		value := r.eval(arg)
		if value.Is("...") && value.Parts[0].isComplete() {
			args = append(args, value.Parts[0].Parts...)
		} else {
			args = append(args, value)
		}
	}
	return args
}

// dispatch follows a call, whose callee and arguments are known.
func (r *run) dispatch(node ir.Node, callee *Term, args []*Term) *Term {
	if !isNoOp(callee) {
		r.noteAction()
	}
	switch {
	case r.outOfSteps():
		return unknown("")
	case callee.Form == Closure:
		return r.callHelper(node, callee, args)
	case callee.isNull() && r.language != ir.JavaScript: // code that we did not see has set it
		return r.callOutside(node, unknown("unset"), args)
	case callee.Form == class:
		return r.construct(callee, args)
	case callee.Form == object && callee.this != nil:
		return undefined() // super(...)
	case callee.Form == object:
		return r.dispatch(node, r.member(ir.Node{}, callee, "__call__"), args)
	case callee.Form == expectation:
		return r.chainCall(node, callee, args)
	case callee.Form == Double:
		return r.callDouble(node, callee, args)
	case callee.stub != nil:
		return r.callDouble(node, callee.stub, args)
	}
	for _, known := range []func(ir.Node, *Term, []*Term) *Term{r.callOnClosure, r.callHandle, r.callMocking, r.callAssertion} {
		if result := known(node, callee, args); result != nil {
			return result
		}
	}
	if callee.owner == ofLibrary {
		return r.callLibrary(node, callee, args)
	}
	return r.callOutside(node, callee, args)
}

// callOnClosure follows fn.call(), fn.bind(), and the one method of a Java lambda.
func (r *run) callOnClosure(node ir.Node, callee *Term, args []*Term) *Term {
	if callee.Form != Access || callee.within.Form != Closure {
		return nil
	}
	if r.language == ir.Java && !strs.OneOf(callee.Text, "andThen", "compose", "negate", "and", "or") {
		r.calledDouble = r.calledDouble || (node.Role() != ir.Item && r.productCalls == 0)
		return r.callHelper(node, callee.within, args)
	}
	if callee.Text == "call" && len(args) > 0 {
		return r.callHelper(node, callee.within, args[1:])
	}
	r.escape(callee.within)
	r.markUnknown()
	return unknown(callee.Text)
}

func (r *run) callHelper(node ir.Node, helper *Term, args []*Term) *Term {
	checks, wasUnknown, calls, logged := len(r.Checks), r.Unknown, r.productCalls, r.logCalls
	result := r.startHelper(node, helper, args)
	if r.stopsEarly && r.isOwnSubject(helper.Def) {
		r.markUnknown()
	}
	name := testmodel.LastName(node)
	if strs.HasPrefix(name, "assertRaises", "assertWarns") {
		name = helper.Text // the node is the assertion that was given the helper to call
	}
	drives := r.productCalls > calls && r.logCalls == logged && result.isNull()
	dropped := node.Role() == ir.Item || node.Parent().Kind() == ir.Await && node.Parent().Role() == ir.Item
	if len(r.Checks) == checks && r.Unknown == wasUnknown && soundsLikeAssertion(name) && dropped && !drives {
		r.recordFlaw(node, HollowHelper)
	} else if soundsLikeAssertion(name) {
		for i := checks; i < len(r.Checks); i++ {
			if check := &r.Checks[i]; check.Holds == nil && (check.Flaw == SwallowedFailure || check.Flaw == DiscardedCheck) {
				check.Node, check.Flaw = node, HollowHelper
			}
		}
	}
	if this := helper.this; this != nil && this != r.self && this.Form == object && r.productCalls == calls && len(r.Checks) == checks && r.phase == inBody && r.callbacks == 0 {
		r.calledDouble = true
	}
	return result
}

func soundsLikeAssertion(name string) bool {
	words := strs.Words(name)
	return len(words) > 0 && strs.OneOf(words[0], "assert", "check", "verify", "expect", "ensure", "should", "must", "require", "validate", "confirm")
}

// callOutside follows a call of the product, or of code that is not known.
func (r *run) callOutside(node ir.Node, callee *Term, args []*Term) *Term {
	if callee.Def.Kind() == ir.Func && r.isHelper(callee.Def, args) {
		return r.callHelper(node, r.definition(callee.Def, r.globals), args)
	}
	t := r.derive(Invocation, "", append([]*Term{callee}, args...))
	t.origin, t.owner = t.origin|fromProduct, callee.owner
	t.constructs = node.Has(ir.New) || (callee.Def.Kind() == ir.Class && callee.Form == Symbol)
	t.nonNull = t.constructs
	if callee.path != "" {
		t.path = callee.path + "()"
	}
	if !r.stubbing {
		r.noteProductCall()
		r.lastCall = t
	}
	name := callee.name()
	if soundsLikeAssertion(name) && (callee.owner == ofUnknown || mayAssert(callee)) {
		r.record(Check{Node: node, Holds: t})
	} else if callee.owner == ofUnknown && !isLogging(name) && !(callee.Form == Access && isReader(name)) || waitsForCondition(name) && len(args) > 0 {
		r.markUnknown()
	}
	relation := r.predicate(callee, args)
	for _, arg := range args {
		if arg.Form == Entry && callee.owner == ofProduct {
			r.use(&Term{Form: Access, Text: arg.Text})
		}
		if relation == nil {
			r.escape(arg)
		}
	}
	if relation != nil {
		return relation
	}
	if holder := callee.within; callee.Form == Access && r.isForEffect(node) && holder.Form != Symbol {
		holder.history = t
	} else if callee.Form == Access && holder.copyOf != nil {
		holder.escaped = true
	}
	return t
}

// isForEffect reports whether a call's result is unused: it is a statement, or all of a lambda that is meant to throw.
func (r *run) isForEffect(call ir.Node) bool {
	return call.Role() == ir.Item || r.expecting > 0 && call.Parent().Kind() == ir.Return && call.Parent().Has(ir.Implicit)
}

// waitsForCondition reports whether a function is named as those are that poll a condition, and throw if it never holds.
func waitsForCondition(name string) bool {
	return strs.OneOf(name, "until", "waitUntil", "wait_until", "eventually")
}

// isHelper reports whether a function outside the test folders is written for tests all the same.
func (r *run) isHelper(fn ir.Node, args []*Term) bool {
	if r.language == ir.Go {
		isSubject := path.Dir(fn.File().Path) == path.Dir(r.test.Path) && fn.Has(ir.Exported) && !strings.HasPrefix(fn.Child(ir.Parameter).Child(ir.Type).Text(), "testing.")
		return slices.ContainsFunc(args, isTestHandle) && fn.Child(ir.Body).OK() && !fn.Child(ir.Receiver).OK() && !isSubject
	}
	return false
}

// mayAssert reports whether a product's function, named like an assertion, can be one.
func mayAssert(callee *Term) bool {
	if !strs.HasPrefix(strings.ToLower(callee.name()), "assert", "expect", "verify", "check", "should") {
		return false
	}
	if callee.Def.Kind() != ir.Func {
		return true
	}
	asserts := false
	callee.Def.Walk(func(node ir.Node) bool {
		asserts = asserts || node.Kind() == ir.Throw || node.Kind() == ir.Assert ||
			(node.Kind() == ir.Call && (soundsLikeAssertion(testmodel.LastName(node)) || strs.OneOf(testmodel.LastName(node), "panic", "fail")))
		return !asserts
	})
	return asserts
}
