package resolve

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lingflow/lingflow/internal/ir"
)

// result returns a call's result at index, which is 0 outside Go.
func (q *query) result(call ir.Node, index int) Refs {
	callee := call.Child(ir.Callee)
	switch {
	case isSuper(call):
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
			return Refs{{Kind: Instance, Node: ref.Node, Exact: !isStatic(call) && !q.unit(call.File()).selfOf(callee).OK()}}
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
	if callee.Node.Text() == "func" && callee.Node.Nth(ir.Result, index).OK() {
		return q.typed(callee.Node.Nth(ir.Result, index).Child(ir.Type))
	}
	if index > 0 {
		return externalValue(callee.Name + "()#" + strconv.Itoa(index))
	}
	if !isStatic(call) && !callee.Value && capitalised(lastName(callee.Name)) {
		return externalValue(callee.Name)
	}
	return externalValue(callee.Name + "()")
}

// builtinResult knows the calls that are a part of a language: those that import,
// make a value of a type, or hand on an argument or an element.
func (q *query) builtinResult(call ir.Node, callee Ref) Refs {
	first := call.Child(ir.Arg)
	switch language := call.File().Language; language {
	case ir.JavaScript:
		switch callee.Name {
		case "require", "import", "module.createRequire()":
			if first.Kind() == ir.String {
				return q.required(call, first.Text())
			}
		case "util.promisify", "Object.freeze", "Object.assign", "Promise.resolve", "__importDefault", "__importStar":
			return q.value(first)
		}
	case ir.Python:
		switch callee.Name {
		case "importlib.import_module", "__import__":
			if first.Kind() == ir.String {
				return q.pythonModule(call, first.Text())
			}
		case "functools.partial", "contextlib.closing":
			return q.value(first)
		case "typing.cast":
			return q.value(call.Nth(ir.Arg, 1))
		case "getattr":
			if name := call.Nth(ir.Arg, 1); name.Kind() == ir.String {
				return q.load(q.value(first).each(func(object Ref) Refs { return q.member(call, object, name.Text(), false) }))
			}
		}
	case ir.Go:
		switch callee.Name {
		case "new", "make":
			return q.value(first).each(instanceOf)
		case "append":
			return q.value(first)
		}
	case ir.Java:
		if strings.HasPrefix(callee.Name, "java.util.") && slices.Contains(javaElementGetters, lastName(callee.Name)) {
			return q.value(call.Child(ir.Callee).Child(ir.Object)).each(func(container Ref) Refs { return q.typed(lastArg(container.Node)).known() })
		}
	}
	return nil
}

func (q *query) results(function ir.Node, index int) Refs {
	return q.remember(question{function, resultOfFunction, strconv.Itoa(index)}, func() Refs {
		written := function.Nth(ir.Result, index).Child(ir.Type)
		if declared := q.typed(written); isStatic(function) && written.OK() && written.Text() != "func" && declared.Known() {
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
		if !function.Child(ir.Body).OK() || isStatic(function) {
			returned = returned.with(unknown)
		}
		return q.declaredOr(written, returned)
	})
}

func capitalised(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}
