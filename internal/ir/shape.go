package ir

import (
	"slices"
	"strings"
)

// LastPart returns what follows the last dot of a name, or all of a name without one.
func LastPart(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }

// Uncalled returns a Call's Callee, and any other node as it is. It makes the
// decorators @a.b and @a.b() alike.
func (n Node) Uncalled() Node {
	if n.Kind() == Call {
		return n.Child(Callee)
	}
	return n
}

// SimpleName returns the unqualified name of a node, or of a Call's Callee: "b" for
// a.b, a.b() and the type a.b.
func (n Node) SimpleName() string { return LastPart(n.Uncalled().Text()) }

// DecoratorNamed returns the first Decorator whose [Node.SimpleName] is among names.
func (n Node) DecoratorNamed(names ...string) Node {
	for decorator := range n.Each(Decorator) {
		if slices.Contains(names, decorator.SimpleName()) {
			return decorator
		}
	}
	return Node{}
}

// DeclaringClass returns the Class in whose Body the node stands directly. A Go
// method stands in none.
func (n Node) DeclaringClass() Node {
	if class := n.Parent().Parent(); class.Kind() == Class && n.Parent().Role() == Body {
		return class
	}
	return Node{}
}

// IsMethod reports whether a Func stands in a Class or has a Receiver.
func (n Node) IsMethod() bool { return n.Child(Receiver).OK() || n.DeclaringClass().OK() }

// TakesSelf reports whether a Func is a Python method whose first parameter is the
// instance or the class, which a call does not spell among its arguments.
func (n Node) TakesSelf() bool {
	first := n.Child(Parameter)
	return first.OK() && n.file.Language == Python && !first.Has(Rest) && n.DeclaringClass().OK() && !n.DecoratorNamed("staticmethod").OK()
}

// IsSuper reports whether the node is "super", or Python's super().
func (n Node) IsSuper() bool {
	if n.Kind() == Call && n.file.Language == Python {
		callee := n.Child(Callee)
		return callee.Kind() == Name && callee.Text() == "super"
	}
	return n.Kind() == This && n.Text() == "super"
}

// Entry returns the Value of a Map's first Pair with a key.
func (n Node) Entry(key string) Node {
	for item := range n.Each(Item) {
		if item.Kind() == Pair && item.Text() == key {
			return item.Child(Value)
		}
	}
	return Node{}
}

// Argument returns a Call's argument by keyword or else by position. Pass "" or
// -1 for the way in which it cannot be given.
func (n Node) Argument(position int, keyword string) Node {
	var positional Node
	index := 0
	for arg := range n.Each(Arg) {
		if arg.Kind() == Pair {
			if arg.Text() == keyword {
				return arg.Child(Value)
			}
			continue
		}
		if index == position {
			positional = arg
		}
		index++
	}
	return positional
}

// ArgumentFor returns what a Call gives for a Param of the function that it calls.
func (n Node) ArgumentFor(param Node) Node {
	position := param.Ordinal()
	if param.Parent().TakesSelf() {
		position--
	}
	return n.Argument(position, param.Text())
}

// Lead returns the text between the start of a node's line and the node.
func (n Node) Lead() string {
	if !n.OK() {
		return ""
	}
	return n.file.Source[n.file.LineSpan(n.Line()).Start:n.Span().Start]
}
