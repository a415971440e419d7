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
		if len(counters) == 0 || fn.Count(ir.Parameter) == 0 && !strs.Contains(strings.ToLower(strings.Join(counters, " ")), "call", "invo") || isMeantToCount(fn) {
			continue
		}
		isCounter := func(expr ir.Node) bool {
			return expr.Any(func(node ir.Node) bool { return slices.Contains(counters, node.Source()) })
		}
		fn.Child(ir.Body).Walk(func(node ir.Node) bool {
			test := node.Child(ir.Test)
			switch node.Kind() {
			case ir.If, ir.Choice:
				if isCounter(test) && isSmallNumber(test.Child(ir.Right)) && givesValue(index, node.Child(ir.Then)) {
					found = append(found, node)
				}
			case ir.Switch:
				if isCounter(node.Child(ir.Value)) && givesValue(index, node.Child(ir.Item).Child(ir.Body)) {
					found = append(found, node)
				}
			case ir.Index:
				if table := index.Origin(node.Child(ir.Object)); isCounter(node.Child(ir.Key)) && table.Kind() == ir.List && constantsIn(index, table) != nil && node.Enclosing(ir.Return).OK() {
					found = append(found, node)
				}
			}
			return node.Kind() != ir.Func
		})
	}
	return found
}

// isMeantToCount reports whether a function's name says that its answers come in turn.
func isMeantToCount(fn ir.Node) bool {
	return strs.Contains(strings.ToLower(resolve.CalledAs(fn)+fn.Enclosing(ir.Class).Text()), "next", "retry", "backoff", "allow", "limit", "rotat", "spin", "tick", "cycle", "sampl", "robin")
}

// countersIn returns how a function spells the lasting variables that every call adds one to.
func countersIn(index *resolve.Index, fn ir.Node) (counters []string) {
	for step := range fn.Child(ir.Body).Find(ir.Assign) {
		target, value := step.Child(ir.Target), step.Child(ir.Value)
		adds := step.Text() == "+=" && value.Text() == "1" || value.Text() == "+" && value.Child(ir.Right).Text() == "1" && strings.Contains(value.Source(), testmodel.LastName(target))
		variable := index.Variable(target)
		if adds && step.Enclosing(ir.Func, ir.Loop, ir.ForEach, ir.Case, ir.Catch) == fn && (variable == nil || !fn.Contains(variable.Scope)) &&
			(step.Parent() == fn.Child(ir.Body) || step.Parent().Kind() != ir.Block) {
			counters = append(counters, target.Source())
		}
	}
	return counters
}

func isSmallNumber(node ir.Node) bool { return node.Kind() == ir.Number && len(node.Text()) == 1 }

func givesValue(index *resolve.Index, branch ir.Node) bool {
	if branch.Kind() != ir.Block {
		return constantsIn(index, branch) != nil && branch.Enclosing(ir.Return).OK()
	}
	return branch.First().Kind() == ir.Return && branch.First().Child(ir.Value).OK() &&
		(answerOf(index, branch).outputs != nil || branch.First().Child(ir.Value).Kind() == ir.Binary)
}
