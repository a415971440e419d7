package symbolic

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// assignment follows an Assign, and returns its value.
func (r *run) assignment(node ir.Node) *Term {
	target, value := node.Child(ir.Target), r.assigned(node)
	switch operator := node.Text(); {
	case operator == "<-":
		r.eval(target).addOrigin(value.origin | r.control())
		r.escape(value)
		return value
	case operator != "=" && operator != "":
		value = r.combine(strings.TrimSuffix(operator, "="), r.eval(target), value)
	case r.language == ir.Go && node.Child(ir.Value).Kind() == ir.Name && value.owner == ofProduct && value.Form != Symbol:
		copied := *value.current()
		copied.copyOf, copied.fields = value, nil
		value = &copied
	case r.language == ir.Java && isPrimitive(node.Child(ir.Type).Text()) && value.Form == Invocation:
		value.nonNull = true
	}
	if r.phase == inBody {
		r.noteAssignment(node, value)
	}
	for target := range node.Each(ir.Target) {
		r.bind(target, value)
	}
	return value
}

// noteAssignment notes what an assignment in the test's body does besides binding: check a type, drop a check, or run other code.
func (r *run) noteAssignment(node ir.Node, value *Term) {
	target, expr := node.Child(ir.Target), node.Child(ir.Value)
	isBlank := target.Text() == "_"
	if node.Child(ir.Type).OK() && (isBlank || r.language == ir.JavaScript && r.test.Says(" type ", " types ", " typed ", "assignable")) {
		r.checkTypes(node)
	}
	if expr.OK() && (isPredicate(value) || isError(value) && isBlank) && r.isUnread(target) {
		r.discard(expr, value)
	}
	if value.Form == Closure && r.isReadByOthers(r.index.Variable(target)) {
		r.escape(value)
	}
	holder := target.Child(ir.Object)
	if target.Kind() == ir.Member && r.language == ir.JavaScript && r.index.Variable(holder) != nil && r.eval(holder).FromProduct() {
		r.noteAction() // it may run a setter
	}
}

func (r *run) assigned(node ir.Node) *Term {
	expr, written := node.Child(ir.Value), node.Child(ir.Type)
	switch {
	case expr.OK():
		return r.eval(expr)
	case r.language != ir.Go:
		return undefined()
	}
	if value := zero(written); value.Form != Opaque && node.Child(ir.Target).Kind() != ir.List {
		return value
	}
	if written.Child(ir.Body).OK() {
		return unknown("struct") // its fields may be of the product's types
	}
	if _, class := r.structOf(written); class != nil && class.Form != Symbol {
		return r.instantiated(record(), class)
	}
	return r.ofType(written, "zero")
}

func (r *run) isUnread(target ir.Node) bool {
	variable := r.index.Variable(target)
	return target.Kind() == ir.Name && (target.Text() == "_" || variable == nil || !slices.ContainsFunc(r.uses(variable), func(use ir.Node) bool {
		return use.Parent().Child(ir.Target).Text() != "_" && !isLogging(testmodel.LastName(use.Enclosing(ir.Call)))
	}))
}

// bind gives a value to a name, member, item or pattern.
func (r *run) bind(target ir.Node, value *Term) {
	switch target.Kind() {
	case ir.Name, ir.Param:
		if variable := r.index.Variable(target); variable != nil {
			r.reassign(r.cellOf(variable), value)
		}
		r.bind(target.Child(ir.Target), value)
	case ir.Member:
		if variable := r.index.Variable(target); variable != nil && r.language == ir.Java {
			r.reassign(r.cellOf(variable), value)
		} else {
			r.store(r.eval(target.Child(ir.Object)), literal(ir.String, target.Text()), value)
		}
	case ir.Index:
		r.store(r.eval(target.Child(ir.Object)), r.eval(target.Child(ir.Key)), value)
	case ir.Unary:
		r.mutate(r.eval(target.Child(ir.Value)), value)
	case ir.Assign:
		if value.isNull() {
			value = r.eval(target.Child(ir.Value))
		}
		r.bind(target.Child(ir.Target), value)
	case ir.Spread:
		r.bind(target.Child(ir.Value), r.element(value, "rest"))
	case ir.List, ir.Map:
		r.unpack(target, value)
	}
}

func (r *run) unpack(pattern ir.Node, value *Term) {
	index := 0
	for item := range pattern.Each(ir.Item) {
		switch {
		case item.Kind() == ir.Pair:
			r.bind(item.Child(ir.Value), r.member(ir.Node{}, value, item.Text()))
		case item.Kind() == ir.Spread, r.language == ir.Go && index == 0 && (value.Form != Sequence || value.nonNull):
			r.bind(item, value)
		default:
			r.bind(item, r.item(value, number(float64(index))))
		}
		index++
	}
}

// store follows holder[key] = value.
func (r *run) store(holder, key, value *Term) {
	r.epoch++
	switch {
	case holder.Form == Double:
		r.configure(holder, key.Text, value)
	case key.Form == Literal && (holder.Form == Record || holder.Form == object) && holder.owner == ofLibrary:
		r.reassign(holder.field(key.Text), value)
		holder.open = true
		holder.addOrigin(value.origin | r.control())
		if value.mutable() {
			value.within = holder
		}
		if holder.escaped && holder != r.self {
			r.escape(value)
		}
		holder.escaped = holder.escaped || r.callbacks > 0
	case holder.mutable() && holder.origin&fromAmbient == 0:
		r.mutate(holder, key, value)
	default:
		if value.Form == Double {
			holder.field(key.Text).value = value
		}
		r.escape(value)
		if holder.owner == ofProduct && holder.Form != Symbol {
			holder.history = r.operation("with", holder, entry(key.Text, value))
			r.lastValue = holder.history
		}
	}
}
