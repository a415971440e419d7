package flow

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// callLibrary applies the models to a call that we cannot follow.
func (m *machine) callLibrary(c *call) *value {
	if m.language == ir.JavaScript && c.name == "require" && c.receiver == nil {
		m.checkCall(c)
		return m.static(m.index.Resolve(c.node))
	}
	m.applyMarks(c)
	for handler := range m.models.Registrations.Find(c.owners, c.name) {
		if m.detached == 0 && m.applies(handler.When, handler.Unless, c) {
			m.register(c, handler)
			break
		}
	}
	m.checkMapper(c)
	sunk := m.checkCall(c)
	m.mayQuoteInError(c)
	result := m.propagate(c, sunk)
	if sunk == model.Path && m.language == ir.Python && (c.name == "open" || c.name == "save") {
		result = m.throughFile(c, result)
	}
	if classes, found := m.models.Sanitizers.First(c.owners, c.name); found {
		result = m.sanitized(c, result, classes)
	}
	if guard, found := m.models.Guards.First(c.owners, c.name); found {
		result = m.guarded(c, result, guard)
	}
	return m.fromSource(c, m.named(c, result))
}

// mayQuoteInError puts a call's request data in what the nearest try catches, since errors
// quote what they refuse. That counts only where a message is run.
func (m *machine) mayQuoteInError(c *call) {
	if len(m.catches) == 0 || len(c.args) == 0 || m.language != ir.Python {
		return
	}
	if labels := c.args[0].labels; len(labels) > 0 && labels[0].datum.origin == model.Request {
		caught := m.catches[len(m.catches)-1]
		caught.thrown = join(caught.thrown, labelled(madeSafe(derived(labels[:1], "error"), model.All&^model.Template)))
	}
}

// throughFile ties a call that opens a path to what this entry point has written there. An upload that is saved is written.
func (m *machine) throughFile(c *call, result *value) *value {
	if len(c.argNodes) == 0 {
		return result
	}
	path := outline(m.flat(c.args[0]))
	if strings.Contains(path, hole) {
		path += c.argNodes[0].Source()
	}
	if m.files[path] == nil {
		m.files[path] = &object{shape: opaque}
	}
	file := m.files[path]
	if c.onInstance() && c.name == "save" {
		m.set(&file.text, labelled(derived(c.receiver.labels, "content")))
	}
	result = result.clone()
	result.objects = []*object{file}
	return result
}

func (m *machine) applyMarks(c *call) {
	if m.detached > 0 {
		return
	}
	for mark := range m.models.Marks.Find(c.owners, c.name) {
		if m.applies(mark.When, mark.Unless, c) {
			if m.marks[mark.Name] == nil {
				m.marks[mark.Name] = &cell{}
			}
			m.set(m.marks[mark.Name], trueValue)
		}
	}
}

// named gives a call's result the name of the call, unless it is something known better.
func (m *machine) named(c *call, result *value) *value {
	if len(result.names) > 0 || result.kind != anything || (len(result.objects) > 0 && result.objects[0].shape != opaque) {
		return result
	}
	result = result.clone()
	result.static = false
	for _, owner := range c.owners {
		if owner != model.NoReceiver {
			result.names = union(result.names, []string{m.memberName(owner, c.name)}, maxNames)
		}
	}
	if common, found := m.models.Types.First(c.owners, c.name); found && len(result.names) == 0 {
		result.names = []string{common}
	}
	return result
}

func (m *machine) fromSource(c *call, result *value) *value {
	source, found := m.models.Sources.First(c.owners, c.name)
	if !found || m.anyHolds(source.Unless, c) {
		return result
	}
	if c.receiver != nil && len(c.receiver.labels) > 0 && source.Into == nil && len(result.labels) > 0 && result.labels[0].datum.origin != model.Parameter {
		return result // it is a part of what was labelled already
	}
	labels := m.resultOf(source, c)
	if source.Into == nil {
		return settled(result.loosened().withLabels(labels))
	}
	for _, slot := range source.Into {
		data := labelled(labels)
		if m.language == ir.Go && strings.Contains(c.name, "Bind") {
			data = m.conformed(data, tagSchema(deref(nth(c.args, 0)), "binding"))
		}
		m.fill(c, slot, data)
	}
	return result
}

func (m *machine) resultOf(source *model.Source, c *call) []label {
	labels := partOf(m.enter(source, c.name, c.node), callKey(c))
	labels[0].datum.mapping = source.Fields
	return labels
}

// callKey names a call's result as a part of its receiver, so that equal calls give the same datum.
func callKey(c *call) string {
	if len(c.args) == 0 {
		return c.name + "()"
	}
	if key, constant := c.args[0].key(); constant {
		return c.name + "(" + key + ")"
	}
	return c.name + "#" + strconv.Itoa(c.node.ID())
}

