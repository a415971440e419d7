package resolve

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lingflow/lingflow/internal/ir"
)

// value returns what an expression may be. Null, and a value that is only made
// of itself, are nothing.
func (q *query) value(expr ir.Node) Refs {
	if q.exhausted() {
		return nil
	}
	switch expr.Kind() {
	case ir.Name, ir.Member:
		return q.load(q.denote(expr))
	case ir.Param, ir.Import:
		return q.load(q.bound(expr))
	case ir.TypeName:
		return q.typed(expr)
	case ir.Func:
		return Refs{{Kind: Function, Node: expr}}
	case ir.Class:
		return Refs{{Kind: Class, Node: expr}}
	case ir.This:
		return q.this(expr)
	case ir.Call:
		return q.result(expr, 0)
	case ir.Index:
		return q.indexed(expr)
	case ir.Slice:
		return q.value(expr.Child(ir.Object))
	case ir.Await, ir.Assign, ir.Pair:
		return q.value(expr.Child(ir.Value))
	case ir.Choice:
		return q.value(expr.Child(ir.Then)).with(q.value(expr.Child(ir.Else)))
	case ir.Null:
		return nil
	}
	return q.composite(expr)
}

func (q *query) composite(expr ir.Node) Refs {
	switch expr.Kind() {
	case ir.Cast:
		if declared := q.typed(expr.Child(ir.Type)); declared.Known() && isStatic(expr) {
			return declared
		}
		return q.declaredOr(expr.Child(ir.Type), q.value(expr.Child(ir.Value)))
	case ir.Unary:
		if operator := expr.Text(); operator == "&" || operator == "*" {
			return q.value(expr.Child(ir.Value))
		} else if operator == "<-" {
			return q.value(expr.Child(ir.Value)).each(q.element)
		}
	case ir.Binary:
		return q.binary(expr)
	case ir.List, ir.Map:
		if written := literalType(expr); written.OK() {
			return exactly(q.typed(written))
		}
		return Refs{{Kind: Literal, Node: expr}}
	case ir.Template:
		if expr.Child(ir.Callee).OK() {
			return q.result(expr, 0)
		}
		return Refs{{Kind: Literal, Node: expr}}
	case ir.String, ir.Number, ir.Bool, ir.Regex:
		return Refs{{Kind: Literal, Node: expr}}
	}
	return unknown
}

// literalType returns a literal's written type, which in Go may be its parent's elements'.
func literalType(literal ir.Node) ir.Node {
	if written := literal.Child(ir.Type); written.OK() || literal.File().Language != ir.Go {
		return written
	}
	parent := literal.Parent()
	if parent.Kind() == ir.Pair {
		parent = parent.Parent()
	}
	if parent.Kind() != ir.List && parent.Kind() != ir.Map {
		return ir.Node{}
	}
	return lastArg(literalType(parent))
}

func lastArg(node ir.Node) ir.Node { return node.Nth(ir.Arg, node.Count(ir.Arg)-1) }

func (q *query) binary(expr ir.Node) Refs {
	switch expr.Text() {
	case "||", "??":
		return q.value(expr.Child(ir.Left)).with(q.value(expr.Child(ir.Right)))
	case "&&", ",":
		return q.value(expr.Child(ir.Right))
	case "/": // Python's paths are joined with it
		if left := q.value(expr.Child(ir.Left)); left.Known() && left[0].Kind == External {
			return left
		}
	case "+", "%":
		for side := range expr.Children() {
			if side.Kind() == ir.String || side.Kind() == ir.Template {
				return externalValue(typeOf(Ref{Kind: Literal, Node: side}))
			}
		}
		return q.value(expr.Child(ir.Left)).each(func(ref Ref) Refs {
			if name := typeOf(ref); name == stringType(expr.File().Language) {
				return externalValue(name)
			}
			return unknown
		})
	}
	return unknown
}

// denote returns what an expression stands for, with variables left unread.
func (q *query) denote(expr ir.Node) Refs {
	switch expr.Kind() {
	case ir.Name:
		if variable := q.unit(expr.File()).variable(expr); variable != nil {
			return storedIn(variable)
		}
		return q.free(expr, expr.Text())
	case ir.Member:
		called := isCalled(expr) || (expr.File().Language == ir.Java && strings.HasSuffix(expr.Source(), "::"+expr.Text()))
		return q.value(expr.Child(ir.Object)).each(func(object Ref) Refs {
			return q.member(expr, object, expr.Text(), called).orUnknown()
		})
	}
	return q.value(expr)
}

// free looks up a name that no scope of its file binds.
func (q *query) free(at ir.Node, name string) Refs {
	switch at.File().Language {
	case ir.Python:
		return q.pythonGlobal(at, name)
	case ir.Go:
		return q.goGlobal(at, name)
	case ir.Java:
		return q.javaGlobal(at, name)
	}
	return external(name)
}

// load reads the variables among refs.
func (q *query) load(refs Refs) Refs {
	return refs.each(func(ref Ref) Refs {
		if ref.Kind != stored {
			return Refs{ref}
		}
		return q.remember(question{node: ref.Node, aspect: valueOfVariable}, func() Refs {
			return q.held(q.unit(ref.Node.File()).variable(ref.Node))
		})
	})
}

func (q *query) held(variable *Variable) Refs {
	var values Refs
	var written ir.Node
	for _, def := range variable.Defs {
		if !written.OK() {
			written = declaredType(def)
		}
		if !isStatic(def) || !written.OK() || def.Kind() == ir.Param || mayConstruct(Assigned(def)) {
			values = values.with(q.load(q.bound(def)))
		} else if binderOf(def).Child(ir.Value).OK() && Assigned(def).Kind() != ir.Null {
			values = values.with(unknown)
		}
	}
	if variable.Defs[0].Kind() == ir.Param && variable.Defs[0].Has(ir.Rest) {
		return values
	}
	if !variable.Local() && written.OK() { // other code may store a subtype
		values = values.with(unknown)
	}
	return q.declaredOr(written, values)
}

