package flow

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// parameter returns what an outside caller passes.
func (m *machine) parameter(param ir.Node, handler *model.Handler, library bool) *value {
	if source := m.models.Parameters[param.Text()]; source != nil {
		return labelled(m.parameterLabels(source, param))
	}
	declared := m.index.Resolve(param.Child(ir.Type))
	if source := m.annotatedSource(param); source != nil {
		return m.withType(m.constrained(labelled(m.parameterLabels(source, param)), param), declared)
	}
	if v := m.parsedArgument(param); v != nil {
		return v
	}
	if v := m.dependency(param, handler); v != nil {
		return v
	}
	if v := m.providedByDecorator(param); v != nil {
		return v
	}
	if class := m.wrapperOf(param.Child(ir.Type), wrapperDepth); class.OK() {
		return m.wrapper(class, param, wrapperDepth)
	}
	plain := m.withType(unknown, declared)
	switch role := m.roleOf(param, handler); {
	case role == model.StoredInput:
		return labelled(m.parameterLabels(&model.Source{Origin: model.Stored}, param))
	case strings.HasPrefix(role, model.ClassIn):
		return m.instanceOfAttribute(m.index.Owner(param.Parent()), strings.TrimPrefix(role, model.ClassIn))
	case role == model.Input && len(handler.Keys) > 0:
		return m.inputAt(handler.Keys, param)
	case role == model.Input && !m.isRequest(plain):
		labels := m.parameterLabels(&model.Source{Safe: model.NoSQL}, param)
		if isSegment(handler.Routes, param) {
			labels = flagged(labels, confined)
		} else if strings.Contains(handler.Routes, "<path:"+param.Text()+">") { // Werkzeug's does not match a first slash
			labels = madeSafe(labels, relative)
		}
		return m.withType(m.constrained(labelled(labels), param), declared)
	case role != model.Skip && handler.Guessed():
		return m.withType(m.external(role, false), declared)
	case role != model.Skip && role != model.Input && !m.isRequest(plain):
		return m.labelIfSource(m.external(role, false), param)
	case library && !m.isRequest(plain) && holdsText(plain):
		labels := m.parameterLabels(&model.Source{Origin: model.Parameter}, param)
		labels[0].datum.private = !m.isPublic(param.Parent())
		labels[0].datum.calledInFile = m.calledInFile(resolve.CalledAs(param.Parent()))
		data := m.withType(m.conformed(labelled(labels), m.typeSchema(param.Child(ir.Type), 1)), declared)
		if param.Has(ir.Rest) && param.Has(ir.Named) { // the keywords are the programmer's
			return objectValue(&object{shape: dictionary, rest: cell{value: data}})
		}
		return data
	}
	return m.labelIfSource(plain, param)
}

// providedByDecorator returns the request data that a project's own Nest decorator picks for a parameter, or nil.
func (m *machine) providedByDecorator(param ir.Node) *value {
	if m.language != ir.JavaScript || m.detached > 0 {
		return nil
	}
	for decorator := range param.Each(ir.Decorator) {
		for _, variable := range m.index.Definitions(decorator.Uncalled()) {
			made := resolve.Assigned(variable.Defs[0])
			if factory := made.Child(ir.Arg); made.Child(ir.Callee).Text() == "createParamDecorator" && factory.Kind() == ir.Func {
				picked := unknown
				m.maybeRun(func() {
					picked = m.callBack(objectValue(functionObject(factory)), decorator, m.eval(decorator.Child(ir.Arg)), m.external("@nestjs/common.ExecutionContext", false))
				})
				if len(m.dataIn(picked)) > 0 {
					return picked
				}
			}
		}
	}
	return nil
}

// instanceOfAttribute returns an instance of the class that an attribute of a class holds.
func (m *machine) instanceOfAttribute(class ir.Node, attribute string) *value {
	if !class.OK() {
		return unknown
	}
	held := first(m.index.Member(resolve.Ref{Kind: resolve.Class, Node: class}, attribute).Nodes(resolve.Class))
	if !held.OK() {
		return unknown
	}
	return m.static(resolve.Refs{{Kind: resolve.Instance, Node: held}})
}

// inputAt returns a mapping that has input under some keys only.
func (m *machine) inputAt(keys []string, param ir.Node) *value {
	labels, mapping := m.parameterLabels(&model.Source{Safe: model.NoSQL}, param), &object{shape: dictionary, rest: cell{value: unknown}}
	for _, key := range keys {
		m.store(mapping, key, m.conformed(labelled(partOf(labels, key)), m.routeFacts[param.Parent()].schema), true)
	}
	return objectValue(mapping)
}

// holdsText reports whether a value of a declared type may hold a caller's text: it is no library's handle.
func holdsText(v *value) bool {
	return len(v.names) == 0 || slices.ContainsFunc(v.names, func(name string) bool { return !strings.Contains(name, ".") || name == "pathlib.Path" })
}

// roleOf returns what a handler's parameter is: input, a type, or nothing.
func (m *machine) roleOf(param ir.Node, handler *model.Handler) string {
	if handler == nil || len(handler.Parameters) == 0 {
		return model.Skip
	}
	position := slices.Index(ownParameters(param.Parent()), param)
	role := handler.Parameters[len(handler.Parameters)-1]
	switch {
	case position < 0:
		return model.Skip
	case position < len(handler.Parameters):
		role = handler.Parameters[position]
	case role != model.Input && role != model.Routed:
		return model.Skip
	}
	switch {
	case role == model.Routed && inRoute(handler.Routes, param.Text()):
		return model.Input
	case role == model.Routed || (role == model.Input && m.excepted(param, handler.Except)):
		return model.Skip
	}
	return role
}

// excepted reports whether a parameter is something that the framework supplies, by its name, type, default or annotation.
func (m *machine) excepted(param ir.Node, patterns []string) bool {
	listed := func(node ir.Node) bool { return matchesAny(patterns, ir.LastPart(node.Text())) }
	if param.Any(listed) {
		return true
	}
	for decorator := range param.Each(ir.Decorator) { // one that is no constraint asks a resolver of the project's for the value
		if !slices.ContainsFunc(m.index.Resolve(decorator.Uncalled()).Names(), isConstraint) {
			return true
		}
	}
	written := param.Child(ir.Type)
	if m.language != ir.Python || !written.OK() {
		return false
	}
	return strings.Contains(written.Source(), "Depends(") || slices.ContainsFunc(m.index.Definitions(written), func(alias *resolve.Variable) bool {
		return resolve.Assigned(alias.Defs[0]).Any(listed)
	})
}

func isConstraint(annotation string) bool {
	return strs.Contains(annotation, ".validation.", "swagger", ".openapi.") || strs.HasSuffix(annotation, "Nullable", "NonNull", "Nonnull", "NotNull")
}

func ownParameters(function ir.Node) []ir.Node {
	params := slices.Collect(function.Each(ir.Parameter))
	if function.TakesSelf() && len(params) > 0 {
		return params[1:]
	}
	return params
}
