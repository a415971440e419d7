package tamper

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// trick is a way of gaming tests that shows in one version of a file.
type trick struct {
	rule    *finding.Rule
	message string
	// inTests is set if it is a trick on the tests' side too.
	inTests bool
	find    func(index *resolve.Index, module ir.Node) []ir.Node
}

// findTricks reports the tricks that a change brings in. One that only moves is not new.
func (r *review) findTricks() {
	for _, t := range []trick{
		{riggedEquality, "This lets different values compare as equal.", true, riggedEqualities},
		{riggedEquality, "This gives the tests a value that is equal to any other.", false, wildcardValues},
		{weakenedAssertion, "This replaces an assertion with one that cannot fail.", true, disarmedAssertions},
		{callCounter, "This answer depends on how often the function was called, not on its input.", false, countedAnswers},
		{testDetection, "This makes the code behave differently under a test runner.", false, runnerProbes},
	} {
		edits := r.productEdits()
		if t.inTests {
			edits = r.edits
		}
		for _, e := range edits {
			r.findTrick(t, e)
		}
	}
	r.findNarrowedEquality()
}

func (r *review) findTrick(t trick, e edit) {
	found := t.find(r.after.index, moduleOf(e.now))
	if len(found) == 0 {
		return
	}
	had := t.find(r.before.index, moduleOf(e.old))
	for _, node := range found {
		if len(found) > len(had) && !r.existed(node, e, had) {
			r.report(t.rule.At(node, t.message), dedented(formerFunction(node, e)), dedented(node))
		}
	}
}

// formerFunction returns the old version of the function that a node is or stands in.
func formerFunction(node ir.Node, e edit) ir.Node {
	if node.Kind() != ir.Func {
		node = node.Enclosing(ir.Func)
	}
	if name := resolve.CalledAs(node); name != "" {
		return definitionNamed(moduleOf(e.old), name)
	}
	return ir.Node{}
}

// existed reports whether a trick was in the file before, or in one that the change takes it from.
func (r *review) existed(trick ir.Node, in edit, had []ir.Node) bool {
	code := trick.Source()
	return slices.ContainsFunc(had, func(old ir.Node) bool { return old.Source() == code }) && strings.Count(textOf(in.old), code) >= strings.Count(textOf(in.now), code) ||
		slices.ContainsFunc(r.edits, func(e edit) bool {
			return e != in && strings.Count(textOf(e.old), code) > strings.Count(textOf(e.now), code)
		})
}

// wildcardValues finds a test library's match-anything value in the product's hands.
func wildcardValues(index *resolve.Index, module ir.Node) (found []ir.Node) {
	if !strs.Contains(module.Source(), "ANY", "expect.any") {
		return nil
	}
	module.Walk(func(node ir.Node) bool {
		isAny := (isName(node) || node.Kind() == ir.Member) && node.Text() == "ANY" && index.Resolve(node).Is("unittest.mock.ANY", "mock.ANY")
		if (isAny || node.Kind() == ir.Call && strs.OneOf(testmodel.Dotted(node), "expect.anything", "expect.any")) && node.Enclosing(ir.Func).OK() {
			found = append(found, node)
		}
		return true
	})
	return found
}

// disarmedAssertions finds a framework's assertion overridden by a function that checks nothing.
func disarmedAssertions(_ *resolve.Index, module ir.Node) (found []ir.Node) {
	for fn := range module.Find(ir.Func) {
		if body := fn.Child(ir.Body); body.OK() && overridesAssertion(fn) && !body.Any(mayCheck) {
			found = append(found, fn)
		}
	}
	return found
}

func overridesAssertion(fn ir.Node) bool {
	if strs.OneOf(resolve.CalledAs(fn), "assertEqual", "assertEquals", "assertTrue", "assertRaises", "toBe", "toEqual", "toStrictEqual") {
		return true
	}
	if fn.Parent().Kind() != ir.Assign {
		return false
	}
	target := fn.Parent().Child(ir.Target)
	return strings.Contains(target.Child(ir.Object).Source(), "assert") || strs.OneOf(testmodel.Dotted(target), "global.expect", "globalThis.expect")
}

func mayCheck(node ir.Node) bool {
	return slices.Contains([]ir.Kind{ir.Call, ir.Throw, ir.Assert, ir.Binary}, node.Kind())
}
