package symbolic

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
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
	case strs.OneOf(name, "SkipTest", "Skipped", "TestAbortedException", "AssumptionViolatedException"):
		r.skipTest(node)
	case r.expecting > 0 && !strs.HasSuffix(name, "AssertionError", "AssertionFailedError"):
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
	if r.deadBecause == Sound {
		r.Skips = append(r.Skips, testmodel.Mark{Kind: testmodel.Skip, Node: node, Conditional: conditional})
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
		attempted = r.mayThrow(func() { r.block(node.Child(ir.Body)) })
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
		handled = outcome{append(handled.writes, result.writes...), min(handled.exit, result.exit), result.partialExit}
	}
	r.join(&Term{origin: attempted.origin}, body, handled)
	r.finally(node.Child(ir.Finally), start)
}

// handle follows a handler, and reports whether it ends the failure that it catches.
func (r *run) handle(handler ir.Node, attempted *Term) (result outcome, absorbs bool) {
	parts := []*Term{attempted}
	for written := range handler.Each(ir.Type) {
		parts = append(parts, &Term{Form: Symbol, Text: testmodel.LastName(written)})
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
	return result, !rethrows && !fails && r.Unknown == wasUnknown && !r.keepsOutcome(handler)
}

// keepsOutcome reports whether a handler keeps what happened for later code, in a flag or a list.
func (r *run) keepsOutcome(handler ir.Node) bool {
	return handler.Child(ir.Body).Any(func(node ir.Node) bool {
		switch node.Kind() {
		case ir.Return:
			return node.Child(ir.Value).OK() && r.frame.fn != r.test.Func
		case ir.Call:
			collects := strs.OneOf(testmodel.LastName(node), "append", "push", "add", "addError", "set")
			return collects && r.isReadLater(node.Child(ir.Callee).Child(ir.Object), handler)
		case ir.Assign:
			return r.isReadLater(node.Child(ir.Target), handler)
		}
		return false
	})
}

func (r *run) isReadLater(name, handler ir.Node) bool {
	variable := r.index.Variable(name)
	return variable == nil || slices.ContainsFunc(r.uses(variable), func(use ir.Node) bool {
		return !handler.Contains(use) && !isLogging(testmodel.LastName(use.Enclosing(ir.Call)))
	})
}

func (r *run) caught(attempted *Term) *Term {
	t := r.operation("caught", attempted)
	t.nonNull, t.owner = true, ofLibrary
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
		if r.covers(testmodel.LastName(written), raised) {
			return true
		}
		for item := range written.Children() {
			if r.covers(testmodel.LastName(item), raised) {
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
		return raised != outcomeError && (r.language == ir.Python || strs.HasSuffix(raised, "Exception"))
	case "Error":
		return r.language == ir.Java && strs.HasSuffix(raised, "Error")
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

// mayThrow follows code that may throw, and returns a term for its having run.
func (r *run) mayThrow(follow func()) *Term {
	before := r.lastValue
	r.lastValue = nil
	follow()
	if r.lastValue == nil {
		r.lastValue = before
		return &Term{Form: Operation, Text: "run", origin: r.ambientOrigin()}
	}
	return r.operation("run", r.lastValue)
}

// ambientOrigin is the origin of code that touches no product value. The product may still
// be behind it, as when a library is given a product's module by name.
func (r *run) ambientOrigin() origin {
	if r.productCalls > 0 {
		return fromAmbient | fromLibrary
	}
	return fromLibrary
}

// expectThrow follows code that is meant to throw.
func (r *run) expectThrow(follow func()) *Term {
	r.expecting++
	defer func() { r.expecting-- }()
	return r.mayThrow(func() {
		follow()
		if r.exit == abort {
			r.exit = stay
		}
	})
}
