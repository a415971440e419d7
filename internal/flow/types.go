package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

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
	return memoised(&m.externals, externalKey{name, static}, m.newExternal)
}

type externalKey struct {
	name   string
	static bool
}

func (m *machine) newExternal(key externalKey) *value {
	name, static := key.name, key.static
	v := &value{names: []string{name}, static: static}
	if (name == numberType || name == booleanType) && !static {
		v.kind = numeric
	}
	if name == globalsType {
		v.objects, v.static = []*object{m.requestGlobals}, false
	}
	return v
}

// spell returns a library name as the models write it: a call's result and an
// element are spelled as what they come from, and types have their common names.
func (m *machine) spell(name string) string {
	return memoised(&m.spellings, name, func(name string) string {
		owner, last := model.Split(name)
		if cut := strings.IndexAny(last, "([#"); cut > 0 {
			last = last[:cut]
		}
		if owner != "" {
			owner = m.spell(owner)
		}
		return m.memberName(owner, last)
	})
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

// asDeclared returns a Java call's result as a number, if that is what its method declares.
func (m *machine) asDeclared(result *value, call ir.Node) *value {
	if m.language != ir.Java || harms(result.labels) == 0 {
		return result
	}
	if declared := m.index.Resolve(call); len(declared) == 1 && m.static(declared).kind == numeric {
		return m.withType(result, declared)
	}
	return result
}

// narrowed returns a value without the objects that cannot be of one of the project's classes.
func (m *machine) narrowed(v *value, written ir.Node) *value {
	class := m.index.Resolve(written)
	if len(class) != 1 || !class[0].Node.OK() || len(v.objects) == 0 {
		return v
	}
	v = v.clone()
	v.objects = lists.Filter(v.objects, func(o *object) bool {
		return o.ref.Kind != resolve.Instance || !o.ref.Exact || slices.Contains(m.lineage(o.ref.Node), class[0].Node)
	})
	return v
}

// typed returns a value with what its declared type adds to it.
func (m *machine) typed(v *value, written ir.Node) *value {
	if !written.OK() || v.exact {
		return v
	}
	declared := m.index.Resolve(written)
	if m.language == ir.Python && len(v.objects) > 0 && lists.Every(v.objects, (*object).container) {
		declared = lists.Filter(declared, func(ref resolve.Ref) bool { return !namesCollection(m.spell(ref.Name)) })
	}
	return m.withType(v, declared)
}

// namesCollection reports whether a Python type says no more of a list or a dictionary than its elements do.
func namesCollection(name string) bool {
	return strs.OneOf(name, "list", "tuple", "set", "frozenset", "dict", "collection")
}

func (m *machine) withType(v *value, refs resolve.Refs) *value {
	if m.language == ir.Go {
		m.instantiate(v, refs)
	}
	declared := m.static(lists.Filter(refs, func(ref resolve.Ref) bool {
		// The objects that we saw made say more than their declared class, unless that is an enumeration.
		addsClass := ref.Kind == resolve.Instance && (len(v.objects) == 0 || (len(v.labels) > 0 && isEnumeration(ref)))
		return ref.Kind == resolve.External || addsClass
	}))
	if len(declared.names)+len(declared.objects) == 0 {
		return v
	}
	v = v.clone()
	v.names, v.objects = union(declared.names, v.names, maxNames), joinObjects(v.objects, declared.objects)
	v.static = v.static && len(declared.names) == 0
	hasData := len(v.labels) > 0
	if hasData && m.holdsNumbers(first(refs).Node) {
		v.labels = asNumber(v.labels)
	}
	switch {
	case declared.kind == numeric, m.language == ir.Java && slices.Contains(declared.names, numberType),
		hasData && slices.ContainsFunc(refs, isEnumeration) && !slices.Contains(declared.names, textType):
		v.kind, v.labels = declared.kind, asNumber(v.labels)
	case hasData && m.language == ir.Python && allowsExtra(first(refs).Node):
		v.labels = madeSafe(v.labels, model.NoSQL)
	case len(declared.objects) > 0, slices.Equal(declared.names, []string{textType}) && m.language != ir.JavaScript: // its keys are its type's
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
		return objectValue(m.fresh(&object{shape: dictionary}))
	}
	refs := m.index.Resolve(written)
	if len(refs) == 1 && refs[0].Kind == resolve.Class { // as new's argument, a type is written as a value
		refs = resolve.Refs{{Kind: resolve.Instance, Node: refs[0].Node}}
	}
	v := m.static(refs)
	switch {
	case len(v.objects) == 1 && v.objects[0].ref.Kind == resolve.Instance:
		o := v.objects[0]
		o.open, o.ref.Exact = false, !o.ref.Node.Has(ir.Abstract)
		return objectValue(m.fresh(o))
	case slices.Contains(v.names, sliceType):
		return m.newList()
	case v.kind == numeric || slices.Contains(v.names, textType):
		return &value{names: v.names, kind: v.kind, fixed: true}
	}
	return &value{names: v.names, objects: []*object{{shape: opaque}}, fixed: true}
}

// sliceType is the models' name for a Go library's named slices.
const sliceType = "slice"

// findEntry finds the entry for what a name or member resolves to.
func findEntry[T any](m *machine, index *model.Index[T], node ir.Node) (entry T, found bool) {
	_, last := model.Split(node.Text())
	if !index.Has(last) {
		return entry, false
	}
	return index.First(m.staticOwners(node, last), last)
}

func (m *machine) staticOwners(node ir.Node, last string) []string {
	var owners []string
	if node.Kind() != ir.Member {
		owners = []string{model.NoReceiver}
	}
	for _, name := range m.index.Resolve(node).Names() {
		if owner, member := model.Split(name); member == last && owner != "" {
			owners = append(owners, m.spell(owner))
		} else if member == last {
			owners = append(owners, "")
		}
	}
	return owners
}
