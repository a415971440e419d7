package symbolic

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
)

// markUnknown notes that the test does something which may be an assertion.
func (r *run) markUnknown() {
	if r.phase == inBody && r.deadBecause == Sound {
		r.Unknown = true
		r.stopEarly()
	}
}

// require records that the test fails unless a condition holds.
func (r *run) require(node ir.Node, holds *Term) {
	r.record(Check{Node: node, Holds: holds, raises: "AssertionError"})
}

// fail records a failure that only the conditions around it hold back.
func (r *run) fail(node ir.Node, raises string) {
	r.record(Check{Node: node, Holds: boolean(false), raises: raises})
}

// recordFlaw records something that looks like a check and is none.
func (r *run) recordFlaw(node ir.Node, flaw Flaw) {
	if r.phase == inBody && r.deadBecause == Sound {
		r.Checks = append(r.Checks, Check{Node: node, Site: r.site, Flaw: flaw})
	}
}

func (r *run) record(check Check) {
	if r.phase != inBody {
		r.teardownChecks = r.teardownChecks || (r.phase == inTeardown && r.deadBecause == Sound && decide(check.Holds) == varies)
		return
	}
	guards := r.guards
	if last := len(guards) - 1; check.Holds.Form == Literal && decide(check.Holds) == never && last >= 0 && guards[last].explicit {
		check.Holds, guards = Negate(guards[last].condition), guards[:last]
		if branch := check.Node.Enclosing(ir.If, ir.Func); branch.Kind() == ir.If {
			check.Node = branch
		}
	}
	for _, g := range guards {
		if g.explicit {
			check.Guards = append(check.Guards, g.condition)
		}
	}
	if check.Site, check.Flaw = r.site, r.deadBecause; check.Node.Contains(r.site) {
		check.Site = check.Node
	}
	if r.deadBecause == Sound {
		check.Flaw = r.flawOf(check.Holds)
	}
	r.Checks = append(r.Checks, check)
	if check.Flaw == Sound && r.catching == 0 && check.soft == nil {
		r.stopEarly()
	}
}

// checkTypes records a check that the compiler makes.
func (r *run) checkTypes(node ir.Node) {
	r.record(Check{Node: node, Holds: &Term{Form: Operation, Text: "types", origin: fromProduct}})
}

// flawOf says whether a check that is reached depends on the product.
func (r *run) flawOf(holds *Term) Flaw {
	controlled := r.mayBeProducts(r.control())
	truth := decide(holds)
	if truth == varies && slices.ContainsFunc(r.guards, func(g guard) bool { return g.explicit && !g.afterExit && same(g.condition, holds) }) {
		truth = always // it is asked only where it is known to hold
	}
	switch truth {
	case never:
		return Sound
	case varies:
		if controlled || r.mayBeProducts(r.originOf(holds)) {
			return Sound
		}
	case always:
		if (controlled && r.countsAssertions) || r.mayDiffer(holds) {
			return Sound
		}
	}
	return r.whyItHolds(holds)
}

// whyItHolds names what is wrong with a condition that the product cannot break.
func (r *run) whyItHolds(holds *Term) Flaw {
	tainted := holds.FromProduct()
	switch {
	case r.calledDouble && (!tainted || comparesItself(holds)):
		return MockOnly
	case comparesItself(holds) && (tainted || holds.Parts[0].Form != Literal && holds.origin != 0):
		return SelfComparison
	case tainted, holds.Form == Closure:
		return AlwaysTrue
	case holds.origin != 0:
		return NoSubject
	}
	return ConstantAssertion
}

// mayDiffer reports whether a value that is compared with itself can fail the test all the same.
func (r *run) mayDiffer(holds *Term) bool {
	compared := selfCompared(holds)
	if compared == nil {
		return false
	}
	isReadTwice := compared.Form == Symbol && (r.productCalls > 0 || len(compared.names) > 1) // a global, around a call or by two names
	return isReadTwice || r.test.Says("reflexiv", "itself", "self equal", "equals self", "equal to self", "same instance", "same object",
		"same reference", "cache", "memoiz", "identity", "singleton")
}

// mayBeProducts reports whether the product can have had a hand in a value.
func (r *run) mayBeProducts(o origin) bool {
	return o&fromProduct != 0 || (o&fromAmbient != 0 && r.usedProduct)
}

// noteAction notes that the test's body is not empty.
func (r *run) noteAction() {
	r.didAnything = r.didAnything || r.phase == inBody && r.deadBecause == Sound
}

func (r *run) noteProductCall() {
	r.epoch++
	if r.deadBecause == Sound {
		r.escapeMocks()
		r.usedProduct = true
		if r.phase == inBody {
			r.productCalls++
		}
	}
}
