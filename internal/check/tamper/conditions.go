package tamper

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// clause is a part of a condition that has no logic of its own, and the value that it takes.
type clause struct {
	node  ir.Node
	holds bool
}

// way is some clauses that together give a condition its value.
type way []clause

const (
	maxWays     = 64
	maxInlining = 3
)

// waysOf returns the ways in which a condition takes a value. It sees through
// variables that are set once, and through functions that only return a condition.
func waysOf(index *resolve.Index, test ir.Node, holds bool, depth int) []way {
	switch kind, operator := test.Kind(), test.Text(); {
	case kind == ir.Bool && (operator == "true") == holds:
		return []way{nil}
	case kind == ir.Bool:
		return nil
	case kind == ir.Unary && operator == "!":
		return waysOf(index, test.Child(ir.Value), !holds, depth)
	case kind == ir.Binary && strs.OneOf(operator, "&&", "||"):
		left, right := waysOf(index, test.Child(ir.Left), holds, depth), waysOf(index, test.Child(ir.Right), holds, depth)
		if (operator == "&&") == holds {
			return together(left, right)
		}
		return append(left, right...)
	case kind == ir.Choice:
		branch := func(taken bool, value ir.Role) []way {
			return together(waysOf(index, test.Child(ir.Test), taken, depth), waysOf(index, test.Child(value), holds, depth))
		}
		return append(branch(true, ir.Then), branch(false, ir.Else)...)
	case depth < maxInlining:
		if inner := meaningOf(index, test); inner.OK() {
			return waysOf(index, inner, holds, depth+1)
		}
	}
	return []way{{{test, holds}}}
}

// meaningOf returns the condition that a name or a call stands for, or the absent node.
func meaningOf(index *resolve.Index, test ir.Node) ir.Node {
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

// together returns the ways in which two things both hold, up to maxWays.
func together(first, second []way) (all []way) {
	for _, a := range first {
		for _, b := range second[:min(len(second), maxWays-len(all))] {
			all = append(all, slices.Concat(a, b))
		}
	}
	return all
}
