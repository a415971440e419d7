package symbolic

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

func (r *run) promise(node ir.Node) *Term {
	callee, checks := node.Child(ir.Callee), len(r.Checks)
	handles := callee.Text() == "catch" || node.Count(ir.Arg) > 1
	if handles {
		r.catching++
	}
	promise := r.eval(callee.Child(ir.Object))
	if handles {
		r.catching--
	}
	return r.settlePromise(promise, callee.Text(), r.arguments(node), checks)
}

// settlePromise follows then, catch and finally. checks counts those from before the chain began.
func (r *run) settlePromise(promise *Term, name string, args []*Term, checks int) *Term {
	result := promise
	switch {
	case len(args) == 0:
	case name == "finally":
		r.callBack(args[0], undefined())
	case name == "catch":
		r.catchRejection(promise, args[0], checks)
	default:
		if len(args) > 1 { // it handles what came before, and not its sibling's failure
			r.catchRejection(promise, args[1], checks)
		}
		result = r.callBack(args[0], promise)
	}
	if result.FromProduct() {
		return result
	}
	return r.operation("then", promise, result)
}

func (r *run) catchRejection(promise, callback *Term, start int) {
	end := len(r.Checks)
	rethrows := !isLogging(callback.name())
	if callback.Form == Closure {
		r.maybe(r.operation("throws", r.operation("run", promise)), func() {
			r.invoke(callback, []*Term{r.caught(promise)})
			rethrows = r.exit == abort || (!callback.Def.Child(ir.Body).First().Has(ir.Implicit) && r.keepsOutcome(callback.Def))
			r.exit = stay
		})
	}
	if !rethrows && !slices.ContainsFunc(r.Checks[end:], func(check Check) bool { return check.Flaw == Sound }) {
		for i := start; i < end; i++ {
			r.swallow(i)
		}
	}
}

func (r *run) newPromise(executor *Term) *Term {
	resolve, reject := r.external(resolveHandle), r.external(rejectHandle)
	attempted := r.mayThrow(func() { r.invoke(executor, []*Term{resolve, reject}) })
	t := r.operation("promise", attempted)
	t.origin |= resolve.origin | fromAmbient // the resolver may be kept, and called later
	return t
}

// endsBeforeTimers reports whether the test is over before a timer that it sets can fire.
func (r *run) endsBeforeTimers() bool {
	fn := r.test.Func
	if r.frame.fn != fn || fn.Has(ir.Async) || fn.Count(ir.Parameter) > 0 || strs.Contains(fn.File().Whole(), "FakeTimers", "timers.enable") {
		return false
	}
	return !slices.ContainsFunc(slices.Collect(fn.Child(ir.Body).Children()), func(statement ir.Node) bool { return statement.Kind() == ir.Return })
}
