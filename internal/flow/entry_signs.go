package flow

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// isKnownHandler reports whether a function is a handler by more than what it reads.
func (m *machine) isKnownHandler(function ir.Node) bool {
	handler := m.handlerOf(function)
	return handler != nil && !handler.Guessed()
}

// readsRequest reports whether a function uses the last parameter of a handler's signature as a request, and only a framework calls it.
func (m *machine) readsRequest(function ir.Node, handler *model.Handler) bool {
	param := ownParameters(function)[len(handler.Signature)-1]
	variable := m.index.Variable(param)
	if variable == nil || !slices.ContainsFunc(m.index.Uses(variable), func(use ir.Node) bool { return m.readsPart(use, handler.Reads) }) {
		return false
	}
	if m.isRequest(m.typed(unknown, param.Child(ir.Type))) {
		return false
	}
	if taker := function.Parent(); function.Role() == ir.Arg { // map and its like pass the program's own values
		return taker.Child(ir.Arg).Kind() == ir.String || !m.models.Propagators.Has(taker.Child(ir.Callee).Text())
	}
	name := resolve.CalledAs(function)
	return !m.calledInFile(name) || strings.EqualFold(name, "get") // which every mapping has too
}

// readsPart reports whether something is taken by key from one of a value's members, which the project does not declare.
func (m *machine) readsPart(owner ir.Node, members []string) bool {
	member := owner.Parent()
	if owner.Role() != ir.Object || member.Kind() != ir.Member || !slices.Contains(members, member.Text()) {
		return false
	}
	return isReadByKey(member) && len(m.index.Definitions(member)) == 0
}

// isReadByKey reports whether a value is used as in v.name, v["name"], v("name") or {name} = v, and not as a text or a list is.
func isReadByKey(v ir.Node) bool {
	isKey := func(key ir.Node) bool { return key.Kind() == ir.String && !strings.ContainsAny(key.Text(), " \n") }
	switch use := v.Parent(); {
	case v.Role() == ir.Callee:
		return isKey(use.Child(ir.Arg))
	case use.Kind() == ir.Index:
		return isKey(use.Child(ir.Key)) && use.Role() != ir.Target
	case use.Role() == ir.Callee:
		return slices.Contains([]string{"get", "getlist", "query", "param", "json", "formData"}, use.Text())
	case use.Kind() == ir.Member:
		return use.Text() != "length" && use.Role() != ir.Target
	default:
		return use.Kind() == ir.Assign && use.Child(ir.Target).Kind() == ir.Map
	}
}
