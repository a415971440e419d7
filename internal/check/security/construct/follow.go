package construct

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// destination is a named place that a value reaches: a variable, field, key or
// parameter, a function that returns it, or with called set a call that takes it.
type destination struct {
	name   string
	node   ir.Node
	called bool
}

// maxVisits bounds each walk along a value's way.
const maxVisits = 400

// follower walks from a value to what is made of it, regardless of the order of statements.
type follower struct {
	*scan
	visit   func(destination) bool // whether to go on from there
	seen    map[ir.Node]bool
	records bool // whether a record counts as made of its fields
}

func (s *scan) follow(value ir.Node, visit func(destination) bool) {
	(&follower{scan: s, visit: visit, seen: map[ir.Node]bool{}}).from(value, true)
}

// followFilled follows what a call has written into a buffer.
func (s *scan) followFilled(buffer ir.Node, visit func(destination) bool) {
	(&follower{scan: s, visit: visit, seen: map[ir.Node]bool{}}).into(buffer, true)
}

// from follows a value outwards. mayReturn is unset within a function that the walk
// came into by an argument, whose other callers do not get this value.
func (f *follower) from(value ir.Node, mayReturn bool) {
	if f.seen[value] || len(f.seen) > maxVisits {
		return
	}
	f.seen[value] = true
	switch parent := value.Parent(); parent.Kind() {
	case ir.Assign:
		if value.Role() == ir.Value {
			f.assigned(parent, value, mayReturn)
		}
	case ir.Return:
		f.returned(parent.Enclosing(ir.Func), mayReturn)
	case ir.Call:
		f.passed(parent, value, mayReturn)
	case ir.Pair:
		if value.Role() == ir.Value && f.visit(destination{name: parent.Text(), node: parent}) && f.records {
			f.from(parent, mayReturn)
		}
	case ir.Binary:
		if !strs.OneOf(parent.Text(), "==", "!=", "<", ">", "<=", ">=", "in", "instanceof", "&&") {
			f.from(parent, mayReturn)
		}
	case ir.List:
		if parent.Has(ir.Tuple) && parent.Parent().Kind() == ir.Assign && parent.Parent().Child(ir.Target).Kind() == ir.List {
			f.assigned(parent.Parent(), value, mayReturn)
		} else if !parent.Has(ir.Tuple) || parent.Parent().Kind() != ir.Return || f.records || value == parent.First() {
			f.from(parent, mayReturn)
		}
	case ir.Member:
		if parent.Role() == ir.Callee {
			f.from(parent, mayReturn)
		}
	case ir.Choice, ir.Slice, ir.Index, ir.Template, ir.Cast, ir.Await, ir.Spread, ir.Unary, ir.Comprehension, ir.Map:
		if value.Role() != ir.Test && (parent.Kind() != ir.Slice || value.Role() == ir.Object) {
			f.from(parent, mayReturn)
		}
	}
}

func (f *follower) assigned(assign, value ir.Node, mayReturn bool) {
	for target := range assign.Each(ir.Target) {
		if target.Kind() != ir.List {
			f.into(target, mayReturn)
			continue
		}
		for item := range target.Children() {
			if resolve.Assigned(item) == value || (value.Role() == ir.Value && item == target.First()) {
				f.into(item, mayReturn)
			}
		}
	}
}

// into follows a value that is stored in a target, or in a part of it.
func (f *follower) into(target ir.Node, mayReturn bool) {
	for target.Kind() == ir.Slice || target.Kind() == ir.Unary || (target.Kind() == ir.Index && nameOf(target) == "") {
		if key := target.Child(ir.Key); key.Kind() == ir.Name && !f.visit(destination{name: key.Text(), node: key, called: true}) {
			return
		}
		target = target.First()
	}
	if !target.OK() || !f.visit(destination{name: nameOf(target), node: target}) {
		return
	}
	if variable := f.Variable(target); variable != nil {
		for _, use := range remember(f.scan, variable.Defs[0], "uses", func() []ir.Node { return f.Uses(variable) }) {
			if len(f.seen) > maxVisits {
				return
			}
			f.from(use, mayReturn)
		}
	}
}

func (f *follower) returned(function ir.Node, mayReturn bool) {
	if !function.OK() || !mayReturn || !f.visit(destination{name: resolve.CalledAs(function), node: function}) {
		return
	}
	if function.Role() == ir.Arg {
		f.from(function, true)
	} else if resolve.CalledAs(function) != "" && !f.records {
		for _, call := range f.NearCallers(function) {
			f.from(call, true)
		}
	}
}

func (f *follower) passed(call, value ir.Node, mayReturn bool) {
	callee := call.Child(ir.Callee)
	if value.Role() == ir.Callee {
		f.from(call, mayReturn)
		return
	}
	name := ir.LastPart(callee.Text())
	if key := call.Child(ir.Arg); key.Kind() == ir.String && key != value && strs.PhraseOf(name).Has("set put add cookie") {
		f.visit(destination{name: key.Text(), node: key})
	}
	if !f.visit(destination{name: name, node: call, called: true}) {
		return
	}
	if functions := f.Targets(call).Nodes(resolve.Function); functions != nil {
		if param := parameterFor(functions[0], call, value); param.OK() {
			f.into(param, false)
		}
		if !strs.PhraseOf(name).Has("to encode format hex base str string hash digest join") {
			return
		}
	} else if receiver := callee.Child(ir.Object); strs.PhraseOf(name).Has("append push write add extend") && receiver.OK() {
		f.into(receiver, mayReturn)
	} else if strs.PhraseOf(name).Has("put fprintf encode") && isStaticallyTyped(call) && value != call.Child(ir.Arg) {
		f.into(call.Child(ir.Arg), mayReturn)
	}
	f.from(call, mayReturn)
}

// parameterFor returns the Param of a function that a call's argument goes to.
func parameterFor(function, call, arg ir.Node) ir.Node {
	for param := range function.Each(ir.Parameter) {
		if given := call.ArgumentFor(param); given == arg || (given.OK() && given.Parent() == arg) {
			return param
		}
	}
	return ir.Node{}
}

// helpersOf returns the project's functions, with bodies, that a call may run.
func (s *scan) helpersOf(call ir.Node) []ir.Node {
	helpers := s.Targets(call).Nodes(resolve.Function)
	if len(helpers) > 0 && !helpers[0].Child(ir.Body).OK() {
		helpers = s.Callees(call).Nodes(resolve.Function)
	}
	return slices.DeleteFunc(slices.Clone(helpers), func(helper ir.Node) bool { return !helper.Child(ir.Body).OK() })
}
