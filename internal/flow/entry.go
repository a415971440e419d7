package flow

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// runEntry runs a function as a framework, or a caller outside the project, would.
// given is what its decorators pass, if it has any.
func (m *machine) runEntry(target *object, handler *model.Handler, given *call) {
	f := m.newFrame(target)
	function := f.function
	f.entry, f.handler = true, handler
	if owner := m.index.Owner(function); owner.OK() && f.self == nil {
		f.self = objectValue(&object{ref: resolve.Ref{Kind: resolve.Instance, Node: owner}, open: true, scope: target.scope})
	}
	m.exposed = m.exposed || handler != nil
	library := handler == nil && m.survey(function).library
	m.recall()
	m.invoke(f, func() {
		m.arriveBy(m.passages[function])
		if handler != nil && handler.Fields {
			m.fillSettable(f)
		}
		for decorator := range function.Each(ir.Decorator) {
			if decorator.Kind() == ir.Call && m.models.Marks.Has(decorator.Child(ir.Callee).Text()) {
				c := m.prepare(decorator)
				m.name(c, nil)
				m.applyMarks(c)
			}
		}
		m.bindReceiver(f)
		for param := range function.Each(ir.Parameter) {
			if f.self != nil && function.TakesSelf() && param == function.Child(ir.Parameter) {
				m.assign(param, f.self)
			} else if v := m.passedOn(given, param); v != nil {
				m.bindParameter(f, param, v)
			} else {
				m.bindParameter(f, param, m.parameter(param, handler, library))
			}
		}
	})
	if m.exposed {
		m.remember()
	}
}

// fillSettable puts input into the text fields that a framework sets before it calls a method.
func (m *machine) fillSettable(f *frame) {
	for setter := range m.index.Owner(f.function).Child(ir.Body).Each(ir.Item) {
		param := setter.Child(ir.Parameter)
		if name, found := accessor(setter.Text(), "set"); found && param.Child(ir.Type).Text() == "String" {
			m.store(f.self.objects[0], name, labelled(m.enterAt(&model.Source{Safe: textOnly}, param)), true)
		}
	}
}

// isPublic reports whether a function's callers may lie out of our sight. One that is
// private and used in its file gets its parameters from those uses.
func (m *machine) isPublic(function ir.Node) bool {
	name := resolve.CalledAs(function)
	if name == "" && function.Parent().Kind() != ir.Export {
		return false
	}
	switch m.language {
	case ir.Python:
		if !strings.HasPrefix(name, "_") && !function.Enclosing(ir.Func).OK() {
			return true
		}
	case ir.JavaScript:
		if m.exported(function, name) {
			return true
		}
	default:
		if function.Has(ir.Exported) {
			return true
		}
	}
	return !m.calledInFile(name) && !function.Enclosing(ir.Func).OK()
}

func (m *machine) exported(function ir.Node, name string) bool {
	parent := function.Parent()
	if function.Has(ir.Private) || strings.HasPrefix(name, "_") {
		return false
	}
	if function.Has(ir.Exported) || parent.Has(ir.Exported) || parent.Kind() == ir.Export || parent.Kind() == ir.Pair ||
		parent.Parent().Kind() == ir.Class || parent.Child(ir.Target).Kind() == ir.Member {
		return true
	}
	variable := m.index.Variable(function)
	if variable == nil {
		variable = m.index.Variable(parent.Child(ir.Target))
	}
	return variable != nil && slices.ContainsFunc(m.index.Uses(variable), func(use ir.Node) bool { return use.Role() == ir.Value })
}

