package flow

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// runFile runs each part of the file that may start a flow.
func (m *machine) runFile() {
	root := m.file.Root()
	m.findAliases(root)
	functions := outermost(root)
	m.spreadLibrary(functions)
	m.spreadThroughFields(functions)
	m.runEntries(root, functions)
	m.runAdapted(root)
	if len(m.saved) > 0 { // what reads them may be written first
		clear(m.ranAsEntry)
		m.runEntries(root, functions)
	}
}

func (m *machine) runEntries(root ir.Node, functions []ir.Node) {
	if m.survey(root).worthRunning() {
		m.start(func() {
			m.frame.function = root
			m.run(root)
		})
	}
	if m.language == ir.Python && strings.Contains(m.file.Source, "template") {
		for text := range root.Find(ir.String) {
			if namesView(text) {
				m.start(func() { m.checkNamedView(text) })
			}
		}
	}
	for _, function := range functions {
		if m.survey(function).worthRunning() && !m.ranAsEntry[function] {
			m.runOutermost(function)
		}
	}
}

// runOutermost runs a function as an entry point. Other files' routes to it are looked for only once it has a flaw to lose.
func (m *machine) runOutermost(function ir.Node) {
	handler, before := m.handlerOf(function), len(m.result.Flows)
	run := func() { m.runDecorated(functionObject(function), handler) }
	m.start(run)
	if handler != nil && m.language == ir.JavaScript && len(m.result.Flows) > before && m.isGuardedElsewhere(function) {
		m.truncate(before)
		m.start(run)
	}
}

// outermost returns the functions at or below a node that lie in no other such function.
func outermost(node ir.Node) []ir.Node {
	var functions []ir.Node
	node.Walk(func(n ir.Node) bool {
		if n.Kind() == ir.Func && n.Child(ir.Body).OK() {
			functions = append(functions, n)
		}
		return n.Kind() != ir.Func
	})
	return functions
}

// runEntry runs a function as a framework, or a caller outside the project, would.
// given is what its decorators pass, if it has any.
func (m *machine) runEntry(target *object, handler *model.Handler, given *call) {
	f := m.newFrame(target)
	function := f.function
	f.entry, f.handler = true, handler
	if owner := m.index.Owner(function); owner.OK() && f.self == nil {
		f.self = objectValue(&object{ref: resolve.Ref{Kind: resolve.Instance, Node: owner}, open: true, scope: target.scope})
	}
	m.metRequest = m.metRequest || handler != nil
	library := (handler == nil || handler.Guessed()) && m.survey(function).library
	m.loadGlobals()
	m.invoke(f, func() {
		m.assumeRouteFacts(m.routeFacts[function])
		if handler != nil && handler.Fields {
			m.fillSettable(f)
		}
		for decorator := range function.Each(ir.Decorator) {
			if decorator.Kind() == ir.Call && m.models.Marks.Has(decorator.Child(ir.Callee).Text()) {
				c := m.prepare(decorator)
				m.nameCallee(c, nil)
				m.applyMarks(c)
			}
		}
		if handler != nil && f.self != nil {
			m.runMarkingMethods(f.self, handler.After)
		}
		m.bindReceiver(f)
		for param := range function.Each(ir.Parameter) {
			if f.self != nil && function.TakesSelf() && param == function.Child(ir.Parameter) {
				m.assign(param, f.self)
			} else if v := m.passedOn(given, param); v != nil {
				m.bindParameter(f, param, v)
			} else {
				v := m.parameter(param, handler, library)
				m.metRequest = m.metRequest || m.isRequest(v)
				m.bindParameter(f, param, v)
			}
		}
	})
	if m.metRequest {
		m.saveGlobals()
	}
}

// runMarkingMethods runs those of an object's named methods that may set a mark, such as the response's type.
func (m *machine) runMarkingMethods(self *value, names []string) {
	marks := func(node ir.Node) bool { return node.Role() == ir.Callee && m.models.Marks.Has(node.Text()) }
	for _, name := range names {
		for _, method := range runnable(m.property(self, name)) {
			if function := method.function(); function.Any(marks) {
				m.forceCall(method, &call{node: function})
			}
		}
	}
}

// fillSettable puts input into the text fields that a framework sets before it calls a method.
func (m *machine) fillSettable(f *frame) {
	for setter := range m.index.Owner(f.function).Child(ir.Body).Each(ir.Item) {
		param := setter.Child(ir.Parameter)
		if name, found := accessor(setter.Text(), "set"); found && param.Child(ir.Type).Text() == "String" {
			m.store(f.self.objects[0], name, labelled(m.parameterLabels(&model.Source{Safe: textOnly}, param)), true)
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
