package flow

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// closure returns a function or class, as written within a call or (scope nil) at the top.
func (m *machine) closure(node ir.Node, scope *frame) *value {
	ref := resolve.Ref{Kind: resolve.Function, Node: node}
	if node.Kind() == ir.Class {
		ref.Kind = resolve.Class
	}
	if scope == nil || scope.function.Kind() != ir.Func {
		return m.definition(ref)
	}
	o := &object{ref: ref, scope: scope}
	for f := scope; f != nil; f = f.outer {
		f.captured = true
	}
	scope.closures = append(scope.closures, o)
	return &value{objects: []*object{o}, truth: yes, fixed: true}
}

// definition returns the one value of a function, class, module or literal.
func (m *machine) definition(ref resolve.Ref) *value {
	if m.definitions[ref] == nil {
		m.definitions[ref] = &value{objects: []*object{{ref: ref}}, fixed: true}
		if ref.Kind == resolve.Literal {
			m.definitions[ref] = m.detach(func() *value { return m.withConstantsForgotten(m.eval(ref.Node)) })
		}
	}
	return m.definitions[ref]
}

// captured returns the variables of enclosing calls that a closure names.
func (m *machine) captured(closure *object) (cells []*cell) {
	if closure.scope == nil {
		return nil
	}
	for _, variable := range memoised(&m.freeVariables, closure.ref.Node, m.freeVariablesOf) {
		for f := closure.scope; f != nil; f = f.outer {
			if c := f.variables.find(variable); c != nil {
				cells = append(cells, c)
			}
		}
	}
	return cells
}

func (m *machine) freeVariablesOf(definition ir.Node) (free []*resolve.Variable) {
	for name := range definition.Find(ir.Name) {
		if variable := m.index.Variable(name); variable != nil && variable.Local() && !definition.Contains(variable.Scope) && !slices.Contains(free, variable) {
			free = append(free, variable)
		}
	}
	return free
}

// capturesRequestData reports whether a closure can read request data without being given it.
func (m *machine) capturesRequestData(closure *object) bool {
	return m.metRequest && slices.ContainsFunc(m.captured(closure), func(c *cell) bool { return c.value.holdsRequestData(1) })
}

// enclosingEntry returns the entry point that a function is written in, if it is running.
func (f *frame) enclosingEntry() *frame {
	for f = f.outer; f != nil; f = f.outer {
		if f.entry && !f.finished {
			return f
		}
	}
	return nil
}

// runUncalled runs a function, or a class's methods, that was made but not called in our sight.
func (m *machine) runUncalled(o *object) {
	if o.called {
		return
	}
	for _, function := range outermost(o.ref.Node) {
		s := m.survey(function)
		mayMatter := s.worthRunning() || (s.calls && m.metRequest && (!m.pastSoftLimit() || m.capturesRequestData(o)))
		if !mayMatter || m.ranAsEntry[function] || m.unused(function) {
			continue
		}
		m.ranAsEntry[function] = true
		before := m.fork()
		m.runDecorated(boundFunction(function, o.scope, nil), m.handlerOf(function))
		m.rewind(before)
	}
}

// unused reports whether a function is declared in a short one that never names it.
func (m *machine) unused(function ir.Node) bool {
	variable := m.index.Variable(function)
	return variable != nil && variable.Local() && variable.Scope.Size() < 10*smallFunction && function.Role() == ir.Item &&
		!function.Child(ir.Decorator).OK() && len(m.index.Uses(variable)) == 0
}
