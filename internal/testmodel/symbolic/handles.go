package symbolic

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// The spellings of what a JavaScript runner or promise gives to a function.
const (
	doneHandle    = "handle"
	resolveHandle = "Promise.resolver"
	rejectHandle  = "Promise.rejecter"
)

// contextMembers are the runners' own members of the context that a JavaScript test is given.
const contextMembers strs.List = "expect assert mock skip todo task signal name fail end pass plan onTestFinished onTestFailed annotate test"

// isTestHandle reports whether a value lets whoever holds it fail or end the test.
func isTestHandle(t *Term) bool {
	return t.Form == Symbol && strs.OneOf(t.path, "testing.T", "testing.TB", "testing.B", "testing.F", doneHandle, resolveHandle, rejectHandle)
}

// escapeHandle follows a handle into code that we do not follow.
func (r *run) escapeHandle(handle *Term) {
	switch handle.path {
	case resolveHandle:
		handle.origin |= fromProduct
		r.awaitsCallback = r.awaitsCallback || r.deadBecause == Sound
	case doneHandle, rejectHandle:
		r.record(Check{Node: r.site, Holds: &Term{Form: Operation, Text: "calls back", origin: fromProduct}})
	default:
		r.markUnknown()
	}
}

// callHandle follows the calls that fail, skip or structure a test, and is nil for all others.
func (r *run) callHandle(node ir.Node, callee *Term, args []*Term) *Term {
	name := callee.name()
	isUnresolvedFail := name == "fail" && callee.owner == ofUnknown && (callee.Form == Symbol || callee.within == r.self)
	switch {
	case name == "orElseThrow" && callee.Form == Access && node.Role() == ir.Item && r.language == ir.Java:
		r.require(node, r.operation(":present", callee.within))
	case callee.owner != ofLibrary && !isUnresolvedFail:
		return nil
	case isTestHandle(callee):
		r.callDone(node, callee, args)
	case callee.path == "panic":
		r.callPanic(node, args)
	case isFailure(callee):
		r.fail(node, r.raisedBy(callee.path))
		if !strs.OneOf(name, "Error", "Errorf", "Fail", "Failf") {
			r.exit = abort
		}
	case strings.HasPrefix(name, "assume") && len(args) > 0:
		if args[0].FromProduct() {
			r.recordFlaw(node, SwallowedFailure)
		}
		r.escapeAll(args[1:])
	case isFrameworkName(callee.path):
		return r.callFramework(node, callee, args)
	default:
		return nil
	}
	return undefined()
}

// callFramework follows the calls of a test framework that are neither failures nor assertions of its own, and is nil for all others.
func (r *run) callFramework(node ir.Node, callee *Term, args []*Term) *Term {
	switch name, spelling := callee.name(), callee.path; {
	case strs.OneOf(name, "Skip", "Skipf", "SkipNow", "skipTest", "skip", "xfail", "todo", "abort", "pending"):
		r.skipTest(node)
	case strs.OneOf(name, "assertions", "hasAssertions", "plan"):
		r.countsAssertions = len(args) == 0 || args[0].Text != "0"
	case name == "T" && strings.Contains(spelling, "testify/suite"):
		return r.external("testing.T")
	case strs.OneOf(name, "Cleanup", "addCleanup", "after", "teardown", "onTestFinished") && len(args) > 0:
		args[0].invoked = true
		r.cleanups = append(r.cleanups, func() { r.callBack(args[0], &Term{}) })
	case strs.OneOf(name, "Run", "test", "it", "describe", "step", "Fuzz"):
		return r.subtest(callee, args)
	case strings.HasPrefix(spelling, doneHandle+".") && !strs.HasPrefix(spelling, "handle.mock", "handle.assert", "handle.expect") && !isLogging(name):
		return r.assertion(node, callee, args) // AVA and tap assert through the context
	default:
		return nil
	}
	return undefined()
}

