package symbolic

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
	"github.com/lingflow/lingflow/internal/testmodel"
)

// eval returns the term for an expression.
func (r *run) eval(node ir.Node) *Term {
	if !node.OK() {
		return undefined()
	}
	if r.outOfSteps() {
		return unknown("")
	}
	value := r.evaluate(node)
	if value.FromProduct() && value.Form != expectation && r.deadBecause == Sound && !r.stubbing {
		r.usedProduct = true
		if value.Form != Symbol || r.lastValue == nil {
			r.lastValue = value
		}
	}
	return value
}

func (r *run) evaluate(node ir.Node) *Term {
	switch node.Kind() {
	case ir.String, ir.Number, ir.Bool, ir.Regex:
		return literal(node.Kind(), LiteralText(node))
	case ir.Null:
		if node.Source() == "undefined" {
			return undefined()
		}
		return null()
	case ir.Name:
		return r.variable(node)
	case ir.This:
		return r.thisValue(node)
	case ir.TypeName:
		return r.typeNamed(node)
	case ir.Member:
		return r.member(node, r.eval(node.Child(ir.Object)), node.Text())
	case ir.Index:
		return r.item(r.eval(node.Child(ir.Object)), r.eval(node.Child(ir.Key)))
	case ir.Call:
		return r.call(node)
	case ir.Binary:
		return r.binary(node)
	case ir.Unary:
		return r.unary(node)
	case ir.Choice:
		return r.choice(node)
	case ir.List, ir.Map:
		return r.composite(node, node.Child(ir.Type))
	case ir.Pair:
		return r.pair(node, ir.Node{})
	case ir.Func, ir.Class:
		return r.definition(node, r.frame)
	case ir.Assign:
		return r.assignment(node)
	case ir.Comprehension:
		return r.comprehension(node)
	case ir.Template:
		return r.template(node)
	case ir.Yield:
		return r.yield(node)
	case ir.Await, ir.Cast:
		return r.castOrAwait(node)
	case ir.Switch:
		r.switchStatement(node)
		return unknown("switch")
	case ir.Error:
		r.markUnknown()
		return unknown("")
	}
	return r.combination(node)
}

// combination stands for syntax that only combines its parts: slices, spreads, JSX.
func (r *run) combination(node ir.Node) *Term {
	var parts []*Term
	for child := range node.Children() {
		if kind := child.Kind(); kind >= ir.Block && kind <= ir.Pass && kind != ir.Assign {
			r.statement(child)
		} else if kind != ir.Label {
			parts = append(parts, r.eval(child))
		}
	}
	operator := node.Text()
	switch node.Kind() {
	case ir.Spread:
		operator = "..."
	case ir.Slice:
		if part := sliceOf(parts[0], bounds(node, parts[1:])); part != nil {
			return part
		}
		operator = "slice"
	case ir.Element:
		r.noteProductCall() // JSX calls a factory that the source does not name
		r.escapeAll(parts)
		parts = append(parts, productValue("element"))
	case ir.Delete:
		for target := range node.Each(ir.Target) {
			r.mutate(r.eval(target.Child(ir.Object)))
		}
	}
	return r.operation(operator, parts...)
}

func (r *run) castOrAwait(node ir.Node) *Term {
	value := r.eval(node.Child(ir.Value))
	if node.Kind() == ir.Await && node.Child(ir.Value).Kind() == ir.Name && value.Form == Invocation {
		awaited := *value
		return &awaited
	}
	switch node.Text() {
	case "satisfies":
		r.checkTypes(node)
	case "assert":
		if node.Parent().Kind() == ir.Assign && node.Parent().Child(ir.Target).Kind() != ir.List && node.Child(ir.Type).OK() {
			r.record(Check{Node: node, Holds: r.operation("isa", value, &Term{Form: Symbol, Text: testmodel.LastName(node.Child(ir.Type))})})
		}
	}
	return value
}

func (r *run) yield(node ir.Node) *Term {
	value := r.eval(node.Child(ir.Value))
	if r.frame.onYield != nil {
		r.frame.onYield(value)
	} else {
		r.frame.yielded = append(r.frame.yielded, value)
	}
	return productValue("sent")
}

func (r *run) template(node ir.Node) *Term {
	var parts []*Term
	var text strings.Builder
	fixed, filled := true, false
	for item := range node.Each(ir.Item) {
		part := r.eval(item)
		parts = append(parts, part)
		text.WriteString(part.Text)
		fixed, filled = fixed && part.Form == Literal && part.origin == 0, filled || (part.Form == Literal && part.Text != "")
	}
	switch tag := node.Child(ir.Callee); {
	case tag.OK():
		return r.dispatch(node, r.eval(tag), parts)
	case fixed:
		return literal(ir.String, text.String())
	case filled:
		return r.libraryValue(r.operation("text", parts...))
	}
	return r.libraryValue(r.operation("format", parts...))
}