// parameter returns what an outside caller passes.
func (m *machine) parameter(param ir.Node, handler *model.Handler, library bool) *value {
	if source := m.models.Parameters[param.Text()]; source != nil {
		return labelled(m.enterAt(source, param))
	}
	declared := m.index.Resolve(param.Child(ir.Type))
	if source := m.annotatedSource(param); source != nil {
		return m.withType(m.constrained(labelled(m.enterAt(source, param)), param), declared)
	}
	if v := m.dependency(param, handler); v != nil {
		return v
	}
	plain := m.withType(unknown, declared)
	switch role := m.roleOf(param, handler); {
	case role == model.StoredInput:
		return labelled(m.enterAt(&model.Source{Origin: model.Stored}, param))
	case strings.HasPrefix(role, model.ClassIn):
		return m.instanceOf(m.index.Owner(param.Parent()), strings.TrimPrefix(role, model.ClassIn))
	case role == model.Input && len(handler.Keys) > 0:
		return m.inputAt(handler.Keys, param)
	case role == model.Input && !m.isCarrier(plain):
		labels := m.enterAt(&model.Source{Safe: model.NoSQL}, param)
		if isSegment(handler.Routes, param.Text()) {
			labels = flagged(labels, confined)
		}
		return m.withType(m.constrained(labelled(labels), param), declared)
	case role != model.Skip && role != model.Input && !m.isCarrier(plain):
		return m.sourced(m.external(role, false), param)
	case library && !m.isCarrier(plain) && holdsText(plain):
		labels := m.enterAt(&model.Source{Origin: model.Parameter}, param)
		labels[0].datum.private = !m.isPublic(param.Parent())
		labels[0].datum.relayed = m.calledInFile(resolve.CalledAs(param.Parent()))
		data := m.withType(m.conformed(labelled(labels), m.typeSchema(param.Child(ir.Type), 1)), declared)
		if param.Has(ir.Rest) && param.Has(ir.Named) { // the keywords are the programmer's
			return objectValue(&object{shape: dictionary, rest: cell{value: data}})
		}
		return data
	}
	return m.sourced(plain, param)
}

// instanceOf returns an instance of the class that an attribute of a class holds.
func (m *machine) instanceOf(class ir.Node, attribute string) *value {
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
	labels, mapping := m.enterAt(&model.Source{Safe: model.NoSQL}, param), &object{shape: dictionary, rest: cell{value: unknown}}
	for _, key := range keys {
		m.store(mapping, key, m.conformed(labelled(partOf(labels, key)), m.passages[param.Parent()].schema), true)
	}
	return objectValue(mapping)
}

// holdsText reports whether a value of a declared type may hold a caller's text: it is no library's handle.
func holdsText(v *value) bool {
	return len(v.names) == 0 || slices.ContainsFunc(v.names, func(name string) bool { return !strings.Contains(name, ".") || name == "pathlib.Path" })
}

func (m *machine) isCarrier(v *value) bool {
	return slices.ContainsFunc(v.names, func(name string) bool { return m.models.Carriers[name] })
}

func (m *machine) enterAt(source *model.Source, param ir.Node) []label {
	labels := m.enter(source, param.File().Path+"#"+strconv.Itoa(param.ID()), param)
	labels[0].datum.name = param.Text()
	return labels
}

func (m *machine) annotatedSource(param ir.Node) *model.Source {
	for decorator := range param.Each(ir.Decorator) {
		if source, found := lookUp(m, &m.models.Annotations, decorator.Uncalled()); found {
			return source
		}
	}
	return nil
}

// lookUp finds the entry for what a name or member resolves to.
func lookUp[T any](m *machine, index *model.Index[T], node ir.Node) (entry T, found bool) {
	_, last := model.Split(node.Text())
	if !index.Has(last) {
		return entry, false
	}
	return index.First(m.staticOwners(node, last), last)
}

func (m *machine) staticOwners(node ir.Node, last string) []string {
	var owners []string
	if node.Kind() != ir.Member {
		owners = []string{model.NoReceiver}
	}
	for _, name := range m.index.Resolve(node).Names() {
		if owner, member := model.Split(name); member == last && owner != "" {
			owners = append(owners, m.spell(owner))
		} else if member == last {
			owners = append(owners, "")
		}
	}
	return owners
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
	return strs.Contains(annotation, ".validation.", "swagger") || strings.HasSuffix(annotation, "Nullable")
}

func ownParameters(function ir.Node) []ir.Node {
	params := slices.Collect(function.Each(ir.Parameter))
	if function.TakesSelf() && len(params) > 0 {
		return params[1:]
	}
	return params
}