func (r *run) callPanic(node ir.Node, args []*Term) {
	inTest, passesOn := len(r.active) == 1, len(args) == 1 && args[0].Is("recovered")
	if r.recovering && inTest {
		r.recordFlaw(node, SwallowedFailure)
	} else if r.expecting == 0 && !passesOn && (len(r.guards) > 0 || inTest) {
		r.fail(node, "panic")
	}
	r.exit = abort
}

func isFrameworkName(spelling string) bool {
	return strs.HasPrefix(spelling, "testing.", "pytest", "unittest", "handle", "expect", "vitest", "test", "node:test", "it", "describe", "@jest",
		"org.junit", "github.com/stretchr/testify", "pending")
}

func isFailure(callee *Term) bool {
	name, spelling := callee.name(), callee.path
	switch {
	case strs.HasPrefix(spelling, "testing."):
		return strs.OneOf(name, "Error", "Errorf", "Fatal", "Fatalf", "Fail", "FailNow")
	case strings.Contains(spelling, "testify/"):
		return strs.HasPrefix(name, "Fail")
	}
	return (strs.OneOf(name, "fail", "failBecauseExceptionWasNotThrown", "shouldHaveThrown", "unreachable") && (spelling != "" || callee.owner == ofUnknown)) ||
		strs.HasPrefix(spelling, "log.Fatal", "log.Panic") || strs.OneOf(spelling, "os.Exit", "sys.exit", "process.exit")
}

func (r *run) raisedBy(spelling string) string {
	switch {
	case r.language == ir.Go:
		return uncatchable
	case spelling == "pytest.fail":
		return outcomeError
	}
	return "AssertionError"
}

// callDone follows done(), done(err), resolve() and reject().
func (r *run) callDone(node ir.Node, handle *Term, args []*Term) {
	switch {
	case handle.path == rejectHandle:
		r.fail(node, uncatchable)
	case handle.path == doneHandle && len(args) > 0 && (args[0].Is("caught") || args[0].constructs):
		r.fail(node, uncatchable)
	case handle.path == doneHandle && len(args) > 0:
		r.record(Check{Node: node, Holds: Negate(args[0])})
	default:
		for _, arg := range args {
			handle.origin |= arg.origin
		}
		handle.origin |= r.control()
		r.awaitsCallback = r.awaitsCallback || (r.callbacks > 0 && r.mayBeProducts(r.control()) && r.deadBecause == Sound && (handle.path != doneHandle || !r.onlyEnds(node)))
	}
}

// onlyEnds reports whether done() is all that a callback for a result does, in a test that does not say that being called is the point.
func (r *run) onlyEnds(done ir.Node) bool {
	callback := done.Enclosing(ir.Func)
	call, first := callback.Parent(), callback.Child(ir.Body).First()
	isAlone := (first == done || first == done.Parent()) && !first.Next().OK()
	return isAlone && r.callbacks == 1 && call.Kind() == ir.Call && call.Enclosing(ir.Func) == r.test.Func &&
		!strs.HasPrefix(testmodel.LastName(call), "on", "add", "subscribe", "listen", "catch", "set", "watch", "use", "end", "close", "ready") &&
		!r.test.Says("call", "emit", "fire", "invok", "event", "trigger", "notif", "finish", "complet", "resolv", "reject", " run", "ready", "listen")
}

// subtest follows t.Run and its like.
func (r *run) subtest(callee *Term, args []*Term) *Term {
	last := len(args) - 1
	switch {
	case last < 0 || slices.ContainsFunc(args, isTestHandle):
		return nil
	case args[last].Form != Closure:
		r.markUnknown()
	case callee.name() == "Fuzz":
		r.callBack(args[last], productValue("input"))
	case r.language == ir.Go:
		r.invoke(args[last], []*Term{r.external("testing.T")})
	default:
		r.invoke(args[last], []*Term{r.external(doneHandle)})
	}
	r.exit = stay
	return &Term{origin: fromAmbient}
}
