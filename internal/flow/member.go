package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
)

func (m *machine) evalMember(node ir.Node) *value {
	if m.language == ir.Java && node.Text() == "this" {
		return m.this(node)
	}
	owner := deref(m.eval(node.Child(ir.Object)))
	v := m.member(owner, node.Text(), node)
	switch {
	case v.static && m.language == ir.JavaScript && slices.ContainsFunc(owner.names, isGlobalObject) && m.keepsOnGlobal(node):
		v = m.keptOnGlobal(node)
	case len(v.labels) > 0 && m.language != ir.Python:
		v = m.unwrapped(m.withType(v, m.index.Resolve(node)), node)
	case len(v.labels)+len(v.objects) == 0 && !v.fixed && v.schema == nil && m.namesSomething(node):
		resolved := m.static(m.index.Resolve(node))
		if m.language != ir.Java && len(owner.names) > 0 && !v.static { // a part of an instance
			resolved = asInstance(resolved)
		}
		v = m.labelIfSource(join(v, resolved), node)
	}
	return withGuards(v)
}

// asInstance returns a value whose names are not those of a module, so that its methods' results do not hold their arguments.
func asInstance(v *value) *value {
	if v.static {
		v = v.clone()
		v.static = false
	}
	return v
}

// unwrapped returns a part of a caller's parameter as request data, where its type says that it is:
// a project often hands its handlers the request inside a context of its own.
func (m *machine) unwrapped(v *value, node ir.Node) *value {
	if !m.models.Sources.Has(node.Text()) || slices.ContainsFunc(v.labels, func(l label) bool { return l.datum.origin != model.Parameter }) {
		return v
	}
	if read := m.labelIfSource(v.withLabels(nil), node); len(read.labels) > 0 && read.labels[0].datum.origin == model.Request {
		return read
	}
	return v
}

// namesSomething reports whether a member is worth resolving when its owner's value does not tell what it is.
func (m *machine) namesSomething(node ir.Node) bool {
	return m.models.Sources.Has(node.Text()) || m.language == ir.Java
}

// member reads a named part of a value, as written at node.
func (m *machine) member(owner *value, name string, node ir.Node) *value {
	if name == "__dict__" && len(owner.objects) > 0 {
		return owner
	}
	v := m.property(owner, name)
	if getters := lists.Filter(v.objects, func(o *object) bool { return isGetter(o.function()) }); len(getters) > 0 {
		return m.callBack(&value{objects: getters}, node)
	}
	if len(v.labels) > 0 && m.models.Propagators.Has(name) {
		if rule, found := m.models.Propagators.First(owner.names, name); found {
			v = decoded(readAs(rule.Op, v), rule.Restores)
		}
	}
	if sanitizer, found := m.models.Sanitizers.First(owner.names, name); found && node.Role() != ir.Callee {
		v = v.withLabels(relabel(v.labels, func(l *label) { protect(l, sanitizer) }))
	}
	if len(owner.labels) > 0 {
		return v
	}
	if m.models.Sources.Has(name) && len(v.labels) == 0 && len(owner.objects) == 1 && owner.objects[0].ref.Kind == resolve.Instance {
		return m.inheritedSource(owner.objects[0], name, v, node)
	}
	if v = m.labelIfSource(v, node); len(v.labels) > 0 { // a form's field holds what its validators admit
		return m.conformed(v, owner.schema)
	}
	return v
}

// readAs applies the operations that some libraries offer as properties.
func readAs(op model.Op, v *value) *value {
	switch op {
	case model.Host:
		for _, l := range v.labels {
			l.datum.host = l.datum.parent != nil && l.datum.parent.how != "" // of a parsed URL, not of a form with such a field
		}
		v = v.clone()
		v.checks = &checks{ifFalse: hostFacts(v)}
	case model.Screen:
		for _, l := range v.labels {
			l.datum.markAddressChecked()
		}
		v = &value{kind: boolean}
	case model.Length:
		v = &value{kind: numeric, labels: asNumber(v.labels)}
	}
	return v
}

