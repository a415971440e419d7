package resolve

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
)

// overloads keeps the Java methods that fit a call's arguments best, and drops the
// bodiless signatures of TypeScript's.
func (q *query) overloads(call ir.Node, candidates Refs) Refs {
	if len(candidates) < 2 {
		return candidates
	}
	var best Refs
	bestFit := -1
	for _, candidate := range candidates {
		if candidate.Kind != Function {
			continue
		}
		if fit := q.fit(candidate.Node, call); fit > bestFit {
			best, bestFit = Refs{candidate}, fit
		} else if fit == bestFit && fit >= 0 && !slices.ContainsFunc(best, func(nearer Ref) bool { return overrides(nearer.Node, candidate.Node) }) {
			best = append(best, candidate)
		}
	}
	others := slices.DeleteFunc(slices.Clone(candidates), func(ref Ref) bool { return ref.Kind == Function })
	return best.with(others).orUnknown()
}

// fit scores a function for a call; below 0 it cannot be the one.
func (q *query) fit(function, call ir.Node) int {
	if !accepts(function, call) {
		return -1
	}
	if function.File().Language != ir.Java {
		if function.Child(ir.Body).OK() && !decorated(function, "overload") {
			return 1
		}
		return 0
	}
	fit, index := 0, 0
	for param := range function.Each(ir.Parameter) {
		declared := param.Child(ir.Type).SimpleName()
		if slices.ContainsFunc(q.value(call.Nth(ir.Arg, index)), func(ref Ref) bool { return ir.LastPart(typeOf(ref)) == declared }) {
			fit++
		}
		index++
	}
	return fit
}

// accepts reports whether a Java method takes as many arguments as a call gives.
func accepts(function, call ir.Node) bool {
	params, args := function.Count(ir.Parameter), call.Count(ir.Arg)
	return function.File().Language != ir.Java || params == args || (args >= params-1 && function.Nth(ir.Parameter, params-1).Has(ir.Rest))
}

// overrides reports whether two Java methods of different classes have one signature.
func overrides(method, other ir.Node) bool {
	return method.File().Language == ir.Java && method.DeclaringClass() != other.DeclaringClass() &&
		slices.EqualFunc(slices.Collect(method.Each(ir.Parameter)), slices.Collect(other.Each(ir.Parameter)), func(a, b ir.Node) bool {
			return a.Child(ir.Type).SimpleName() == b.Child(ir.Type).SimpleName()
		})
}
