package resolve

import (
	"go/token"
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// Listeners returns the functions that a bus, which picks them by a message's class, may give
// an instance of a class to. The message is their last parameter.
func (x *Index) Listeners(from, class ir.Node) []ir.Node {
	var listeners []ir.Node
	for _, file := range x.holding(from, listensTopic, class.Text()) {
		for function := range file.Root().Find(ir.Func) {
			if messageOf(function) == class.Text() && slices.Contains(x.Resolve(function.Last(ir.Parameter).Child(ir.Type)).Nodes(Instance), class) {
				listeners = append(listeners, function)
			}
		}
	}
	return listeners
}

// messageOf returns the name of the class that a function listens for, if it looks like a listener.
func messageOf(function ir.Node) string {
	param := function.Last(ir.Parameter)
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
