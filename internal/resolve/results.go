package resolve

import (
	"strconv"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// result returns a call's result at index, which is 0 outside Go.
func (q *query) result(call ir.Node, index int) Refs {
	callee := call.Child(ir.Callee)
	switch {
	case call.IsSuper():
		return q.superOf(call.Enclosing(ir.Class))
	case call.Child(ir.Body).OK():
		return Refs{{Kind: Instance, Exact: true, Node: call.Child(ir.Body)}}
	case call.Has(ir.New):
		return exactly(q.value(callee).each(instanceOf))
	}
	return q.overloads(call, q.callable(call)).each(func(ref Ref) Refs {
		switch ref.Kind {
		case Function:
			return q.results(ref.Node, index)
		case Class:
			return Refs{{Kind: Instance, Node: ref.Node, Exact: !staticallyTyped(call) && !q.unit(call.File()).selfOf(callee).OK()}}
		case External:
			return q.externalResult(call, ref, index)
		}
		return q.generatedGetter(call).orUnknown()
	})
}

// generatedGetter returns what a Java getter gives that is not written out: a record's, or Lombok's.
func (q *query) generatedGetter(call ir.Node) Refs {
	callee := call.Child(ir.Callee)
	if call.File().Language != ir.Java || call.Child(ir.Arg).OK() {
		return nil
	}
	return q.receivers(callee).each(func(object Ref) Refs {
		if object.Kind != Instance {
			return unknown
		}
		return q.load(q.accessedField(call, object, callee.Text()))
	})
}

func (q *query) externalResult(call ir.Node, callee Ref, index int) Refs {
	if passed := q.builtinResult(call, callee); len(passed) > 0 {
		return passed
	}
	if index > 0 {
		return externalValue(callee.Name + "()#" + strconv.Itoa(index))
	}
	if !staticallyTyped(call) && !callee.Value && strs.IsCapitalised(ir.LastPart(callee.Name)) {
		return externalValue(callee.Name)
	}
	return externalValue(callee.Name + "()")
}

func (q *query) results(function ir.Node, index int) Refs {
	return q.remember(question{function, resultOfFunction, strconv.Itoa(index)}, func() Refs {
		written := function.Nth(ir.Result, index).Child(ir.Type)
		if declared := q.typed(written); staticallyTyped(function) && written.OK() && written.Text() != "func" && declared.Known() {
			return declared
		}
		var returned Refs
		gives := ir.Return
		if decorated(function, "contextmanager") || decorated(function, "fixture") {
			gives = ir.Yield
		}
		q.unit(function.File()).enter(function.Child(ir.Body)).Walk(func(node ir.Node) bool {
			if value := node.Child(ir.Value); (node.Kind() == ir.Return || node.Kind() == gives) && value.OK() {
				returned = returned.with(q.value(value))
			}
			return node.Kind() != ir.Func && node.Kind() != ir.Class && node.Kind() != ir.Return
		})
		if !function.Child(ir.Body).OK() || staticallyTyped(function) {
			returned = returned.with(unknown)
		}
		return q.declaredOr(written, returned)
	})
}
