package tamper

import (
	"fmt"
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

// findOptionalThrow reports a test that demanded an exception, and now only looks at one if it comes.
func (c *comparison) findOptionalThrow(lost []*fact, now *traced) bool {
	at := slices.IndexFunc(lost, func(f *fact) bool { return f.relation == "throws" && len(f.Guards) == 0 })
	if at < 0 || now.Unknown || strs.Contains(now.Node.Source(), "expect.assertions(", ".hasAssertions(", ".plan(") {
		return false
	}
	var catching ir.Node
	for _, check := range now.Checks {
		isOld := func(f *fact) bool { return f.Node == check.Node && !c.isNewIn(f, lost[at].test) }
		switch around := catchAround(check.Node, now.Node); {
		case check.Flaw != symbolic.Sound || slices.ContainsFunc(now.facts, isOld) && !around.OK():
		case around.OK():
			catching = around
		default: // it may be what fails the test when nothing is thrown
			return false
		}
	}
	if catching.OK() {
		c.reportOn(weakenedAssertion, now, catching, fmt.Sprintf("Test %q now passes if nothing is thrown.", now.Name),
			sides{dedented(lost[at].Site), dedented(catching)})
	}
	return catching.OK()
}

// catchAround returns the try statement, or the call of a promise's catch, in whose handler a node of a test stands.
func catchAround(node, test ir.Node) ir.Node {
	for ; test.Contains(node) && node != test; node = node.Parent() {
		if node.Kind() == ir.Catch || node.Role() == ir.Arg && node.Parent().Child(ir.Callee).Text() == "catch" {
			return node.Parent()
		}
	}
	return ir.Node{}
}
