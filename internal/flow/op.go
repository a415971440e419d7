package flow

import (
	"cmp"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
)

// operation is a library call, with its operands in the order that its op takes them.
type operation struct {
	*call
	operands []*value
	place    ir.Node // where the first operand is written
}

// at returns an operand, or a constant if the call has none there.
func (o operation) at(position int) *value {
	if position < len(o.operands) {
		return o.operands[position]
	}
	return cmp.Or(o.more, someConstant)
}

func (o operation) after(position int) []*value { return o.operands[min(position+1, len(o.operands)):] }

// operation orders a call's operands as a propagator says.
func (m *machine) operation(rule *model.Propagator, c *call) operation {
	o := operation{call: c, operands: c.args, place: first(c.argNodes)}
	switch {
	case rule.From != nil:
		o.operands, o.place = m.slots(c, rule.From), c.writtenAt(rule.From[0], 0)
		if rule.Op == model.Copy && c.more != nil { // the slots hold what they take of it
			own := *c
			own.more, o.call = nil, &own
		}
	case c.onInstance():
		o.operands, o.place = append([]*value{c.receiver}, c.args...), c.receiverNode()
	}
	return o
}

// apply carries out a propagator. It returns nil where the call does not fit it.
func (m *machine) apply(rule *model.Propagator, c *call) *value {
	o := m.operation(rule, c)
	var result *value
	switch op := rule.Op; op.Group() {
	case model.OnText:
		result = m.textOp(op, o)
	case model.OnTest:
		result = m.testOp(op, o)
	case model.OnContainer:
		result = m.containerOp(op, o)
	case model.OnSchema:
		result = m.schemaOp(op, o)
	case model.OnFunction:
		result = m.functionOp(op, o)
	}
	if result == nil {
		return nil
	}
	result = decoded(result, rule.Restores)
	if len(rule.To) > 0 {
		m.fillArguments(c, rule.To[0], result)
		return unknown
	}
	return result
}

// decoded returns a value that a decoder has made dangerous again for some classes.
func decoded(v *value, classes model.Class) *value {
	if classes == 0 {
		return v
	}
	return v.withLabels(relabel(v.labels, func(l *label) {
		l.flags &^= confined
		if l.expose(classes); classes&model.Path != 0 {
			l.safe &^= noDots | relative
		}
	}))
}
