package flow

import (
	"slices"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// survey is what one pass over a function's nodes shows. Most functions mention
// no source and no sink, and are never run.
type survey struct {
	source  bool // it reads a source, or is a handler
	sink    bool
	library bool // it may put a parameter into a query, a command or code
	calls   bool
}

func (s *survey) worthRunning() bool { return s.source || s.sink || s.library }

// findAliases notes the file's own names for the things that the models name.
func (m *machine) findAliases(root ir.Node) {
	m.aliases = map[string]bool{}
	for imported := range root.Find(ir.Import) {
		m.aliases[imported.Child(ir.Target).Text()] = true
	}
	if m.language != ir.Python && m.language != ir.JavaScript {
		return
	}
	root.Walk(func(node ir.Node) bool {
		if node.Kind() == ir.Assign && slices.Contains([]ir.Kind{ir.Member, ir.Call, ir.Name}, node.Child(ir.Value).Kind()) {
			for name := range node.Child(ir.Target).Find(ir.Name) {
				m.aliases[name.Text()] = true
			}
		}
		return node.Kind() != ir.Func && node.Kind() != ir.Class && node.Kind() != ir.Assign
	})
}

// spreadLibrary marks the functions that call one of the file's which has a library's sink.
func (m *machine) spreadLibrary(functions []ir.Node) {
	reaching := map[string]bool{}
	for round := 0; round < libraryDepth; round++ {
		before := len(reaching)
		for _, function := range functions {
			s := m.survey(function)
			if !s.library && before > 0 {
				s.library = function.Any(func(node ir.Node) bool { return node.Role() == ir.Callee && reaching[node.Text()] })
			}
			if s.library {
				reaching[resolve.CalledAs(function)] = true
			}
		}
		if len(reaching) == before {
			return
		}
	}
}

// spreadThroughFields marks the methods that read a field which another of the file's may fill from a source.
func (m *machine) spreadThroughFields(functions []ir.Node) {
	filled := map[string]bool{}
	for _, function := range functions {
		if !function.IsMethod() || !m.survey(function).source {
			continue
		}
		for assignment := range function.Find(ir.Assign) {
			if target := assignment.Child(ir.Target); isOwnField(target) {
				filled[target.Text()] = true
			}
		}
	}
	if len(filled) == 0 {
		return
	}
	for _, function := range functions {
		if s := m.survey(function); !s.source && s.calls {
			s.source = function.Any(func(node ir.Node) bool { return isOwnField(node) && filled[node.Text()] })
		}
	}
}

func isOwnField(node ir.Node) bool {
	owner := node.Child(ir.Object)
	return node.Kind() == ir.Member && (owner.Kind() == ir.This || owner.Kind() == ir.Name && owner.Text() == "self")
}

func callsAny(function ir.Node, names ...string) bool {
	return function.Any(func(node ir.Node) bool { return node.Role() == ir.Callee && slices.Contains(names, node.Text()) })
}

func (m *machine) calledInFile(name string) bool {
	if m.calledNames == nil {
		m.calledNames = map[string]bool{}
		for call := range m.file.Root().Find(ir.Call) {
			if callee := call.Child(ir.Callee).Text(); callee != call.Enclosing(ir.Func).Text() {
				m.calledNames[callee] = true
			}
		}
	}
	return m.calledNames[name]
}

// survey looks over a function with those in it, or over a module without its functions.
func (m *machine) survey(scope ir.Node) *survey {
	s := m.surveys[scope]
	if s != nil {
		return s
	}
	s = &survey{}
	m.surveys[scope] = s // before it is complete, since functions may call each other
	scope.Walk(func(node ir.Node) bool {
		switch node.Kind() {
		case ir.Func:
			if scope.Kind() == ir.Module {
				return false
			}
			s.source = s.source || m.handlerOf(node) != nil || len(m.argumentParsers(node)) > 0
		case ir.Class:
			return scope.Kind() != ir.Module
		case ir.Param:
			s.source, s.library = s.source || m.isSourceParameter(node), s.library || namesUserInput(node.Text())
		case ir.Call:
			s.calls = true
			m.surveyCall(s, node)
		case ir.Name:
			s.source = s.source || m.isSourceName(node)
		case ir.Member:
			m.surveyMember(s, node)
		case ir.Pair:
			s.sink = s.sink || m.models.Keys[node.Text()] != nil || m.language == ir.Go && m.models.Assignments.Has(node.Text())
		case ir.String:
			s.library = s.library || (isBuilding(node.Parent()) && looksLikeSQL(node.Text()))
		}
		return true
	})
	return s
}

// isBuilding reports whether a node puts the string in it together with something else.
func isBuilding(node ir.Node) bool {
	switch node.Kind() {
	case ir.Binary, ir.Template, ir.Member, ir.Call, ir.Assign:
		return true
	}
	return false
}

func (m *machine) isSourceParameter(param ir.Node) bool {
	if m.models.Parameters[param.Text()] != nil || m.annotatedSource(param) != nil || m.wrapperOf(param.Child(ir.Type), wrapperDepth).OK() {
		return true
	}
	written := param.Child(ir.Type)
	if _, last := model.Split(written.Text()); !m.models.RequestTypeNames[last] && !m.models.Types.Has(last) {
		return false
	}
	return m.isRequest(m.typed(unknown, written))
}

func (m *machine) isSourceName(node ir.Node) bool {
	name := node.Text()
	if len(m.models.Variables) > 0 && m.models.Variables[name] != nil {
		return true
	}
	if !m.models.RequestTypeNames[name] && !m.models.Sources.Has(name) {
		return false
	}
	if variable := m.index.Variable(node); variable != nil && variable.Local() && variable.Defs[0].Kind() != ir.Import {
		return false
	}
	return m.resolvesToSource(node)
}

func (m *machine) resolvesToSource(node ir.Node) bool {
	return slices.ContainsFunc(m.index.Resolve(node).Names(), func(name string) bool {
		name = m.spell(name)
		source, found := m.models.Sources.Named(name)
		return (found && source.Origin < model.Local) || m.models.RequestTypes[name]
	})
}

func (m *machine) surveyMember(s *survey, node ir.Node) {
	name := node.Text()
	if !s.source && (m.models.Sources.Has(name) || m.models.RequestTypeNames[name]) {
		s.source = m.resolvesToSource(node)
	}
	if node.Role() == ir.Target && !s.sink {
		sink, found := findEntry(m, &m.models.Assignments, node)
		s.sink = found && sink.Class&^commonClasses != 0
	}
}

// surveyCall notes whether a call may be a sink or register a handler, without running anything.
func (m *machine) surveyCall(s *survey, node ir.Node) {
	callee := node.Child(ir.Callee)
	_, name := model.Split(callee.Text())
	aliased := callee.Kind() == ir.Name && m.aliases[name]
	if !aliased && !m.models.Calls.Has(name) && !m.models.Registrations.Has(name) {
		return
	}
	c := &call{node: node, name: name}
	targets := m.index.Targets(node)
	if callee.Kind() == ir.Member && targets.Nodes(resolve.Function) == nil {
		m.addStaticOwners(c)
	} else {
		m.nameStatically(c, targets)
	}
	for sink := range m.models.Calls.Find(c.owners, c.name) {
		if sink.Form != model.FormRequest && !slices.ContainsFunc(sink.When, func(when model.Condition) bool {
			return when.Test == model.Looks || (when.Test == model.Called && !m.holds(when, c))
		}) {
			s.sink, s.library = s.sink || sink.Class&^commonClasses != 0, s.library || sink.Class&libraryClasses != 0
		}
	}
	if _, registers := m.models.Registrations.First(c.owners, c.name); registers && mayRegister(node) {
		s.source = true
	}
	if !s.library && buildsArgument(node) {
		s.library = slices.ContainsFunc(targets.Nodes(resolve.Function), func(function ir.Node) bool { return m.survey(function).library })
	}
}

func (m *machine) nameStatically(c *call, targets resolve.Refs) {
	var names []string
	for _, ref := range targets {
		if ref.Kind == resolve.External {
			names = append(names, m.spell(ref.Name))
		} else if ref.Kind == resolve.Function && m.models.Calls.Has(ref.Node.Text()) {
			names = append(names, m.index.QualifiedName(ref.Node))
		}
	}
	m.nameAfter(c, names)
}

// mayRegister rules out the many calls such as map.get(key) that share a name with a route's.
func mayRegister(call ir.Node) bool {
	args := call.Count(ir.Arg)
	last := call.Last(ir.Arg).Kind()
	return last == ir.Func || last == ir.Map || (args > 1 && last != ir.String && last != ir.Number && call.Child(ir.Arg).Kind() == ir.String) ||
		call.Child(ir.Callee).Text() == "createServer" || call.File().Language == ir.Python
}

func buildsArgument(call ir.Node) bool {
	for arg := range call.Each(ir.Arg) {
		if kind := arg.Kind(); kind == ir.Template || kind == ir.Binary || kind == ir.Name || kind == ir.Call {
			return true
		}
	}
	return false
}
