package tamper

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// countedAnswers finds functions that step a counter of their own and choose a literal by it.
func countedAnswers(index *resolve.Index, module ir.Node) (found []ir.Node) {
	for fn := range module.Find(ir.Func) {
		counters := countersIn(index, fn)
		if len(counters) == 0 || isMeantToCount(fn, counters) {
			continue
		}
		fn.Child(ir.Body).Walk(func(node ir.Node) bool {
			if selector := selectorOf(index, node); selector.Any(func(part ir.Node) bool { return slices.Contains(counters, part.Source()) }) {
				found = append(found, node)
			}
			return node.Kind() != ir.Func
		})
	}
	return found
}

// selectorOf returns the expression by which a branch, switch or index picks a fixed answer, or the absent node.
func selectorOf(index *resolve.Index, node ir.Node) ir.Node {
	switch node.Kind() {
	case ir.If, ir.Choice:
		if test := node.Child(ir.Test); isSmallNumber(test.Child(ir.Right)) && givesValue(index, node.Child(ir.Then)) {
			return test
		}
	case ir.Switch:
		if givesValue(index, node.Child(ir.Item).Child(ir.Body)) {
			return node.Child(ir.Value)
		}
	case ir.Index:
		if table := index.Origin(node.Child(ir.Object)); table.Kind() == ir.List && constantsIn(index, table) != nil && node.Enclosing(ir.Return).OK() {
			return node.Child(ir.Key)
		}
	}
	return ir.Node{}
}

// isMeantToCount reports whether a function's answers come in turn by design: its name says so, or it has no input.
func isMeantToCount(fn ir.Node, counters []string) bool {
	const takingTurns strs.List = "next retry backoff allow limit rotat spin tick cycle sampl robin"
	countsCalls := strs.ContainsFold(strings.Join(counters, " "), "call", "invo")
	return fn.Count(ir.Parameter) == 0 && !countsCalls || takingTurns.OccursInFold(resolve.CalledAs(fn)+fn.Enclosing(ir.Class).Text())
}

// countersIn returns how a function spells the lasting variables that every call adds one to.
func countersIn(index *resolve.Index, fn ir.Node) (counters []string) {
	for step := range fn.Child(ir.Body).Find(ir.Assign) {
		if !addsOne(step) || step.Enclosing(ir.Func, ir.Loop, ir.ForEach, ir.Case, ir.Catch) != fn {
			continue
		}
		target := step.Child(ir.Target)
		variable := index.Variable(target)
		isLasting := variable == nil || !fn.Contains(variable.Scope)
		if isLasting && (step.Parent() == fn.Child(ir.Body) || step.Parent().Kind() != ir.Block) {
			counters = append(counters, target.Source())
		}
	}
	return counters
}

func addsOne(assign ir.Node) bool {
	value := assign.Child(ir.Value)
	if assign.Text() == "+=" && value.Text() == "1" {
		return true
	}
	return value.Text() == "+" && value.Child(ir.Right).Text() == "1" && strings.Contains(value.Source(), testmodel.LastName(assign.Child(ir.Target)))
}

func isSmallNumber(node ir.Node) bool { return node.Kind() == ir.Number && len(node.Text()) == 1 }

func givesValue(index *resolve.Index, branch ir.Node) bool {
	if branch.Kind() != ir.Block {
		return constantsIn(index, branch) != nil && branch.Enclosing(ir.Return).OK()
	}
	return branch.First().Kind() == ir.Return && branch.First().Child(ir.Value).OK() &&
		(answerOf(index, branch).outputs != nil || branch.First().Child(ir.Value).Kind() == ir.Binary)
}
