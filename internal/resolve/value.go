package resolve

import (
	"strings"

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
		return q.load(q.given(expr))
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
		if declared := q.typed(expr.Child(ir.Type)); declared.Known() && staticallyTyped(expr) {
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
	case ir.Other:
		if expr.Text() == "sequence_expression" { // as in (0, module.run)()
			return q.value(expr.Last(ir.Item))
		}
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
	return literalType(parent).Last(ir.Arg)
}

func (q *query) binary(expr ir.Node) Refs {
	switch expr.Text() {
	case "||", "??":
		return q.value(expr.Child(ir.Left)).with(q.value(expr.Child(ir.Right)))
	case "&&":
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
		return q.global(expr, expr.Text())
	case ir.Member:
		called := isCalled(expr) || (expr.File().Language == ir.Java && strings.HasSuffix(expr.Source(), "::"+expr.Text()))
		return q.value(expr.Child(ir.Object)).each(func(object Ref) Refs {
			return q.member(expr, object, expr.Text(), called).orUnknown()
		})
	}
	return q.value(expr)
}

// global looks up a name that no scope of its file binds.
func (q *query) global(at ir.Node, name string) Refs {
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

func (q *query) indexed(expr ir.Node) Refs {
	key := expr.Child(ir.Key)
	return q.value(expr.Child(ir.Object)).each(func(object Ref) Refs {
		switch {
		case object.Kind == Function || object.Kind == Class: // type arguments
			return Refs{object}
		case key.Kind() == ir.String && (expr.File().Language == ir.JavaScript || object.Node.Kind() == ir.Map):
			if object.Node.Kind() == ir.Map {
				return q.load(q.entry(object.Node, key.Text())).orUnknown()
			}
			return q.load(q.member(expr, object, key.Text(), false)).orUnknown()
		}
		return q.element(object)
	})
}

// element returns what indexing or iterating a value gives.
func (q *query) element(container Ref) Refs {
	switch container.Kind {
	case External:
		if container.Node.Kind() == ir.Param {
			return q.typed(container.Node.Child(ir.Type))
		}
		if written := container.Node.Last(ir.Arg); written.OK() {
			return q.typed(written)
		}
		return externalValue(container.Name + sequence)
	case Instance:
		if underlying := container.Node.Child(ir.Base); container.Node.File().Language == ir.Go && underlying.Child(ir.Arg).OK() {
			return q.typed(underlying.Last(ir.Arg))
		}
	case Literal:
		items := unknown // more may be added later
		for item := range container.Node.Each(ir.Item) {
			if len(items) >= maxRefs {
				break
			}
			items = items.with(q.value(item))
		}
		return items
	}
	return unknown
}
