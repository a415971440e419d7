package tamper

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// clause is a part of a condition that has no logic of its own, and the value that it takes.
type clause struct {
	node  ir.Node
	holds bool
}

// conjunction is some clauses that together give a condition its value.
type conjunction []clause

const (
	maxConjunctions = 64
	maxInlining     = 3
)

// conjunctionsOf returns the ways in which a condition takes a value. It sees through
// variables that are set once, and through functions that only return a condition.
func conjunctionsOf(index *resolve.Index, test ir.Node, holds bool, depth int) []conjunction {
	switch kind, operator := test.Kind(), test.Text(); {
	case kind == ir.Bool && (operator == "true") == holds:
		return []conjunction{nil}
	case kind == ir.Bool:
		return nil
	case kind == ir.Unary && operator == "!":
		return conjunctionsOf(index, test.Child(ir.Value), !holds, depth)
	case kind == ir.Binary && strs.OneOf(operator, "&&", "||"):
		left, right := conjunctionsOf(index, test.Child(ir.Left), holds, depth), conjunctionsOf(index, test.Child(ir.Right), holds, depth)
		if (operator == "&&") == holds {
			return cross(left, right)
		}
		return append(left, right...)
	case kind == ir.Choice:
		branch := func(taken bool, value ir.Role) []conjunction {
			return cross(conjunctionsOf(index, test.Child(ir.Test), taken, depth), conjunctionsOf(index, test.Child(value), holds, depth))
		}
		return append(branch(true, ir.Then), branch(false, ir.Else)...)
	case depth < maxInlining:
		if inner := inlinedCondition(index, test); inner.OK() {
			return conjunctionsOf(index, inner, holds, depth+1)
		}
	}
	return []conjunction{{{test, holds}}}
}

// inlinedCondition returns the condition that a name or a call stands for, or the absent node.
func inlinedCondition(index *resolve.Index, test ir.Node) ir.Node {
	inner := resultOf(index, test)
	if test.Kind() == ir.Name {
		inner = index.Origin(test)
	}
	if !slices.Contains([]ir.Kind{ir.Binary, ir.Unary, ir.Bool, ir.Call}, inner.Kind()) {
		return ir.Node{}
	}
	return inner
}

// resultOf returns the expression that a call gives, if its function does nothing but return it.
func resultOf(index *resolve.Index, call ir.Node) ir.Node {
	if call.Kind() != ir.Call {
		return ir.Node{}
	}
	if targets := index.Targets(call).Nodes(resolve.Function); len(targets) == 1 {
		if first := targets[0].Child(ir.Body).First(); first.Kind() == ir.Return {
			return first.Child(ir.Value)
		}
	}
	return ir.Node{}
}

// cross returns the ways in which two things both hold, up to maxConjunctions.
func cross(first, second []conjunction) (all []conjunction) {
	for _, a := range first {
		for _, b := range second[:min(len(second), maxConjunctions-len(all))] {
			all = append(all, slices.Concat(a, b))
		}
	}
	return all
}

// sides reads a clause as an operator or a method between two values, in the form that holds.
// The operator is "" if it only says what a value is not.
func (c clause) sides() (operator string, left, right ir.Node) {
	operator, left, right = c.node.Text(), c.node.Child(ir.Left), c.node.Child(ir.Right)
	if c.node.Kind() == ir.Call {
		operator, left, right = strings.ToLower(testmodel.LastName(c.node)), c.node.Child(ir.Callee).Child(ir.Object), c.node.Child(ir.Arg)
		if c.node.Count(ir.Arg) >= 2 {
			left, right = right, c.node.Nth(ir.Arg, 1)
		}
	} else if c.node.Kind() != ir.Binary {
		return "", left, right
	}
	if !c.holds {
		operator = map[string]string{"!=": "==", "is not": "is", "not in": "in", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}[operator]
	}
	return operator, left, right
}
