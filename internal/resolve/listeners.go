package resolve

import (
	"go/token"
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// Listeners returns the functions that a bus, which picks them by a message's class, may give
// an instance of a class to. MessageParameter says which parameter takes it.
func (x *Index) Listeners(from, class ir.Node) []ir.Node {
	var listeners []ir.Node
	for _, file := range x.holding(from, listensTopic, class.Text()) {
		for function := range file.Root().Find(ir.Func) {
			if messageOf(function) == class.Text() && slices.Contains(x.Resolve(MessageParameter(function).Child(ir.Type)).Nodes(Instance), class) {
				listeners = append(listeners, function)
			}
		}
	}
	return listeners
}

// MessageParameter returns the parameter in which a listener takes its message. Go's first one is a context.
func MessageParameter(function ir.Node) ir.Node {
	if function.File().Language != ir.Java {
		return function.Last(ir.Parameter)
	}
	for param := range function.Each(ir.Parameter) {
		if param.DecoratorNamed("Observes", "ObservesAsync").OK() {
			return param
		}
	}
	return function.Child(ir.Parameter)
}

// messageOf returns the name of the class that a function listens for, if it looks like a listener.
func messageOf(function ir.Node) string {
	param := MessageParameter(function)
	message := ir.LastPart(param.Child(ir.Type).Text())
	if !token.IsExported(message) || !function.Child(ir.Body).OK() {
		return ""
	}
	listens := false
	switch function.File().Language {
	case ir.Go:
		listens = function.Count(ir.Parameter) == 2 && function.Child(ir.Parameter).Child(ir.Type).Text() == "context.Context"
	case ir.Java:
		listens = function.DecoratorNamed("EventListener", "TransactionalEventListener", "ApplicationModuleListener", "Subscribe", "CommandHandler", "QueryHandler", "EventHandler").OK() ||
			param.DecoratorNamed("Observes", "ObservesAsync").OK() || function.Text() == "onApplicationEvent"
	case ir.JavaScript:
		listens = strs.OneOf(function.Text(), "execute", "handle") && function.IsMethod()
	}
	if !listens {
		return ""
	}
	return message
}
