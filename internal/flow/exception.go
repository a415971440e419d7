package flow

import (
	"cmp"
	"slices"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

// catch is a try statement that is being run.
type catch struct {
	throws *fork
	thrown *value
}

// attempt runs a body from a fork, and returns the paths on which an exception leaves it, and what it throws.
func (m *machine) attempt(body ir.Node, from *fork, handled bool) (interrupted [][]change, thrown *value) {
	c := &catch{throws: m.fork()}
	if handled {
		m.catches = append(m.catches, c)
	}
	m.run(body)
	if handled {
		m.catches = m.catches[:len(m.catches)-1]
	}
	return slices.Concat(c.throws.ends, [][]change{m.allValuesSince(from)}), c.thrown
}

func (m *machine) runTry(node ir.Node) {
	finally := node.Child(ir.Finally)
	after := m.fork()
	interrupted, thrown := m.attempt(node.Child(ir.Body), after, node.Child(ir.Handler).OK())
	m.run(node.Child(ir.Else))
	for handler := range node.Each(ir.Handler) {
		m.leave(after)
		m.merge(&fork{mark: after.mark, ends: interrupted})
		m.assign(handler.Child(ir.Target), cmp.Or(thrown, unknown).widened())
		m.run(handler.Child(ir.Body))
	}
	if finally.OK() { // also on the ways out that do not come here
		m.leave(after)
		m.merge(&fork{mark: after.mark, ends: interrupted})
		m.run(finally)
		m.dead = true
	}
	m.merge(after)
	m.run(finally)
}

// runWith takes a context that swallows exceptions for a try with an empty handler.
func (m *machine) runWith(node ir.Node) {
	swallows := false
	for item := range node.Each(ir.Item) {
		m.eval(item)
		name := strs.PhraseOf(item.Child(ir.Callee).Text())
		swallows = swallows || name.Has("suppress swallow ignore") && !name.Has("warnings")
	}
	if !swallows {
		m.run(node.Child(ir.Body))
		return
	}
	after := m.fork()
	interrupted, _ := m.attempt(node.Child(ir.Body), after, true)
	after.ends = append(after.ends, interrupted...)
	m.merge(after)
}

func (m *machine) throw(thrown *value) {
	if len(m.catches) > 0 {
		c := m.catches[len(m.catches)-1]
		c.thrown = join(c.thrown, thrown)
		m.keep(c.throws)
	}
	m.dead = true
}
