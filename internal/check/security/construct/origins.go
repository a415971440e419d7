package construct

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// origins returns the expressions that a value may start as, through variables,
// fields, defaults, returns and arguments, in any file.
func (s *scan) origins(expr ir.Node) []ir.Node {
	t := tracer{scan: s, seen: map[ir.Node]bool{}}
	t.trace(expr)
	return t.found
}

type tracer struct {
	*scan
	seen  map[ir.Node]bool
	found []ir.Node
	calls []ir.Node // those whose results are being traced
}

func (t *tracer) trace(node ir.Node) {
	if !node.OK() || t.seen[node] || len(t.seen) > maxVisits {
		return
	}
	t.seen[node] = true
	switch node.Kind() {
	case ir.Name, ir.Member:
		t.variable(node)
	case ir.Index:
		for _, literal := range t.Resolve(node).Nodes(resolve.Literal) {
			t.trace(literal)
		}
		t.configured(node)
	case ir.Cast, ir.Await, ir.Unary:
		t.trace(node.Child(ir.Value))
	case ir.Slice:
		t.trace(node.Child(ir.Object))
	case ir.Choice:
		t.trace(node.Child(ir.Then))
		t.trace(node.Child(ir.Else))
	case ir.Binary:
		if strs.OneOf(node.Text(), "||", "??", "*") {
			t.trace(node.Child(ir.Left))
		}
		if strs.OneOf(node.Text(), "||", "??") {
			t.trace(node.Child(ir.Right))
		} else if _, ok := t.Constant(node); ok {
			t.found = append(t.found, node)
		}
	case ir.Call:
		t.call(node)
	case ir.Func: // a callback that supplies the value
		t.results(node)
	default:
		t.found = append(t.found, node)
	}
}

func (t *tracer) variable(expr ir.Node) {
	variables := t.Definitions(expr)
	if variables == nil {
		for _, literal := range t.Resolve(expr).Nodes(resolve.Literal) {
			t.trace(literal)
		}
	}
	for _, variable := range variables {
		if variable.Scope.Kind() == ir.Class {
			t.initialisers(variable, variable.Scope.File())
			t.initialisers(variable, expr.File())
		}
		for _, def := range variable.Defs {
			if len(t.seen) > maxVisits {
				return
			}
			t.annotatedDefault(def)
			switch value := resolve.Assigned(def); {
			case def.Kind() == ir.Param:
				t.parameter(def)
			case def.Kind() == ir.Func:
				t.results(def)
			case value.OK():
				t.trace(value)
			case def.File().Language == ir.Go && def == def.Parent().First(): // key, err := decode(...)
				t.trace(resolve.Assigned(def.Parent()))
			case def.Parent().Text() == "=": // const { KEY = "default" } = process.env
				t.trace(def.Parent().Child(ir.Value))
			}
		}
	}
}

// initialisers traces what a file's Config{Key: v} or Config(key=v) gives to a field.
func (t *tracer) initialisers(field *resolve.Variable, file *ir.File) {
	pairs := t.nodesBy(file, ir.Pair, "initialisers", func(pair ir.Node) string { return ir.LastPart(pair.Parent().First().Text()) + "." + pair.Text() })
	for _, pair := range lists.Head(pairs[field.Scope.Text()+"."+field.Name], maxVisits) {
		t.trace(pair.Child(ir.Value))
	}
}

// configured traces what the same file stores under the key of config["KEY"].
func (t *tracer) configured(read ir.Node) {
	entryOf := func(index ir.Node) string {
		if index.Kind() != ir.Index || nameOf(index) == "" {
			return ""
		}
		return nameOf(index.First()) + "." + nameOf(index)
	}
	stores := t.nodesBy(read.File(), ir.Assign, "entries", func(assign ir.Node) string { return entryOf(assign.Child(ir.Target)) })
	for _, assign := range lists.Head(stores[entryOf(read)], maxVisits) {
		t.trace(resolve.Assigned(assign.Child(ir.Target)))
	}
}

// annotatedDefault finds the default in Spring's @Value("${name:default}").
func (t *tracer) annotatedDefault(def ir.Node) {
	if def.Kind() != ir.Param {
		def = def.Parent()
	}
	for annotation := range def.Each(ir.Decorator) {
		text := annotation.Child(ir.Arg)
		if _, fallback, _ := strings.Cut(text.Text(), ":"); annotation.Child(ir.Callee).Text() == "Value" && len(fallback) > 1 && !strings.ContainsAny(fallback, "$#") {
			t.found = append(t.found, text)
		}
	}
}

