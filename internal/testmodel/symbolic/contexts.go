package symbolic

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
)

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
		r.bind(target, productValue("raised"))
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
	if callee.Form != Closure || !callee.Def.DecoratorNamed("contextmanager", "asynccontextmanager").OK() {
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
		r.markUnknown()
	}
	return nil
}
