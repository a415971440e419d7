package flow

import (
	"slices"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// deliver hands each message that holds request data to the project's listeners for its class.
func (m *machine) deliver(o operation) {
	for _, message := range o.operands {
		if slices.ContainsFunc(m.dataIn(message), func(l label) bool { return l.datum.origin == model.Request }) {
			m.deliverOne(message, o.node)
		}
	}
}

func (m *machine) deliverOne(message *value, at ir.Node) {
	for _, held := range deref(message).objects {
		if held.ref.Kind != resolve.Instance {
			continue
		}
		for _, listener := range m.index.Listeners(at, held.ref.Node) {
			params := slices.Collect(listener.Each(ir.Parameter))
			args := slices.Repeat([]*value{unknown}, len(params))
			args[slices.Index(params, resolve.MessageParameter(listener))] = objectValue(held).withLabels(message.labels)
			var self *value
			if owner := m.index.Owner(listener); owner.OK() {
				self = m.static(resolve.Refs{{Kind: resolve.Instance, Node: owner}})
			}
			m.maybeRun(func() { m.callBack(objectValue(boundFunction(listener, nil, self)), at, args...) })
		}
	}
}
