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
		case found != nil && (!fn.Child(ir.Body).OK() || !r.isTestSide(fn.File().Path)):
			return found
		case !r.isTestSide(fn.File().Path):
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
	for _, known := range []func(ir.Node, *Term, []*Term) *Term{r.callOnClosure, r.callHandle, r.callMocking, r.callCypress, r.callAssertion} {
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
	checks, wasUnknown, productCalls, logCalls := len(r.Checks), r.Unknown, r.productCalls, r.logCalls
	result := r.startHelper(node, helper, args)
	if r.stopsEarly && r.isOwnSubject(helper.Def) {
		r.markUnknown()
	}
	name := testmodel.LastName(node)
	if strs.HasPrefix(name, "assertRaises", "assertWarns") {
		name = helper.Text // the node is the assertion that was given the helper to call
	}
	if r.soundsLikeAssertion(name) {
		drivesProduct := r.productCalls > productCalls && r.logCalls == logCalls && result.isNull()
		if len(r.Checks) == checks && r.Unknown == wasUnknown && isStatement(node) && !drivesProduct {
			r.recordFlaw(node, HollowHelper)
		}
		blameHelper(r.Checks[checks:], node)
	}
	isOfFake := helper.this != nil && helper.this != r.self && helper.this.Form == object
	if isOfFake && r.productCalls == productCalls && len(r.Checks) == checks && r.phase == inBody && r.callbacks == 0 {
		r.calledDouble = true
	}
	return result
}

func isStatement(call ir.Node) bool {
	return call.Role() == ir.Item || call.Parent().Kind() == ir.Await && call.Parent().Role() == ir.Item
}

// blameHelper puts the mismatches that a helper only logs or drops on the call of that helper.
func blameHelper(checks []Check, call ir.Node) {
	for i := range checks {
		if check := &checks[i]; check.Holds == nil && (check.Flaw == SwallowedFailure || check.Flaw == DiscardedCheck) {
			check.Node, check.Flaw = call, HollowHelper
		}
	}
}

func soundsLikeAssertion(name string) bool {
	words := strs.Words(name)
	return len(words) > 0 && strs.OneOf(words[0], "assert", "check", "verify", "expect", "ensure", "should", "must", "require", "validate", "confirm")
}

// callOutside follows a call of the product, or of code that is not known.
func (r *run) callOutside(node ir.Node, callee *Term, args []*Term) *Term {
	if callee.Def.Kind() == ir.Func && r.isGoHelper(callee.Def, args) {
		return r.callHelper(node, r.definition(callee.Def, r.globals), args)
	}
	t := r.invocation(node, callee, args)
	t.origin, t.owner = t.origin|fromProduct, callee.owner
	if callee.Def.Kind() == ir.Class && callee.Form == Symbol {
		t.constructs, t.nonNull = true, true
	}
	if !r.stubbing {
		r.noteProductCall()
		r.lastCall = t
	}
	r.noteHiddenCheck(node, callee, t)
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
	if holder := callee.within; callee.Form == Access && isForEffect(node) && holder.Form != Symbol {
		holder.history = t
	} else if callee.Form == Access && holder.copyOf != nil {
		holder.escaped = true
	}
	return t
}

// invocation returns the term for a call that is not followed.
func (r *run) invocation(node ir.Node, callee *Term, args []*Term) *Term {
	t := r.derive(Invocation, "", append([]*Term{callee}, args...))
	t.constructs, t.nonNull = node.Has(ir.New), node.Has(ir.New)
	if callee.path != "" {
		t.path = callee.path + "()"
	}
	return t
}

// noteHiddenCheck notes that a call which is not followed is an assertion, or may be one.
func (r *run) noteHiddenCheck(node ir.Node, callee, call *Term) {
	name, isUnknown := callee.name(), callee.owner == ofUnknown
	isHarmless := isLogging(name) || callee.Form == Access && isReader(name)
	switch {
	case r.soundsLikeAssertion(name) && (isUnknown || mayAssert(callee)):
		r.record(Check{Node: node, Holds: call})
	case isUnknown && !isHarmless, waitsForCondition(name) && len(call.Parts) > 1:
		r.markUnknown()
	}
}

// isGoHelper reports whether a function outside the test files is given the test's handle, and so is written for tests.
func (r *run) isGoHelper(fn ir.Node, args []*Term) bool {
	if r.language != ir.Go || !slices.ContainsFunc(args, isTestHandle) || !fn.Child(ir.Body).OK() || fn.Child(ir.Receiver).OK() {
		return false
	}
	isSubject := path.Dir(fn.File().Path) == path.Dir(r.test.Path) && fn.Has(ir.Exported) && !takesTestHandle(fn.Child(ir.Parameter))
	return !isSubject
}

func takesTestHandle(param ir.Node) bool {
	return strings.HasPrefix(param.Child(ir.Type).Text(), "testing.")
}

// isForEffect reports whether a call is a statement that may change its object. One that fail() follows is meant to throw instead.
func isForEffect(call ir.Node) bool {
	return call.Role() == ir.Item && testmodel.LastName(call.Next()) != "fail"
}

// waitsForCondition reports whether a function is named as those are that poll a condition, and throw if it never holds.
func waitsForCondition(name string) bool {
	return strs.OneOf(name, "until", "waitUntil", "wait_until", "eventually")
}

// mayAssert reports whether a product's function, named like an assertion, can be one.
func mayAssert(callee *Term) bool {
	if !strs.HasPrefix(strings.ToLower(callee.name()), "assert", "expect", "verify", "check", "should") {
		return false
	}
	return callee.Def.Kind() != ir.Func || callee.Def.Any(func(node ir.Node) bool {
		if node.Kind() != ir.Call {
			return node.Kind() == ir.Throw || node.Kind() == ir.Assert
		}
		name := testmodel.LastName(node)
		return soundsLikeAssertion(name) || strs.OneOf(name, "panic", "fail")
	})
}
