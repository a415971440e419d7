package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

func (m *machine) evalName(node ir.Node) *value {
	if source := m.models.Variables[node.Text()]; source != nil {
		return labelled(m.enter(source, node.Text(), node))
	}
	variable := m.variableOf(node)
	switch {
	case variable == nil && strings.HasPrefix(node.Text(), "__"): // the module's own name or path
		return harmless
	case variable == nil:
		return m.sourced(m.static(m.index.Resolve(node)), node)
	case m.isOwnField(variable):
		return settled(m.property(m.holderOf(variable), variable.Name))
	}
	return settled(m.read(variable))
}

// variableOf returns the variable that a name stands for, past imports. It is nil for a library's name.
func (m *machine) variableOf(name ir.Node) *resolve.Variable {
	variable := m.index.Variable(name)
	if variable == nil || variable.Defs[0].Kind() != ir.Import {
		return variable
	}
	if found := m.index.Definitions(name); len(found) == 1 {
		return found[0]
	}
	return nil
}

// isOwnField reports whether a bare name is a field of "this", as Java allows.
func (m *machine) isOwnField(variable *resolve.Variable) bool {
	return m.language == ir.Java && variable.Scope.Kind() == ir.Class && variable.Defs[0].Kind() != ir.Class && !isStatic(variable)
}

func isStatic(variable *resolve.Variable) bool {
	def := variable.Defs[0]
	return def.Has(ir.Static) || def.Parent().Has(ir.Static)
}

// owner returns the call that a variable lives in, if we are within it.
func (m *machine) owner(variable *resolve.Variable) *frame {
	for f := m.frame; f != nil; f = f.outer {
		if f.function.Kind() == ir.Func && f.function.Contains(variable.Scope) {
			return f
		}
	}
	return nil
}

func (m *machine) cellOf(variable *resolve.Variable) *cell {
	f := m.owner(variable)
	if f == nil {
		if m.statics[variable] == nil {
			m.statics[variable] = &cell{}
			if variable.Scope.File() == m.file && !variable.Local() && variable.Defs[0].Parent().Kind() == ir.Assign {
				m.lasting = append(m.lasting, variable)
			}
		}
		return m.statics[variable]
	}
	c := f.variables[variable]
	if c == nil {
		c = &cell{frame: f, name: variable.Name}
		f.variables[variable], f.cells = c, append(f.cells, c)
	}
	return c
}

func (m *machine) read(variable *resolve.Variable) *value {
	c := m.cellOf(variable)
	switch {
	case c.value != nil && c.frame != nil && c.frame != m.frame && len(variable.Defs) > 1:
		return c.value.loosened() // another closure may have set it
	case c.value != nil && (!c.value.unset || c.frame != nil):
		return c.value
	}
	if c.initial == nil {
		c.initial = unknown // for a value that is defined by itself
		if def := variable.Defs[0]; c.frame == nil {
			c.initial = m.initialValue(variable, variable.Defs)
		} else if def.Kind() == ir.Func || def.Kind() == ir.Class {
			c.initial = m.closure(def, c.frame)
		}
	}
	return join(c.value, c.initial)
}

// initialValue returns what a variable may hold when we have not seen it set: the
// join of what its definitions give it.
func (m *machine) initialValue(variable *resolve.Variable, defs []ir.Node) *value {
	return m.detach(func() *value {
		var all *value
		for _, def := range defs {
			all = join(all, m.definedAs(def))
			m.dead = false
		}
		all = cmp.Or(all, unknown)
		if len(defs) > 1 || !staysPut(variable, all) {
			return m.blurred(all)
		}
		return all
	})
}

// staysPut reports whether to rely on a variable's one assignment. A flag, a count or
// a collection is often set from another file, unless it is written as a constant.
func staysPut(variable *resolve.Variable, v *value) bool {
	declared := variable.Defs[0].Parent().Has(ir.Constant)
	if len(v.objects) > 0 {
		return false
	}
	return declared || (v.kind == textual && v.text != "") || v.kind == regular
}

func (m *machine) definedAs(def ir.Node) *value {
	switch assigned := resolve.Assigned(def); {
	case def.Kind() == ir.Func || def.Kind() == ir.Class:
		return m.closure(def, nil)
	case def.Kind() == ir.Param:
		return m.parameter(def, m.handlerOf(def.Parent()), false)
	case assigned.OK():
		return m.typed(moved(m.eval(assigned), def, assignedTo), def.Parent().Child(ir.Type))
	}
	v := m.static(m.index.Resolve(def))
	if declaration := def.Parent(); declaration.Kind() == ir.Assign && declaration.Text() == "=" && len(v.objects) == 0 {
		v = m.typed(v, declaration.Child(ir.Type))
	}
	return m.sourced(v, def)
}