func (t *tracer) parameter(param ir.Node) {
	t.trace(param.Child(ir.Value))
	entered := t.calls
	var calls []ir.Node
	if last := len(entered) - 1; last >= 0 { // the argument is that of the call which led here, and stands outside it
		calls, t.calls = entered[last:], slices.Clip(entered[:last])
	} else {
		calls = t.NearCallers(param.Parent())
	}
	for _, call := range calls {
		if !t.pass.IsTest(call.File().Path) {
			t.trace(call.ArgumentFor(param))
		}
	}
	t.calls = entered
}

func (t *tracer) call(call ir.Node) {
	callee := call.Child(ir.Callee)
	functions := t.Targets(call).Nodes(resolve.Function)
	for _, function := range functions {
		t.calls = append(t.calls, call)
		t.results(function)
		t.calls = t.calls[:len(t.calls)-1]
	}
	switch method, receiver := strs.PhraseOf(callee.Text()), callee.Child(ir.Object); {
	case functions != nil:
	case t.readsSection(call):
		t.trace(call.Argument(-1, "fallback"))
	case isLookup(call):
		t.found = append(t.found, call)
		t.trace(call.Argument(1, "default"))
	case method.Has("field") || slices.Equal(method, strs.Phrase{"or", "else"}):
		t.trace(call.Argument(0, "default"))
	case callee.Text() == "Or":
		t.trace(call.Last(ir.Arg))
	case !reencodes(call) || method.Has("join format sprintf concat append"):
	case receiver.OK() && !t.isLibrary(receiver):
		t.trace(receiver)
	default:
		t.trace(call.Child(ir.Arg))
	}
}

// results traces a function's first results.
func (t *tracer) results(function ir.Node) {
	for exit := range function.Find(ir.Return) {
		value := exit.Child(ir.Value)
		if value.Has(ir.Tuple) {
			value = value.First()
		}
		if exit.Enclosing(ir.Func) == function {
			t.trace(value)
		}
	}
}

// isLibrary reports whether a call's receiver is a module, a class or a codec, rather than the data.
func (t *tracer) isLibrary(receiver ir.Node) bool {
	return slices.ContainsFunc(lists.Head(t.Resolve(receiver), 1), func(ref resolve.Ref) bool {
		isModule := !ref.Value && !strs.ContainsFold(ref.Name, "env")
		return ref.Kind == resolve.External && (strs.ContainsFold(ref.Name, "coder") || (isModule && t.Origin(receiver).Kind() != ir.Binary))
	})
}

// readsSection reports whether a call is configparser's get, whose second argument is a name and no default.
func (t *tracer) readsSection(call ir.Node) bool {
	callee := call.Child(ir.Callee)
	if call.File().Language != ir.Python || callee.Text() != "get" || call.Count(ir.Arg) < 2 {
		return false
	}
	parser := callee.Child(ir.Object).Source()
	return slices.ContainsFunc(t.Resolve(callee).Names(), func(name string) bool { return strings.Contains(name, "ConfigParser") }) ||
		strs.Contains(call.File().Whole(), parser+".has_option(", parser+".has_section(", parser+".getboolean(")
}

// isLookup reports whether a call reads a setting by name, perhaps with a default.
func isLookup(call ir.Node) bool {
	method := call.Child(ir.Callee).Text()
	return call.Child(ir.Arg).OK() && (strs.OneOf(method, "get", "getenv", "getProperty", "getOrDefault", "getString", "setdefault", "config", "env") ||
		(method == "str" && call.Child(ir.Callee).Child(ir.Object).Text() == "env"))
}

// literals returns the non-empty strings and arrays of numbers that a value may be.
func (s *scan) literals(expr ir.Node) []ir.Node {
	var found []ir.Node
	for _, origin := range s.origins(expr) {
		first := origin.Child(ir.Item)
		switch constant, _ := s.Constant(origin); {
		case constant.Kind == ir.String && constant.Text != "":
			found = append(found, origin)
		case origin.Kind() == ir.List && first.Kind() == ir.String && len(first.Text()) > 1: // a list of keys
			found = append(found, first)
		case origin.Kind() == ir.List && origin.Count(ir.Item) >= 8 && first.Kind() != ir.Name && first.Kind() != ir.Index:
			found = append(found, origin)
		}
	}
	return found
}