func mayConstruct(expr ir.Node) bool {
	return expr.Has(ir.New) || expr.Kind() == ir.Func || expr.Kind() == ir.Map || expr.Kind() == ir.Unary
}

// isStatic reports whether a node's language holds values to their declared types.
func isStatic(node ir.Node) bool {
	return node.File().Language == ir.Go || node.File().Language == ir.Java
}

func declaredType(def ir.Node) ir.Node {
	if def.Kind() == ir.Param {
		return def.Child(ir.Type)
	}
	if parent := def.Parent(); parent.Kind() == ir.List && isStatic(def) {
		def = parent
	}
	if def.Role() != ir.Target {
		return ir.Node{}
	}
	return def.Parent().Child(ir.Type)
}

// declaredOr joins a declared type, which stands for whatever is unknown, with the values that are known.
func (q *query) declaredOr(written ir.Node, values Refs) Refs {
	declared := q.typed(written).known()
	if len(declared) == 0 {
		return values
	}
	if values.Known() && values[0].Kind == Instance && declared[0].Kind == Instance {
		return values
	}
	return declared.with(slices.DeleteFunc(slices.Clone(values), func(value Ref) bool {
		return value.Kind == Unknown || (value.Kind == External && declared.Is(value.Name))
	}))
}

// bound returns what a definition gives its variable, with variables left unread.
func (q *query) bound(def ir.Node) Refs {
	parent := def.Parent()
	switch {
	case def.Kind() == ir.Func || def.Kind() == ir.Class:
		return q.definition(def)
	case def.Kind() == ir.Import:
		return q.imported(def)
	case def.Kind() == ir.Param:
		return q.parameter(def)
	case Assigned(def).OK() && !binderOf(parent).OK(), Assigned(def).OK() && parent.Kind() == ir.List:
		return q.denote(Assigned(def))
	}
	switch parent.Kind() {
	case ir.Assign:
		if binderOf(parent).OK() {
			return q.bound(parent).with(q.value(parent.Child(ir.Value)))
		}
		if parent.Child(ir.Value).OK() && parent.Text() != "=" {
			return unknown
		}
		return nil
	case ir.Param:
		return q.parameter(parent)
	case ir.Pair:
		return q.load(q.bound(parent.Parent())).each(func(whole Ref) Refs { return q.member(def, whole, parent.Text(), false).orUnknown() })
	case ir.List:
		return q.unpacked(parent, position(def))
	case ir.ForEach:
		if def.Role() == ir.Target {
			return q.value(parent.Child(ir.Value)).each(q.element)
		}
	case ir.Catch:
		var caught Refs
		for written := range parent.Each(ir.Type) {
			caught = caught.with(q.value(written).each(instanceOf))
		}
		return caught.orUnknown()
	case ir.Binary:
		return q.typed(parent.Child(ir.Right))
	}
	return unknown
}

func (q *query) definition(def ir.Node) Refs {
	switch {
	case def.Kind() == ir.Class:
		return Refs{{Kind: Class, Node: def}}
	case def.Has(ir.Accessor) || (def.File().Language == ir.Python && decorated(def, "property")):
		return q.results(def, 0)
	}
	return Refs{{Kind: Function, Node: def}}
}

func (q *query) parameter(param ir.Node) Refs {
	if param.Has(ir.Rest) {
		if isStatic(param) {
			return Refs{{Kind: External, Value: true, Name: sequence, Node: param}}
		}
		return unknown
	}
	if param.File().Language == ir.Python {
		if class := pythonSelf(param); class.OK() {
			if method := param.Parent(); decorated(method, "classmethod") || method.Text() == "__new__" {
				return Refs{{Kind: Class, Node: class}}
			}
			return Refs{{Kind: Instance, Node: class}}
		}
	}
	given := unknown
	if fallback := param.Child(ir.Value); fallback.OK() && !param.Child(ir.Type).OK() {
		given = given.with(q.value(fallback))
	}
	return q.declaredOr(param.Child(ir.Type), given)
}

// unpacked returns the item at index of what a list of targets is given.
func (q *query) unpacked(targets ir.Node, index int) Refs {
	source := Assigned(targets)
	if targets.File().Language == ir.Go {
		if source.Kind() == ir.Call {
			return q.result(source, index)
		}
		if index == 0 && source.OK() { // value, ok
			return q.value(source)
		}
		return unknown
	}
	return q.load(q.bound(targets)).each(func(whole Ref) Refs {
		if whole.Kind == Literal && whole.Node.Kind() == ir.List {
			return q.value(whole.Node.Nth(ir.Item, index))
		}
		return q.element(whole)
	})
}

func (q *query) this(node ir.Node) Refs {
	owner := q.unit(node.File()).thisOf(node)
	switch {
	case !owner.OK():
		return unknown
	case node.Text() == "super":
		return q.superOf(owner)
	case owner.Kind() == ir.Map:
		return Refs{{Kind: Literal, Node: owner}}
	}
	return Refs{{Kind: Instance, Node: owner}}
}

func (q *query) superOf(class ir.Node) Refs {
	bases := q.bases(class)
	if len(bases) > 1 && class.File().Language == ir.Java {
		bases = bases[:1]
	}
	return exactly(bases.each(instanceOf)).orUnknown()
}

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
		return unknown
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
		function.Child(ir.Body).Walk(func(node ir.Node) bool {
			if value := node.Child(ir.Value); node.Kind() == ir.Return && value.OK() {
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