// closure returns a function or class, as written within a call or (scope nil) at the top.
func (m *machine) closure(node ir.Node, scope *frame) *value {
	ref := resolve.Ref{Kind: resolve.Function, Node: node}
	if node.Kind() == ir.Class {
		ref.Kind = resolve.Class
	}
	if scope == nil || scope.function.Kind() != ir.Func {
		return m.definition(ref)
	}
	o := &object{ref: ref, scope: scope}
	for f := scope; f != nil; f = f.outer {
		f.captured = true
	}
	scope.closures = append(scope.closures, o)
	return &value{objects: []*object{o}, truth: yes, fixed: true}
}

// definition returns the one value of a function, class, module or literal.
func (m *machine) definition(ref resolve.Ref) *value {
	if m.definitions[ref] == nil {
		m.definitions[ref] = &value{objects: []*object{{ref: ref}}, fixed: true}
		if ref.Kind == resolve.Literal {
			m.definitions[ref] = m.detach(func() *value { return m.blurred(m.eval(ref.Node)) })
		}
	}
	return m.definitions[ref]
}

// static returns the value of what package resolve knows without running anything.
func (m *machine) static(refs resolve.Refs) *value {
	var all *value
	for _, ref := range refs {
		switch ref.Kind {
		case resolve.Unknown:
			all = join(all, unknown)
		case resolve.External:
			all = join(all, m.external(m.spell(ref.Name), !ref.Value))
		case resolve.Instance:
			all = join(all, objectValue(&object{ref: ref, open: true}))
		default:
			all = join(all, m.definition(ref))
		}
	}
	return cmp.Or(all, unknown)
}

// The names that models give to the types with a meaning of their own.
const (
	numberType  = "number"
	booleanType = "boolean"
	textType    = "text"
	globalsType = "web.Globals" // what one request's code shares
)

// external returns a library's definition, or an instance of it.
func (m *machine) external(name string, static bool) *value {
	v := &value{names: []string{name}, static: static}
	if (name == numberType || name == booleanType) && !static {
		v.kind = numeric
	}
	if name == globalsType {
		v.objects, v.static = []*object{m.globals}, false
	}
	return v
}

// spell returns a library name as the models write it: a call's result and an
// element are spelled as what they come from, and types have their common names.
func (m *machine) spell(name string) string {
	spelled, known := m.canonical[name]
	if !known {
		owner, last := model.Split(name)
		if cut := strings.IndexAny(last, "([#"); cut > 0 {
			last = last[:cut]
		}
		if owner != "" {
			owner = m.spell(owner)
		}
		spelled = m.memberName(owner, last)
		m.canonical[name] = spelled
	}
	return spelled
}

const maxName = 200

func (m *machine) memberName(owner, member string) string {
	if common, found := m.models.Types.First([]string{owner}, member); found {
		return common
	}
	if owner == "" || (m.language == ir.JavaScript && strs.OneOf(owner, "window", "globalThis", "global")) {
		return member
	}
	if len(owner) > maxName {
		return owner
	}
	return owner + "." + member
}

// typed returns a value with what its declared type adds to it.
func (m *machine) typed(v *value, written ir.Node) *value {
	if !written.OK() || v.exact {
		return v
	}
	return m.withType(v, m.index.Resolve(written))
}

func (m *machine) withType(v *value, refs resolve.Refs) *value {
	declared := m.static(slices.DeleteFunc(slices.Clone(refs), func(ref resolve.Ref) bool {
		return ref.Kind != resolve.External && (ref.Kind != resolve.Instance || (len(v.objects) > 0 && (len(v.labels) == 0 || !isEnumeration(ref))))
	}))
	if len(declared.names)+len(declared.objects) == 0 {
		return v
	}
	v = v.clone()
	v.names, v.objects = union(declared.names, v.names, maxNames), joinObjects(v.objects, declared.objects)
	v.static = v.static && len(declared.names) == 0
	if len(v.labels) > 0 && m.holdsNumbers(first(refs).Node) {
		v.labels = asNumber(v.labels)
	}
	if declared.kind == numeric || (m.language == ir.Java && slices.Contains(declared.names, numberType)) ||
		(len(v.labels) > 0 && slices.ContainsFunc(refs, isEnumeration) && !slices.Contains(declared.names, textType)) {
		v.kind, v.labels = declared.kind, asNumber(v.labels)
	} else if len(v.labels) > 0 && m.language == ir.Python && allowsExtra(first(refs).Node) {
		v.labels = madeSafe(v.labels, model.NoSQL)
	} else if len(declared.objects) > 0 || (slices.Equal(declared.names, []string{textType}) && m.language != ir.JavaScript) { // its keys are its type's
		v.labels = madeSafe(v.labels, textOnly)
	}
	return v
}