// fill writes data into the arguments that a call is given to fill.
func (m *machine) fill(c *call, slot model.Slot, data *value) {
	slot.Property = ""
	for i, target := range m.slot(c, slot) {
		for _, o := range m.materialize(target, c.writtenAt(slot, i)).objects {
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

func (m *machine) sanitized(c *call, result *value, classes model.Class) *value {
	labels := result.labels
	if len(labels) == 0 {
		labels = m.provenance(m.flatAll(m.operation(&model.Propagator{}, c).operands), c.node)
	}
	return &value{fixed: result.fixed, labels: relabel(derived(labels, c.name+"()"), func(l *label) {
		l.safe, l.flags = l.safe|classes, l.flags&^counted
	})}
}

func (m *machine) guarded(c *call, result *value, guard *model.Guard) *value {
	var facts []fact
	for _, slot := range guard.Args {
		for _, arg := range m.slot(c, slot) {
			facts = append(facts, factsAbout(arg, guard.Class&^unshownBy(arg, slot))...)
		}
	}
	switch guard.Passes {
	case model.PassesByReturning:
		m.vouch(facts)
		return settled(result)
	case model.PassesWithNoError:
		result = result.loosened().clone()
		result.checks = &checks{ifFalse: facts}
		return result
	}
	return &value{kind: boolean, checks: &checks{ifTrue: facts}}
}

// unshownBy returns the classes of which a test says nothing. One of each character, as an
// encoder makes, rules out syntax and leaves the sender to choose what the text says.
func unshownBy(tested *value, slot model.Slot) model.Class {
	if slot.Position == model.Receiver && slices.ContainsFunc(tested.labels, func(l label) bool {
		return l.datum.parent != nil && l.datum.parent.parts[each] == l.datum
	}) {
		return model.TrustBoundary
	}
	return 0
}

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

// propagate returns a library call's result, and does what it does to its arguments.
func (m *machine) propagate(c *call, sunk model.Class) *value {
	owners := c.owners
	if !c.onInstance() {
		owners = append(slices.Clip(owners), model.NoReceiver)
	}
	rule, found := m.models.Propagators.First(owners, c.name)
	found = found && m.applies(rule.When, rule.Unless, c)
	if c.receiver != nil && c.receiver.schema != nil && (!found || rule.Op < model.AdmitAny) {
		return c.receiver // a refinement that says nothing of syntax
	}
	if len(c.args) == 0 { // a record's component may have the name of a library's method
		if result := m.generated(c); result != nil {
			return result
		}
	}
	if found && (sunk == 0 || !rule.Op.OnContainer()) {
		if result := m.apply(rule, c); result != nil {
			return result
		}
	}
	if result := m.generated(c); result != nil {
		return result
	}
	returned := m.runCallbacks(c)
	for _, v := range c.all() {
		m.blur(v)
	}
	switch {
	case sunk == model.Path && len(c.args) > 0: // whoever picks the file may have put it there
		return labelled(madeSafe(derived(c.args[0].labels, "content"), model.All&^(model.Deserialization|model.Code)))
	case sunk&^model.XXE != 0: // a parsed document still holds its sender's text
		return unknown
	}
	return join(m.byDefault(c), returned).loosened()
}

// byDefault says that a function's result is made of its arguments, and a method's
// of its receiver. A method's arguments mostly choose its result, as a query's do.
func (m *machine) byDefault(c *call) *value {
	r := c.receiver
	switch {
	case !c.onInstance() || (m.language == ir.Java && c.node.Child(ir.Callee).Kind() == ir.Name && len(c.owners) > 0):
		if body := c.node.Child(ir.Body); body.Kind() == ir.Class {
			return objectValue(m.anonymous(body))
		}
		made := m.flatAll(c.all())
		if made.fixed = false; len(made.labels) > 0 {
			made.labels = madeSafe(derived(made.labels, c.name+"()"), safeByName(c.name))
		}
		return made
	case len(r.objects) > 0 && (r.objects[0].container() || r.objects[0].text.value != nil || (r.objects[0].shape == opaque && c.name == "read")):
		m.blur(r)
		return labelled(m.flat(r).labels)
	}
	made := &value{labels: partOf(r.labels, callKey(c)), fixed: r.fixed && r.kind == textual}
	if len(made.labels) > 0 && (m.language == ir.Java || m.language == ir.Go) {
		made.text = r.text
	}
	return made
}

// generated stands for the getters and setters that a project's class has without spelling them out.
func (m *machine) generated(c *call) *value {
	r := c.receiver
	if r == nil || !isInstance(r) || (m.language != ir.Java && m.language != ir.Go) {
		return nil
	}
	if name, found := accessor(c.name, "set"); found && len(c.args) == 1 {
		for _, o := range r.objects {
			m.store(o, name, c.args[0], len(r.objects) == 1)
		}
		return r
	}
	name, found := accessor(c.name, "get")
	if !found {
		name = c.name
	}
	if holders := m.index.Holders(m.file.Root(), r.objects[0].ref, name); len(c.args) == 0 && len(holders) > 0 && holders[0].Defs[0].Kind() != ir.Func {
		return settled(m.withType(m.property(r, name), m.index.Resolve(holders[0].Defs[0])))
	}
	return nil
}

// runCallbacks runs the functions that a library is handed, on the data that it has.
func (m *machine) runCallbacks(c *call) *value {
	var returned, data *value
	for _, arg := range c.all() {
		for _, target := range m.callbacksIn(arg) {
			function := target.function()
			if m.served[function] || (function.OK() && m.handlerOf(function) != nil) {
				continue
			}
			if data == nil {
				data = m.callbackData(c)
			}
			if target.scope == nil && len(data.labels) == 0 && target.self == nil {
				continue
			}
			m.perhaps(func() {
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

// callbackData returns what a library gives to the functions that it is handed.
func (m *machine) callbackData(c *call) *value {
	if c.onInstance() && len(c.receiver.labels) > 0 {
		return labelled(partOf(c.receiver.labels, callKey(c)))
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
