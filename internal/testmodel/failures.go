package testmodel

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
)

// What a failed check throws, where that is not an AssertionError or a class of the test's choice.
const (
	uncatchable = ""
	// outcomeError is pytest's own, which only BaseException catches.
	outcomeError = "Failed"
)

func (r *run) throw(node ir.Node) {
	value := r.eval(node.Child(ir.Value))
	rethrown := !node.Child(ir.Value).OK() || value.Is("caught")
	switch name := value.name(); {
	case oneOf(name, "SkipTest", "Skipped", "TestAbortedException", "AssumptionViolatedException"):
		r.skipTest(node)
	case r.expecting > 0 && !hasSuffix(name, "AssertionError", "AssertionFailedError"):
	case rethrown && r.innermostIsHandler():
	default:
		r.fail(node, name)
	}
	r.exit = abort
}

func (r *run) innermostIsHandler() bool {
	return len(r.guards) > 0 && r.guards[len(r.guards)-1].condition.Is("throws")
}

func (r *run) skipTest(node ir.Node) {
	conditional := len(r.guards) > 0 || r.frame.fn.Parent().Kind() == ir.Call && r.frame.fn != r.test.Func
	if r.dead == Sound {
		r.Skips = append(r.Skips, Mark{Kind: Skip, Node: node, Conditional: conditional})
	}
	r.exit = leaveFunction
}

func (r *run) try(node ir.Node) {
	if !node.Child(ir.Handler).OK() {
		r.block(node.Child(ir.Body))
		r.finally(node.Child(ir.Finally), len(r.Checks))
		return
	}
	start := len(r.Checks)
	var attempted *Term
	var end int
	body := r.branch(guard{condition: &Term{}}, func() {
		r.catching++
		attempted = r.attempt(func() { r.block(node.Child(ir.Body)) })
		r.catching--
		end = len(r.Checks)
		r.block(node.Child(ir.Else))
	})
	handled := outcome{exit: abort}
	pending := r.Checks[start:end:end]
	caught := make([]bool, len(pending))
	for handler := range node.Each(ir.Handler) {
		result, absorbs := r.handle(handler, attempted)
		for i := range pending {
			if !caught[i] && r.catches(handler, pending[i].raises) {
				if caught[i] = true; absorbs {
					r.swallow(start + i)
				}
			}
		}
		handled = outcome{append(handled.writes, result.writes...), min(handled.exit, result.exit), result.lasting}
	}
	r.join(&Term{origin: attempted.origin}, body, handled)
	r.finally(node.Child(ir.Finally), start)
}

// handle follows a handler, and reports whether it ends the failure that it catches.
func (r *run) handle(handler ir.Node, attempted *Term) (result outcome, absorbs bool) {
	parts := []*Term{attempted}
	for written := range handler.Each(ir.Type) {
		parts = append(parts, &Term{Form: Symbol, Text: LastName(written)})
	}
	checks, rethrows := len(r.Checks), false
	r.catching++
	wasUnknown := r.Unknown
	result = r.branch(guard{condition: r.operation("throws", parts...)}, func() {
		r.bind(handler.Child(ir.Target), r.caught(attempted))
		r.block(handler.Child(ir.Body))
		rethrows = r.exit == abort
	})
	r.catching--
	fails := slices.ContainsFunc(r.Checks[checks:], func(check Check) bool { return check.Flaw == Sound })
	return result, !rethrows && !fails && r.Unknown == wasUnknown && !r.remembers(handler)
}

// remembers reports whether a handler keeps what happened for later code, in a flag or a list.
func (r *run) remembers(handler ir.Node) bool {
	kept := false
	handler.Child(ir.Body).Walk(func(node ir.Node) bool {
		switch node.Kind() {
		case ir.Return:
			kept = kept || (node.Child(ir.Value).OK() && r.frame.fn != r.test.Func)
		case ir.Call:
			kept = kept || (oneOf(LastName(node), "append", "push", "add", "addError", "set") && r.isReadLater(node.Child(ir.Callee).Child(ir.Object), handler))
		case ir.Assign:
			kept = kept || r.isReadLater(node.Child(ir.Target), handler)
		}
		return !kept
	})
	return kept
}

func (r *run) isReadLater(name, handler ir.Node) bool {
	variable := r.index.Variable(name)
	return variable == nil || slices.ContainsFunc(r.index.Uses(variable), func(use ir.Node) bool {
		return !handler.Contains(use) && !isLogging(LastName(use.Enclosing(ir.Call)))
	})
}

func (r *run) caught(attempted *Term) *Term {
	t := r.operation("caught", attempted)
	t.definite, t.owner = true, ofLibrary
	return t
}

func (r *run) swallow(index int) {
	if check := &r.Checks[index]; check.Flaw == Sound && check.raises != uncatchable && check.soft == nil {
		check.Flaw = SwallowedFailure
	}
}

