package flow

import (
	"reflect"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
)

// maxSchemaDepth bounds how far classes within classes are read.
const maxSchemaDepth = 3

// constrained returns a handler's input as its framework has validated it.
func (m *machine) constrained(v *value, param ir.Node) *value {
	s := m.declaredSchema(param, 0)
	if m.language == ir.Java && s != nil && !param.DecoratorNamed("Valid", "Validated").OK() {
		s = &schema{safe: s.safe}
	}
	return m.conformed(v, s)
}

// declaredSchema returns what the type, default and annotations of a parameter or field admit.
func (m *machine) declaredSchema(declaration ir.Node, depth int) *schema {
	s := m.typeSchema(declaration.Child(ir.Type), depth).with(m.callSchema(declaration.Child(ir.Value)))
	for decorator := range declaration.Each(ir.Decorator) {
		s = s.with(m.callSchema(decorator))
		for pipe := range decorator.Each(ir.Arg) {
			s = s.with(m.namedSchema(pipe.Uncalled()))
		}
	}
	return s
}

// namedSchema returns what a library's type or pipe admits, given by its name alone.
func (m *machine) namedSchema(name ir.Node) *schema {
	if rule, found := findEntry(m, &m.models.Propagators, name); found && (rule.Op == model.AdmitInert || rule.Op == model.AdmitHost) {
		return admitted(rule.Op, unknown)
	}
	return nil
}

func (m *machine) callSchema(node ir.Node) *schema {
	if _, last := model.Split(node.Child(ir.Callee).Text()); node.Kind() != ir.Call || !m.models.Propagators.Has(last) {
		return nil
	}
	return m.detach(func() *value {
		c := &call{node: node, callee: unknown}
		for arg := range node.Each(ir.Arg) {
			m.addArgument(c, arg)
		}
		var names []string
		for _, name := range m.index.Resolve(node.Child(ir.Callee)).Names() {
			names = append(names, m.spell(name))
		}
		m.nameAfter(c, names)
		return m.propagate(c, 0)
	}).schema
}

func (m *machine) typeSchema(written ir.Node, depth int) *schema {
	if written.Kind() != ir.TypeName || depth >= maxSchemaDepth {
		return m.callSchema(written)
	}
	refs := m.index.Resolve(written)
	var s *schema
	switch _, last := model.Split(written.Text()); {
	case last == "Annotated" || last == "Optional" || last == "":
		for arg := range written.Each(ir.Arg) {
			s = s.with(m.typeSchema(arg, depth))
		}
	case m.language == ir.Python && (m.static(refs).kind == numeric || (len(refs) == 1 && isEnumeration(refs[0]))):
		s = &schema{safe: model.All}
	case len(refs) == 1 && refs[0].Kind == resolve.Instance:
		s = m.classSchema(refs[0].Node, depth+1)
	case written.Count(ir.Arg) == 0:
		s = m.namedSchema(written)
	case written.Count(ir.Arg) == 1:
		if element := m.typeSchema(written.Child(ir.Arg), depth+1); element != nil {
			s = &schema{fields: []schemaField{{each, element}}}
		}
	}
	return s
}

// classSchema returns what the fields of a class and of its bases admit.
func (m *machine) classSchema(class ir.Node, depth int) *schema {
	if class.Kind() != ir.Class {
		return nil
	}
	var s *schema
	for _, declaring := range m.lineage(class) {
		own := &schema{}
		for member := range declaring.Child(ir.Body).Each(ir.Item) {
			m.addConstraints(own, member, depth)
		}
		if len(own.fields) > 0 {
			s = own.with(s)
		}
	}
	return s
}

func (m *machine) addConstraints(s *schema, member ir.Node, depth int) {
	add := func(name string, admits *schema) {
		s.fields = append(s.fields, schemaField{name, admits})
	}
	switch {
	case member.Kind() == ir.Assign && !member.Has(ir.Static):
		add(member.Child(ir.Target).Text(), (&schema{}).with(m.declaredSchema(member, depth)))
	case member.Has(ir.Constructor):
		for param := range member.Each(ir.Parameter) {
			if param.Has(ir.Field) {
				add(param.Text(), m.declaredSchema(param, depth))
			}
		}
	case strings.HasSuffix(member.Child(ir.Decorator).Child(ir.Callee).Text(), "validator"):
		for name := range member.Child(ir.Decorator).Each(ir.Arg) {
			if name.Kind() == ir.String {
				add(name.Text(), m.validatorSchema(member))
			}
		}
	case member.Kind() == ir.Func && m.language == ir.Python:
		if verb, name, _ := strings.Cut(member.Text(), "_"); (verb == "validate" || verb == "clean") && s.field(name) != nil {
			add(name, m.validatorSchema(member))
		}
	}
}

// validatorSchema returns what a method that validates one field lets through.
func (m *machine) validatorSchema(method ir.Node) *schema {
	probe := labelled([]label{{datum: newDatum(model.Request, "", nil), trace: &step{node: method}}})
	result := m.detach(func() *value {
		f := m.newFrame(functionObject(method))
		form := &object{}
		m.store(form, "cleaned_data", probe, true)
		return m.invoke(f, func() { m.bindArguments(f, &call{node: method, args: []*value{objectValue(form), probe}}) })
	})
	if len(result.labels) == 0 {
		return nil
	}
	return &schema{safe: safeForAll(result.labels)}
}

func safeForAll(labels []label) model.Class {
	safe := model.All
	for _, l := range labels {
		safe &= l.safe
	}
	return safe
}

// validatesItself reports whether making an instance of a class checks its fields.
func (m *machine) validatesItself(class ir.Node) bool {
	return m.language == ir.Python && slices.ContainsFunc(m.index.Supertypes(class).Names(), func(name string) bool { return m.spell(name) == modelType })
}

const modelType = "schema.Model"

// inertRules are those of Go's validator tags that leave no room for syntax.
var inertRules = []string{"oneof", "alpha", "alphanum", "numeric", "number", "hexadecimal", "uuid", "uuid4", "ip", "ipv4", "boolean"}

// tagSchema returns what the tags of a Go struct's fields admit.
func tagSchema(v *value, key string) *schema {
	s := &schema{}
	for _, o := range v.objects {
		for member := range o.ref.Node.Child(ir.Body).Each(ir.Item) {
			for rule := range strings.SplitSeq(reflect.StructTag(member.Child(ir.Arg).Text()).Get(key), ",") {
				if name, _, _ := strings.Cut(rule, "="); slices.Contains(inertRules, name) && !strings.Contains(rule, "|") {
					s.fields = append(s.fields, schemaField{member.Child(ir.Target).Text(), &schema{safe: model.All}})
				}
			}
		}
	}
	return s
}

// allowsExtra reports whether a pydantic model keeps the fields that it does not declare.
func allowsExtra(class ir.Node) bool {
	return class.Any(func(value ir.Node) bool {
		if value.Role() != ir.Value || value.Text() != "allow" {
			return false
		}
		return value.Parent().Text() == "extra" || value.Parent().Child(ir.Target).Text() == "extra"
	})
}
