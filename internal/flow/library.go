package flow

import (
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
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
	if sanitizer, found := m.models.Sanitizers.First(c.owners, c.name); found {
		for _, other := range m.otherCallees(c) {
			its, _ := m.models.Sanitizers.First(other.owners, other.name)
			sanitizer.Class &= its.Class
		}
		result = m.applySanitizer(c, result, m.asCalled(sanitizer, c))
	}
	if guard, found := m.models.Guards.First(c.owners, c.name); found {
		result = m.applyGuard(c, result, guard)
	}
	return m.fromSource(c, m.withTransport(c, m.nameResult(c, result)))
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
	if m.writtenFiles[path] == nil {
		m.writtenFiles[path] = &object{shape: opaque}
	}
	file := m.writtenFiles[path]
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
			if undone := m.marks[mark.Clears]; undone != nil {
				m.set(undone, nil)
			}
		}
	}
}

// nameResult gives a call's result the name of the call, unless it is something known better.
func (m *machine) nameResult(c *call, result *value) *value {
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

// callKey names a call's result as a part of its receiver, so that equal calls give the same datum.
func (m *machine) callKey(c *call) string {
	key, constant := "", true
	if len(c.args) > 0 {
		key, constant = c.args[0].key()
	}
	if !constant || advances(c.name) {
		return c.name + computedMark + m.siteOf(c.node)
	}
	return c.name + "(" + key + ")" + optionsOf(c)
}

// optionsOf spells the arguments after a call's first that hold no data, and may choose which part of it is taken.
func optionsOf(c *call) (options string) {
	for i := 1; i < len(c.args); i++ {
		if key, constant := c.args[i].key(); constant {
			options += "," + key
		} else if len(c.args[i].labels) == 0 && i < len(c.argNodes) {
			options += "," + c.argNodes[i].Source()
		}
	}
	return options
}

// advances reports whether a method's name says that each call gives the next piece of something.
func advances(name string) bool {
	return strs.HasPrefix(name, "next", "Next", "read", "Read", "recv", "receive", "pop", "poll", "shift")
}

func (m *machine) applySanitizer(c *call, result *value, sanitizer model.Sanitizer) *value {
	labels := result.labels
	if len(labels) == 0 {
		labels = m.labelsOrStored(m.flatAll(m.operation(&model.Propagator{}, c).operands), c.node)
	}
	return &value{fixed: result.fixed, labels: relabel(derived(labels, c.name+"()"), func(l *label) { protect(l, sanitizer) })}
}

// propagate returns a library call's result, and does what it does to its arguments.
func (m *machine) propagate(c *call, sunk model.Class) *value {
	owners := c.owners
	if !c.onInstance() {
		owners = append(slices.Clip(owners), model.NoReceiver)
	}
	rule, found := m.models.Propagators.First(owners, c.name)
	found = found && m.applies(rule.When, rule.Unless, c)
	if c.receiver != nil && c.receiver.schema != nil && (!found || rule.Op.Group() != model.OnSchema) {
		return refinedBy(c.receiver, c) // which that says nothing of syntax
	}
	if len(c.args) == 0 { // a record's component may have the name of a library's method
		if result := m.callAccessor(c); result != nil {
			return result
		}
	}
	if found && (sunk == 0 || rule.Op.Group() != model.OnContainer) {
		if result := m.apply(rule, c); result != nil {
			return result
		}
	}
	if result := m.callAccessor(c); result != nil {
		return result
	}
	returned := m.runCallbacks(c)
	for _, v := range c.all() {
		m.forgetConstants(v)
		m.widenFields(v, featureDepth) // as a loader of settings does
	}
	switch {
	case sunk == model.Path && len(c.args) > 0: // whoever picks the file may have put it there
		return labelled(madeSafe(derived(c.args[0].labels, "content"), model.All&^(model.Deserialization|model.Code)))
	case sunk&^model.XXE != 0: // a parsed document still holds its sender's text
		return unknown
	}
	return join(m.defaultResult(c), returned).widened()
}

// defaultResult says that a function's result is made of its arguments, and a method's
// of its receiver. A method's arguments mostly choose its result, as a query's do.
func (m *machine) defaultResult(c *call) *value {
	r := c.receiver
	if side := slices.Index([]string{"getKey", "getValue"}, c.name); side >= 0 && c.onInstance() {
		if entry, known := items(r); known && len(entry) == 2 {
			return withGuards(entry[side])
		}
	}
	switch {
	case !c.onInstance() || (m.language == ir.Java && c.node.Child(ir.Callee).Kind() == ir.Name && len(c.owners) > 0):
		if body := c.node.Child(ir.Body); body.Kind() == ir.Class {
			return objectValue(m.anonymous(body))
		}
		made := m.flatAll(c.all())
		if made.fixed = false; len(made.labels) > 0 {
			made.labels = derived(made.labels, c.name+"()"+optionsOf(c))
			if _, known := m.models.Sanitizers.First(c.owners, c.name); !known {
				made.labels = madeSafe(made.labels, safeByName(c.name))
			}
		}
		return made
	case len(r.objects) > 0 && (r.objects[0].container() || r.objects[0].text.value != nil || (r.objects[0].shape == opaque && c.name == "read")):
		m.forgetConstants(r)
		return anyOf(labelled(m.flat(r).labels))
	}
	made := &value{labels: partOf(r.labels, m.callKey(c)), fixed: r.fixed && r.kind == textual}
	if len(made.labels) > 0 && (m.language == ir.Java || m.language == ir.Go) {
		made.text = r.text
	}
	return made
}

// nameCallee works out what the models would call a callee.
func (m *machine) nameCallee(c *call, targets []*object) {
	switch {
	case len(targets) > 0 && (c.receiver == nil || len(c.receiver.names) == 0):
		c.owners = []string{model.NoReceiver}
		if def := targets[0].ref.Node; def.OK() && m.models.Mentions(def.Text()) {
			owner, last := model.Split(m.index.QualifiedName(def))
			c.owners, c.name = append(c.owners, owner), last
		}
	case c.receiver == nil:
		m.nameAfter(c, c.callee.names)
	default:
		c.owners = slices.Clip(c.receiver.names)
		if c.receiver.kind == textual {
			c.owners = append(c.owners, textType)
		}
		if len(targets) > 0 {
			c.owners = append(c.owners, model.NoReceiver)
		} else if m.models.Mentions(c.name) || c.node.Child(ir.Callee).Kind() != ir.Member {
			m.addStaticOwners(c)
		}
	}
}

func (m *machine) nameAfter(c *call, names []string) {
	c.owners = []string{model.NoReceiver}
	for i, name := range names {
		if owner, last := model.Split(name); i == 0 || last == c.name {
			c.owners, c.name = append(c.owners, owner), last
		}
	}
}

func (m *machine) addStaticOwners(c *call) {
	for _, ref := range m.index.Targets(c.node) {
		if owner, last := model.Split(ref.Name); ref.Kind == resolve.External && last == c.name && owner != "" {
			c.owners = union(c.owners, []string{m.spell(owner)}, 2*maxNames)
		} else if ref.Kind == resolve.External && c.node.Child(ir.Callee).Kind() == ir.This {
			c.owners, c.name = []string{m.spell(owner)}, last
		} else if ref.Kind == resolve.Function {
			owner, _ = model.Split(m.index.QualifiedName(ref.Node))
			c.owners = append(c.owners, owner)
		}
	}
	// A client that is kept under a computed key of the global object has that object's name beside its own.
	if others := slices.DeleteFunc(slices.Clone(c.owners), isGlobalObject); len(others) > 0 {
		c.owners = others
	} else if len(c.owners) > 0 {
		c.owners = []string{"", "window"}
	}
}

func isGlobalObject(name string) bool { return strs.OneOf(name, "window", "globalThis", "global") }

// modelled reports whether a project's own models say what one of its functions does.
func (m *machine) modelled(c *call) bool {
	if len(c.owners) < 2 || c.owners[0] != model.NoReceiver {
		return false
	}
	_, source := m.models.Sources.First(c.owners, c.name)
	_, sink := m.models.Calls.First(c.owners, c.name)
	_, sanitizer := m.models.Sanitizers.First(c.owners, c.name)
	_, guard := m.models.Guards.First(c.owners, c.name)
	_, propagator := m.models.Propagators.First(c.owners, c.name)
	return (source || sink || sanitizer || guard || propagator) && c.owners[1] != ""
}