// holdsNumbers reports whether a written type is a list of numbers. One of bytes is a text.
func (m *machine) holdsNumbers(written ir.Node) bool {
	element := written.Child(ir.Arg)
	return element.OK() && !element.Next().OK() && !strs.OneOf(element.Text(), "byte", "Byte", "uint8") &&
		m.static(m.index.Resolve(element)).kind == numeric
}

func isEnumeration(ref resolve.Ref) bool {
	class := ref.Node
	if class.Kind() != ir.Class {
		return false
	}
	head := class.File().Slice(ir.Span{Start: class.Span().Start, End: max(class.Span().Start, class.Child(ir.Body).Span().Start)})
	return strings.Contains(head, "enum "+class.Text()) || strings.HasSuffix(class.Last(ir.Base).Text(), "Enum")
}

// declaredAs reports whether an expression is a variable with the written type.
func (m *machine) declaredAs(node ir.Node, typeName string) bool {
	variable := m.index.Variable(node)
	if variable == nil {
		return false
	}
	def := variable.Defs[0]
	return def.Child(ir.Type).Text() == typeName || def.Parent().Child(ir.Type).Text() == typeName ||
		resolve.Assigned(def).Child(ir.Arg).Text() == typeName
}

// zero returns a new, empty value of a Go type.
func (m *machine) zero(written ir.Node) *value {
	switch written.Text() {
	case "[]":
		return m.newList()
	case "map":
		return objectValue(&object{shape: dictionary})
	}
	v := m.static(m.index.Resolve(written))
	switch {
	case len(v.objects) == 1 && v.objects[0].ref.Kind == resolve.Instance:
		o := v.objects[0]
		o.open, o.ref.Exact = false, !o.ref.Node.Has(ir.Abstract)
		return objectValue(o)
	case v.kind == numeric || slices.Contains(v.names, textType):
		return &value{names: v.names, kind: v.kind, fixed: true}
	}
	return &value{names: v.names, objects: []*object{{shape: opaque}}, fixed: true}
}

// this returns the receiver of the method that the code stands in.
func (m *machine) this(node ir.Node) *value {
	var self *value
	for f := m.frame; f != nil; f = f.outer {
		if self = join(self, f.self); self != nil && (m.language != ir.Java || node.Source() == "this") {
			break
		}
	}
	if self == nil && node.Kind() == ir.This {
		return m.static(m.index.Resolve(node))
	}
	return cmp.Or(self, unknown)
}

// holderOf returns the nearest enclosing instance that has a field.
func (m *machine) holderOf(variable *resolve.Variable) *value {
	for f := m.frame; f != nil; f = f.outer {
		if f.self != nil && (f.outer == nil || slices.ContainsFunc(f.self.objects, func(o *object) bool {
			return slices.Contains(m.index.Holders(m.file.Root(), o.ref, variable.Name), variable)
		})) {
			return f.self
		}
	}
	return objectValue(&object{ref: resolve.Ref{Kind: resolve.Instance, Node: variable.Scope}, open: true})
}

// sourced returns a library's value, labelled if the models name it as a source.
func (m *machine) sourced(v *value, node ir.Node) *value {
	for _, name := range v.names {
		if source, found := m.models.Sources.Named(name); found && source.Into == nil && !m.anyHolds(source.Unless, nil) {
			v = v.withLabels(joinLabels(v.labels, m.enter(source, name, node)))
			v.static = false
		}
	}
	return v
}

// enter returns the label of a source's data. One name is one datum, wherever it is read.
func (m *machine) enter(source *model.Source, name string, node ir.Node) []label {
	if m.sources[name] == nil {
		m.sources[name] = newDatum(source.Origin, "", nil)
		m.sources[name].mapping, m.sources[name].captures = source.Fields, source.Captures
	}
	m.exposed = m.exposed || source.Origin < model.Local
	return []label{{datum: m.sources[name], trace: &step{node: node}, safe: source.Safe, flags: leading}}
}
