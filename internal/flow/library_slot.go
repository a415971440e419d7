package flow

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
)

// slot returns the values that a call has in one of its parts.
func (m *machine) slot(c *call, slot model.Slot) []*value {
	var found []*value
	switch {
	case slot.Position == model.Receiver && c.receiver != nil:
		found = []*value{c.receiver}
	case slot.Position == model.Receiver || (slot.Position == model.ByKeyword && c.named == nil):
	case slot.Keyword == model.AnyKeyword:
		found = []*value{c.named}
	case slot.Position == model.ByKeyword:
		if given := c.named.objects[0].find(slot.Keyword); given != nil && given.value != nil {
			found = []*value{given.value}
		}
	case slot.Onward:
		found = slices.Clip(c.args[min(slot.Position, len(c.args)):])
		if c.more != nil {
			found = append(found, c.more)
		}
	case slot.Position < len(c.args):
		found = c.args[slot.Position : slot.Position+1]
	case c.more != nil:
		found = []*value{c.more}
	}
	if slot.Property != "" {
		for name := range strings.SplitSeq(slot.Property, ".") {
			found = m.fieldsOf(found, name)
		}
	}
	return found
}

func (m *machine) fieldsOf(values []*value, name string) (properties []*value) {
	for _, v := range values {
		for _, o := range v.objects {
			if property := m.field(o, name, v); property != nil {
				properties = append(properties, property)
			}
		}
	}
	return properties
}

func (m *machine) slots(c *call, slots []model.Slot) []*value {
	var all []*value
	for _, slot := range slots {
		all = append(all, m.slot(c, slot)...)
	}
	return all
}

// fillArguments writes data into the arguments that a call is given to fill.
func (m *machine) fillArguments(c *call, slot model.Slot, data *value) {
	slot.Property = ""
	for i, target := range m.slot(c, slot) {
		for _, o := range m.writable(target, c.writtenAt(slot, i)).objects {
			if o.shape == pointer {
				m.set(o.target, asDeclared(data, o.target.value))
			} else {
				m.mergeInto(o, data)
				m.set(&o.length, unknown)
			}
		}
	}
}

// asDeclared returns data as it is once written over a Go variable, which makes a number of it if it held one.
func asDeclared(data, old *value) *value {
	if old != nil && old.kind == numeric {
		return &value{kind: numeric, labels: asNumber(data.labels)}
	}
	return data
}
