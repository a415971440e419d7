package flow

import (
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// runCallbacks runs the functions that a library is handed, on the data that it has.
func (m *machine) runCallbacks(c *call) *value {
	var returned, data *value
	for _, arg := range c.all() {
		for _, target := range m.callbacksIn(arg) {
			function := target.function()
			if m.ranAsEntry[function] || (function.OK() && m.handlerOf(function) != nil) {
				continue
			}
			if data == nil {
				data = m.callbackData(c)
			}
			if target.scope == nil && len(data.labels) == 0 && target.self == nil {
				continue
			}
			m.maybeRun(func() {
				back := &call{node: c.node, more: data}
				if strings.HasPrefix(function.Child(ir.Parameter).Text(), "err") {
					back.args = []*value{unknown}
				}
				if result := m.callObject(target, back); function.Child(ir.Result).Child(ir.Type).Text() != "error" {
					returned = join(returned, labelled(m.flat(result).labels))
				}
			})
		}
	}
	return returned
}

// runKeptCallbacks runs the closures over request data that a Go or Java function of the project's was given and has kept for later,
// as a generated query builder does.
func (m *machine) runKeptCallbacks(c *call) {
	if m.language != ir.Go && m.language != ir.Java {
		return
	}
	for i, written := range c.argNodes {
		if kept := first(c.args[i].objects); written.Kind() == ir.Func && kept != nil && !kept.called && m.capturesRequestData(kept) {
			m.maybeRun(func() { m.callObject(kept, &call{node: c.node, more: unknown}) })
		}
	}
}

// callbackData returns what a library gives to the functions that it is handed.
func (m *machine) callbackData(c *call) *value {
	if c.onInstance() && len(c.receiver.labels) > 0 {
		return labelled(partOf(c.receiver.labels, m.callKey(c)))
	}
	if source, found := m.models.Sources.First(c.owners, c.name); found && !m.anyHolds(source.Unless, c) {
		return labelled(m.resultOf(source, c))
	}
	return unknown
}

// callbacksIn returns the functions in an argument, and the methods of an anonymous class.
func (m *machine) callbacksIn(arg *value) []*object {
	var targets []*object
	for _, o := range arg.objects {
		switch class := o.ref.Node; {
		case o.shape == resolver || o.function().Child(ir.Body).OK():
			targets = append(targets, o)
		case o.ref.Kind == resolve.Instance && m.language == ir.Java && o.ref.Exact:
			for _, method := range outermost(class) {
				if class.Text() == "" || method.Text() == "run" || method.Text() == "call" {
					targets = append(targets, boundFunction(method, o.scope, objectValue(o)))
				}
			}
		}
	}
	return targets
}