func isGetter(function ir.Node) bool {
	if function.Has(ir.Accessor) {
		return !function.Child(ir.Parameter).OK()
	}
	return strings.HasSuffix(function.Child(ir.Decorator).Text(), "property")
}

// property returns what a value holds under a constant key.
func (m *machine) property(owner *value, name string) *value {
	v := m.heldUnder(owner, name)
	if len(owner.objects) == 0 {
		return v
	}
	return m.settledAs(v, reading{owner: &owner.objects[0], text: name})
}

func (m *machine) heldUnder(owner *value, name string) *value {
	var v *value
	other := owner.besides
	for _, o := range owner.objects {
		held := m.field(o, name, owner)
		if v = join(v, held); held == nil {
			other = max(other, orNull)
		}
	}
	if v != nil && other != nothingElse {
		v = v.widened().withBesides(max(other, v.besides))
	}
	if len(owner.objects) > 0 && len(owner.labels)+len(owner.names) == 0 {
		if v == nil && !owner.fixed {
			return unknown
		}
		return cmp.Or(v, someConstant)
	}
	if v != nil && len(owner.labels) == 0 && len(v.names) > 0 {
		return v
	}
	part := &value{labels: partOf(owner.labels, name), static: owner.static && !m.isRequest(owner), fixed: owner.fixed && len(owner.names) == 0, verbatim: true}
	for _, ownerName := range owner.names {
		part.names = union(part.names, []string{m.memberName(ownerName, name)}, maxNames)
	}
	if v != nil && len(owner.labels) == 0 { // the names are those of its type, not of another value
		return join(v, part).withBesides(v.besides)
	}
	return join(v, part)
}

// field returns one object's field, or nil if it has none.
func (m *machine) field(o *object, name string, owner *value) *value {
	c := o.find(name)
	if c != nil && c.value != nil && !c.value.unset {
		return c.value
	}
	if o.shape == list && name == "length" {
		return cmp.Or(o.length.value, unknown)
	}
	var v *value
	if c != nil {
		v = c.value
	}
	if rest := o.rest.value; rest != nil {
		v = join(v, oneOf(rest, o, name))
	}
	if m.language == ir.Go && o.ref.Kind == resolve.Instance {
		promoted := m.promoted(o, name)
		if promoted != nil && first(promoted.objects) == o {
			return promoted
		}
		v = join(v, promoted)
	}
	if o.class != nil && o.class.find(name) != nil && o.class.find(name).value != nil {
		return join(v, bind(o.class.find(name).value, o, owner))
	}
	if o.ref.Kind != resolve.Unknown {
		v = join(v, bind(m.declaredField(o, name), o, owner))
	}
	return v
}

// oneOf returns what an object has under a name, of all that it holds under unknown keys.
func oneOf(rest *value, o *object, name string) *value {
	if o.shape != list {
		return rest.withLabels(partOf(rest.labels, name)).widened()
	}
	element := rest.widened().clone()
	element.labels, element.checks = partOf(rest.labels, "["+name+"]"), nil
	return element
}

// promoted returns the data that a Go struct has under a name by way of the structs that it embeds, or nil.
func (m *machine) promoted(o *object, name string) (v *value) {
	for base := range o.ref.Node.Each(ir.Base) {
		_, embedded := model.Split(base.Text())
		c := o.find(embedded)
		if embedded == name && !o.open && (c == nil || c.value == nil) && m.isStruct(base) {
			return objectValue(o) // its fields are kept with those of the struct around it
		}
		if c != nil && embedded != name && c.value.holdsRequestData(featureDepth) && m.mayPromote(o, base, name) && m.spend() {
			m.nesting++
			if held := m.property(c.value, name); held.holdsRequestData(featureDepth) {
				v = join(v, held)
			}
			m.nesting--
		}
	}
	return v
}