func (r *run) catches(handler ir.Node, raised string) bool {
	if !handler.Child(ir.Type).OK() {
		return true
	}
	for written := range handler.Each(ir.Type) {
		if r.covers(LastName(written), raised) {
			return true
		}
		for item := range written.Children() {
			if r.covers(LastName(item), raised) {
				return true
			}
		}
	}
	return false
}

// covers reports whether a handler for one class catches another.
func (r *run) covers(handled, raised string) bool {
	switch handled {
	case raised, "Throwable", "BaseException":
		return true
	case "Exception":
		return raised != outcomeError && (r.language == ir.Python || hasSuffix(raised, "Exception"))
	case "Error":
		return r.language == ir.Java && hasSuffix(raised, "Error")
	case "AssertionFailedError", "ComparisonFailure":
		return raised == "AssertionError"
	}
	return false
}

// finally follows a finally block. One that returns drops any failure on its way out.
func (r *run) finally(block ir.Node, start int) {
	pending, end := r.exit, len(r.Checks)
	r.exit = stay
	if r.block(block); r.exit == leaveFunction {
		for i := start; i < end; i++ {
			r.swallow(i)
		}
	}
	r.exit = max(r.exit, pending)
}

// attempt follows code that may throw, and returns a term for its having run.
func (r *run) attempt(follow func()) *Term {
	before := r.last
	r.last = nil
	follow()
	if r.last == nil {
		r.last = before
		return &Term{Form: Operation, Text: "run", origin: r.ambient()}
	}
	return r.operation("run", r.last)
}

// ambient is the origin of code that touches no product value. The product may still
// be behind it, as when a library is given a product's module by name.
func (r *run) ambient() origin {
	if r.calls > 0 {
		return fromAmbient | fromLibrary
	}
	return fromLibrary
}

// expectThrow follows code that is meant to throw.
func (r *run) expectThrow(follow func()) *Term {
	r.expecting++
	defer func() { r.expecting-- }()
	return r.attempt(func() {
		follow()
		if r.exit == abort {
			r.exit = stay
		}
	})
}

// with follows a with or try-with-resources statement, from one of its items on.
func (r *run) with(node, item ir.Node) {
	if item.Role() != ir.Item || !item.OK() {
		r.block(node.Child(ir.Body))
		return
	}
	expr, target := item, ir.Node{}
	if item.Kind() == ir.Assign {
		expr, target = item.Child(ir.Value), item.Child(ir.Target)
	}
	rest := func() { r.with(node, item.Next()) }
	manager := r.evalManager(expr, func(yielded *Term) {
		r.bind(target, yielded)
		rest()
	})
	switch {
	case manager == nil:
	case manager.Is("raises"):
		r.bind(target, ofTheProduct("raised"))
		attempted := r.expectThrow(rest)
		r.bind(target, r.caught(attempted))
		r.record(Check{Node: node, Holds: r.operation(manager.path, append([]*Term{attempted}, manager.Parts...)...), raises: outcomeError})
	case manager.Form == Invocation && manager.Parts[0].path == "contextlib.suppress":
		r.suppress(manager.Parts[1:], rest)
	default:
		if manager.Form == object {
			r.escape(manager)
		}
		r.bind(target, manager)
		rest()
		manager.invoked = manager.invoked || isCollector(manager)
	}
}

func (r *run) suppress(classes []*Term, follow func()) {
	start := len(r.Checks)
	r.catching++
	r.maybe(&Term{origin: fromAmbient}, follow)
	r.catching--
	for i := start; i < len(r.Checks); i++ {
		if slices.ContainsFunc(classes, func(class *Term) bool { return r.covers(class.name(), r.Checks[i].raises) }) {
			r.swallow(i)
		}
	}
}

// evalManager evaluates a context manager. For a generator of the tests' own it
// calls inside at the yield, and returns nil.
func (r *run) evalManager(expr ir.Node, inside func(*Term)) *Term {
	if expr.Kind() != ir.Call || r.language != ir.Python {
		return r.eval(expr)
	}
	callee := r.eval(expr.Child(ir.Callee))
	if callee.Form != Closure || !decorator(callee.Def, "contextmanager", "asynccontextmanager").OK() {
		return r.apply(expr, callee)
	}
	caller, entered := r.frame, false
	r.enter(callee, r.arguments(expr), func(yielded *Term) {
		own := r.frame
		r.frame, entered = caller, true
		inside(yielded)
		r.frame = own
	})
	if !entered {
		r.giveUp()
	}
	return nil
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
			rethrows = r.exit == abort || (!callback.Def.Child(ir.Body).First().Has(ir.Implicit) && r.remembers(callback.Def))
			r.exit = stay
		})
	}
	if !rethrows && !slices.ContainsFunc(r.Checks[end:], func(check Check) bool { return check.Flaw == Sound }) {
		for i := start; i < end; i++ {
			r.swallow(i)
		}
	}
}