func (r *run) libraryValue(t *Term) *Term {
	t.owner = ofLibrary
	return t
}

func (r *run) unary(node ir.Node) *Term {
	value := r.eval(node.Child(ir.Value))
	switch operator := node.Text(); operator {
	case "!":
		if value.Form == Double {
			value = r.operation("called", value)
		}
		return Negate(value)
	case "&", "*", "+", "void":
		return value
	case "<-":
		r.awaitsCallback = r.awaitsCallback || r.productCalls > 0
		t := r.operation(operator, value)
		t.origin |= fromAmbient
		return t
	default:
		if amount, ok := value.Number(); ok && operator == "-" {
			return number(0 - amount)
		}
		return r.operation(operator, value)
	}
}

func (r *run) binary(node ir.Node) *Term {
	operator, left := node.Text(), r.eval(node.Child(ir.Left))
	if !strs.OneOf(operator, "&&", "||", "??") {
		right := r.eval(node.Child(ir.Right))
		r.bind(node.Child(ir.Target), left)
		return r.combine(operator, left, right)
	}
	needed := left
	if operator != "&&" {
		needed = Negate(left)
	}
	switch truth := decide(needed); {
	case operator == "??" && left.isNull(), operator != "??" && truth == always && left.origin == 0:
		return r.eval(node.Child(ir.Right))
	case truth == never && left.origin == 0 && operator != "??":
		r.noteDeadCode(node.Child(ir.Right), UnreachableAssertion)
		return left
	}
	var right *Term
	r.maybe(needed, func() { right = r.eval(node.Child(ir.Right)) })
	if right.Form == Closure {
		r.escape(right)
	}
	return r.operation(operator, left, right)
}

// combine applies a binary operator. Comparisons become "==", "<", "<=", "in", "isa" or "near".
func (r *run) combine(operator string, left, right *Term) *Term {
	switch operator {
	case "==", "is":
		return r.equal(left, right)
	case "!=", "is not":
		return Negate(r.equal(left, right))
	case ">", ">=":
		return r.combine(strings.Replace(operator, ">", "<", 1), right, left)
	case "<", "<=":
		if near := r.nearness(left, right); near != nil {
			return near
		}
		if near := r.nearness(right, left); near != nil {
			return Negate(near)
		}
	case "not in":
		return Negate(r.operation("in", left, right))
	case "instanceof":
		operator = "isa"
	case ",":
		return right
	}
	if folded := arithmetic(operator, left, right); folded != nil {
		return folded
	}
	if operator == "+" && left.Form == Sequence && right.Form == Sequence && left.isComplete() && right.isComplete() {
		return sequence(slices.Concat(left.Parts, right.Parts)...)
	}
	result := r.operation(operator, left, right)
	if !result.nonNull && (left.mutable() || right.mutable()) {
		result = &Term{Form: Invocation, Parts: append([]*Term{{Form: Symbol, Text: operator}}, result.Parts...), origin: result.origin, owner: result.owner, epoch: r.epoch}
	}
	return result
}

func (r *run) equal(left, right *Term) *Term {
	left, right = r.uncopied(left, right), r.uncopied(right, left)
	if left.Is("approx", "diff") && !right.Is("approx") || (left.Form == Literal && right.Form != Literal) {
		left, right = right, left
	}
	switch {
	case right.Is("approx"):
		return r.operation("near", left, right.Parts[0], right.Parts[1])
	case left.Is("diff") && right.isEmptyText():
		return r.equal(left.Parts[0], left.Parts[1])
	case right.Is("diff") && left.isEmptyText():
		return r.equal(right.Parts[0], right.Parts[1])
	case right.Literal == ir.Bool && (isPredicate(left) || r.language == ir.Go || r.language == ir.Java) && left.Form != Literal:
		if decide(right) == never {
			return Negate(left)
		}
		return left
	}
	return r.operation("==", left, right)
}

// nearness reads abs(a - b) < tolerance.
func (r *run) nearness(distance, tolerance *Term) *Term {
	if distance.Is("abs") && distance.Parts[0].Is("-") && len(distance.Parts[0].Parts) == 2 && tolerance.Form == Literal && tolerance.Text != "0" {
		return r.operation("near", distance.Parts[0].Parts[0], distance.Parts[0].Parts[1], tolerance)
	}
	return nil
}

func (r *run) choice(node ir.Node) *Term {
	condition := r.eval(node.Child(ir.Test))
	switch decide(condition) {
	case always:
		return r.eval(node.Child(ir.Then))
	case never:
		return r.eval(node.Child(ir.Else))
	}
	var then, otherwise *Term
	r.fork(condition, func() { then = r.eval(node.Child(ir.Then)) }, func() { otherwise = r.eval(node.Child(ir.Else)) })
	if then.Form == Literal && same(then, otherwise) {
		return &Term{Form: Literal, Literal: then.Literal, Text: then.Text, origin: condition.origin}
	}
	return r.either(condition, then, otherwise)
}