// mayPromote reports whether a name can be a field that a struct has from one of its embedded types.
func (m *machine) mayPromote(o *object, base ir.Node, name string) bool {
	holder := first(m.holders(o.ref, name))
	if holder == nil { // it may be a library's
		return true
	}
	return holder.Defs[0].Kind() != ir.Func && slices.ContainsFunc(m.index.Resolve(base), func(embedded resolve.Ref) bool {
		return slices.Contains(m.holders(embedded, name), holder)
	})
}

// declaredField returns what an object's class or module gives it under a name.
func (m *machine) declaredField(o *object, name string) *value {
	if c := o.find(name); c != nil && c.initial != nil {
		return c.initial
	}
	var v *value
	holders := m.holders(o.ref, name)
	for _, variable := range holders {
		if shared := m.statics[variable]; (shared != nil && shared.value != nil) ||
			(o.scope == nil && (isStatic(variable) || (o.ref.Kind != resolve.Instance && o.ref.Kind != resolve.Literal))) {
			return m.read(variable)
		}
		defs := variable.Defs
		if !o.open {
			defs = lists.Filter(defs, func(def ir.Node) bool { return !setByMethod(def, variable) })
		}
		if len(defs) > 0 {
			v = join(v, m.initialField(o, variable, defs))
		}
	}
	if len(holders) == 0 {
		if refs := m.index.MemberFor(m.file.Root(), o.ref, name); len(refs) > 0 {
			v = m.static(refs)
			if (m.language == ir.Python || m.language == ir.JavaScript) && o.ref.Kind == resolve.Instance { // a library's base class keeps it there
				v = asInstance(v)
			}
		}
		if m.language == ir.JavaScript && o.ref.Kind == resolve.Module {
			v = cmp.Or(m.exportedWrapper(o.ref, name), v)
		}
	}
	if v != nil {
		if c := o.cell(name); c != nil {
			c.initial = v
		}
	}
	return v
}

// exportedWrapper returns the function that a module makes by a call as it exports it, or nil.
func (m *machine) exportedWrapper(module resolve.Ref, name string) (v *value) {
	for _, made := range m.index.ExportingCalls(module, name) {
		if result := m.detach(func() *value { return m.eval(made) }); callable(result) {
			v = join(v, result)
		}
	}
	return v
}

// initialField returns what a field holds that the current path has not set.
func (m *machine) initialField(o *object, variable *resolve.Variable, defs []ir.Node) *value {
	def := defs[0]
	switch assigned := resolve.Assigned(def); {
	case def.Kind() == ir.Func && o.scope != nil:
		return m.closure(def, o.scope)
	case o.open && m.frameOf(variable) == nil:
		return m.read(variable)
	case o.open || len(defs) > 1 || def.Kind() == ir.Func || def.Kind() == ir.Class || m.isConfigured(variable):
	case assigned.OK(): // a new object's own copy
		return m.detach(func() *value {
			m.frame.outer = o.scope
			return m.typed(m.eval(assigned), def.Parent().Child(ir.Type))
		})
	case m.language == ir.Go && def.Parent().Child(ir.Type).OK():
		return m.detach(func() *value { return m.withConstantsForgotten(m.zero(def.Parent().Child(ir.Type))) })
	}
	return m.initialValue(variable, defs)
}

func setByMethod(def ir.Node, variable *resolve.Variable) bool {
	function := def.Enclosing(ir.Func)
	return function.OK() && (variable.Scope.Contains(function) || variable.Scope.Kind() == ir.Map)
}

// bind ties the methods in a value to the object that they were read from.
func bind(v *value, o *object, owner *value) *value {
	if v == nil || o.ref.Kind == resolve.Module || !callable(v) {
		return v
	}
	self := owner
	if len(owner.objects) > 1 {
		self = owner.clone()
		self.objects = []*object{o}
	}
	v = v.clone()
	v.objects = slices.Clone(v.objects)
	for i, method := range v.objects {
		if method.function().OK() && method.self == nil {
			v.objects[i] = boundFunction(method.function(), method.scope, self)
		}
	}
	return v
}
