package flow

import (
	"cmp"
	"slices"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

func (m *machine) containerOp(op model.Op, o operation) *value {
	switch subject := o.at(0); op {
	case model.Builder:
		builder := m.fresh(&object{shape: opaque})
		if subject.kind == numeric || len(o.operands) == 0 {
			subject = textValue("")
		}
		m.set(&builder.text, m.flat(subject))
		return objectValue(builder)
	case model.List:
		if o.receiverNode().Text() == "Map" { // the models know Java's collections by one name
			return m.dictionaryOf(o)
		}
		return m.restOfArguments(o.operands, o.more)
	case model.Collect:
		return m.collectOp(o)
	case model.Dict:
		return m.dictionaryOf(o)
	case model.Get:
		return m.getOp(o)
	case model.Keys:
		if slices.Contains(subject.names, "Object.prototype") {
			return m.newList(textValue(prototypeKey), someConstant)
		}
		return m.listOf(m.keysOf(subject))
	case model.Values:
		return m.listOf(m.element(subject, o.node))
	case model.Entries:
		return m.listOf(m.newList(m.keysOf(subject), m.element(subject, o.node)))
	case model.Enumerate:
		return m.listOf(m.newList(&value{kind: numeric}, m.iterate(subject, o.node)))
	case model.Zip:
		var row []*value
		for _, column := range o.operands {
			row = append(row, m.iterate(column, o.node))
		}
		return m.listOf(m.newList(row...))
	case model.Element:
		if o.name == "send" && callable(subject) { // to a queue's actor, and not to a generator
			return m.runTask(o, o.after(0), o.named)
		}
		return m.element(subject, o.node)
	case model.Next:
		step := &object{}
		m.store(step, "value", join(m.element(subject, o.node), joinAll(o.after(0))), true)
		return objectValue(step)
	case model.Pop, model.Shift, model.Remove:
		return m.takeOp(op, o)
	}
	return m.mutate(op, o)
}

func (m *machine) collectOp(o operation) *value {
	all := m.newList()
	if subject := o.at(0); len(o.operands) > 0 && subject.kind != numeric {
		m.extend(all.objects[0], subject, o.node)
	}
	return all
}

func (m *machine) dictionaryOf(o operation) *value {
	made := m.fresh(&object{shape: dictionary})
	switch subject := o.at(0); {
	case len(o.operands) > 1:
		for pair := range slices.Chunk(o.operands, 2) {
			m.put(made, pair[0], pair[len(pair)-1], true)
		}
	case isList(subject):
		pairs, known := items(subject)
		if !known {
			pairs = []*value{m.element(subject, o.node)}
		}
		for _, pair := range pairs {
			m.put(made, m.property(pair, "0"), m.property(pair, "1"), known)
		}
	case subject.kind != numeric:
		m.mergeInto(made, subject)
	}
	if o.named != nil {
		m.mergeInto(made, o.named)
	}
	return objectValue(made)
}

func (m *machine) getOp(o operation) *value {
	subject := o.at(0)
	if len(o.operands) == 1 { // an Optional, a future or a queue
		if len(subject.objects) > 0 && (subject.objects[0].container() || subject.objects[0].shape == opaque) {
			return m.element(subject, o.node)
		}
		return subject.widened()
	}
	if len(subject.objects)+len(subject.labels) == 0 && !subject.fixed {
		if m.runCallbacks(o.call); o.place.Kind() != ir.Index || len(o.operands) > 2 {
			return unknown
		}
		return m.lookUp(unknown, o.at(1), o.node) // of a table within a table: what it holds is a known key
	}
	found := m.lookUp(subject, o.at(1), o.node)
	if strs.OneOf(o.name, "getlist", "getAll") && len(subject.objects) == 0 { // a test of a key's first value leaves its others
		found = labelled(partOf(subject.labels, m.callKey(o.call)))
	}
	if converter := first(m.slot(o.call, model.Slot{Position: model.ByKeyword, Keyword: "type"})); converter != nil && !slices.Contains(converter.names, "str") {
		found = m.callBack(converter, o.node, found)
	}
	if len(o.operands) > 2 {
		found = orElse(found, o.at(2))
	}
	return withGuards(found)
}

// takeOp removes an entry and returns it: the last or the first, or the one that is named.
func (m *machine) takeOp(op model.Op, o operation) *value {
	subject, key := o.at(0), o.at(1)
	if len(o.operands) == 1 {
		key = numberValue(0)
		if op == model.Pop {
			key = numberValue(-1)
		}
		if _, known := items(subject); !known {
			for _, target := range subject.objects {
				m.forgetOrder(target)
			}
			return m.element(subject, o.node)
		}
	}
	taken := m.lookUp(subject, key, o.node)
	m.removeKey(subject, key)
	return taken
}

func (m *machine) mutate(op model.Op, o operation) *value {
	subject, given := o.at(0), o.after(0)
	tainted := len(m.flatAll(append(slices.Clip(given), cmp.Or(o.more, someConstant))).labels) > 0
	if len(subject.objects) == 0 && !tainted && !slices.Contains(subject.names, viewModelType) {
		m.runCallbacks(o.call)
		return subject.widened()
	}
	if m.language == ir.Go && o.receiver == nil && op == model.Append { // it returns a new slice
		subject = m.collectOp(operation{o.call, []*value{subject}, o.place})
	}
	if (op == model.Write || op == model.WriteFormat) && len(subject.objects) == 0 {
		before := m.flat(subject)
		subject = m.writable(subject, o.place)
		m.set(&subject.objects[0].text, before)
	}
	subject = m.writable(deref(subject), o.place)
	if o.name == "computeIfAbsent" {
		o.operands = []*value{subject, o.at(1), m.callLater(o.at(2), o, o.at(1))}
	}
	for _, target := range subject.objects {
		m.mutateObject(op, target, o, subject.isOneObject())
	}
	if op == model.PutAbsent && len(given) == 2 {
		return m.lookUp(subject, o.at(1), o.node)
	}
	return subject
}

func (m *machine) mutateObject(op model.Op, target *object, o operation, sure bool) {
	given := o.after(0)
	switch op {
	case model.Write, model.WriteFormat:
		written := m.concat(given...)
		if op == model.WriteFormat && len(given) > 0 {
			written = m.format(given[0], given[1:], someConstant, true)
		}
		if old := target.text.value; old != nil {
			written = m.concat(old, written)
		}
		m.set(&target.text, written.widened())
	case model.Append, model.Prepend:
		m.insert(op, target, o, sure)
	case model.Extend, model.Merge:
		for _, more := range append(slices.Clip(given), cmp.Or(o.named, someConstant)) {
			if target.shape == list && more != someConstant {
				m.extend(target, more, o.node)
			} else {
				m.mergeInto(target, more)
			}
		}
	case model.Put, model.PutAbsent:
		if len(given) == 1 { // a reference's or a queue's
			m.push(target, given[0], sure)
		} else {
			m.put(target, o.at(1), o.at(2), sure && op == model.Put)
		}
	case model.Clear:
		if sure {
			m.empty(target)
		}
	case model.Shuffle:
		m.forgetOrder(target)
		for _, v := range given {
			m.push(target, m.flat(v), false)
		}
	}
}

func (m *machine) insert(op model.Op, target *object, o operation, sure bool) {
	given := o.after(0)
	at, positioned := 0, op == model.Prepend
	if len(given) == 2 && given[0].kind == numeric && (m.language == ir.Java || (m.language == ir.Python && positioned)) {
		if at, positioned = given[0].integer(); !positioned {
			m.forgetOrder(target)
		}
		given = given[1:]
	}
	if target.text.value != nil {
		m.set(&target.text, m.concat(append([]*value{target.text.value}, given...)...))
		return
	}
	if all, known := items(objectValue(target)); positioned && known && sure && at >= 0 && at <= len(all) {
		m.refill(target, slices.Insert(all, at, given...))
		return
	} else if positioned {
		m.forgetOrder(target)
	}
	for _, v := range given {
		m.push(target, v, sure)
	}
	if o.more != nil {
		m.push(target, o.more, false)
	}
}
