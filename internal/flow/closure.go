package flow

import (
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// captured returns the variables of enclosing calls that a closure names.
func (m *machine) captured(closure *object) (cells []*cell) {
	if closure.scope == nil {
		return nil
	}
	for _, variable := range kept(&m.freeVariables, closure.ref.Node, m.freeVariablesOf) {
		for f := closure.scope; f != nil; f = f.outer {
			if c := f.variables[variable]; c != nil {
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
	return m.exposed && slices.ContainsFunc(m.captured(closure), func(c *cell) bool { return c.value.holdsRequestData(1) })
}
