package flow

import (
	"cmp"
	"slices"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/strs"
)

// schema is what a validation library lets through. nil lets anything through.
type schema struct {
	safe   model.Class // for all that it admits
	fields []schemaField
	closed bool // what it returns has no other keys than its fields
}

type schemaField struct {
	name   string
	schema *schema
}

// with returns a schema that admits only what both do.
func (s *schema) with(other *schema) *schema {
	switch {
	case s == nil:
		return other
	case other == nil:
		return s
	}
	both := &schema{safe: s.safe | other.safe, fields: slices.Clone(other.fields), closed: s.closed && other.keepsClosed() || other.closed && s.keepsClosed()}
	for _, f := range s.fields { // a later field replaces an earlier one
		if other.field(f.name) == nil {
			both.fields = append(both.fields, f)
		}
	}
	return both
}

// keepsClosed reports whether a schema that is joined to a closed one adds no unknown keys.
func (s *schema) keepsClosed() bool { return s.closed || s.safe == 0 && len(s.fields) == 0 }

// refinedBy returns a schema's value after a call that no model names, which may add keys unless it is known not to.
func refinedBy(declared *value, c *call) *value {
	if !declared.schema.closed || len(c.args) == 0 || strs.OneOf(c.name, "refine", "superRefine", "describe", "meta", "openapi", "pick", "omit", "partial", "required") {
		return declared
	}
	declared = declared.clone()
	declared.schema = &schema{safe: declared.schema.safe, fields: declared.schema.fields}
	return declared
}

// schemaOf returns the schema that a datum, or a whole that it is a field of, came out of.
func (m *machine) schemaOf(d *datum) *schema {
	for same := d; same != nil; same = same.original {
		if s := m.admittedBy[same]; s != nil {
			return s
		}
	}
	if d.parent == nil || d.how != "" || d.key == "" {
		return nil
	}
	return m.schemaOf(d.parent).field(d.key)
}

// spreadOver writes the fields of what a closed schema returned into an object, and returns the labels of all other data.
func (m *machine) spreadOver(o *object, labels []label) (others []label) {
	for _, l := range labels {
		s := m.schemaOf(l.datum)
		if s == nil || !s.closed {
			others = append(others, l)
			continue
		}
		for _, f := range s.fields {
			m.store(o, f.name, withGuards(labelled(partOf([]label{l}, f.name))), false)
		}
	}
	return others
}

func (s *schema) field(name string) *schema {
	if s != nil {
		for _, f := range s.fields {
			if f.name == name {
				return f.schema
			}
		}
	}
	return nil
}

// facts returns what it shows about a datum and its parts that the schema admitted it.
func (s *schema) facts(d *datum) []fact {
	if s == nil {
		return nil
	}
	var facts []fact
	if s.safe != 0 {
		facts = []fact{{d, s.safe}}
	}
	for _, f := range s.fields {
		facts = append(facts, f.schema.facts(d.part(f.name))...)
	}
	return facts
}

// schemaFacts returns what it shows about a value that a schema admitted it. Only what
// the schema returns is rid of unknown keys.
func schemaFacts(s *schema, v *value) []fact {
	if s == nil || v == nil {
		return nil
	}
	var facts []fact
	for _, l := range v.labels {
		facts = append(facts, (&schema{safe: s.safe &^ keyed, fields: s.fields}).facts(l.datum)...)
	}
	for _, o := range v.objects {
		facts = append(facts, schemaFacts(s, labelled(cmp.Or(o.rest.value, unknown).labels))...)
		for _, f := range o.fields.entries {
			facts = append(facts, schemaFacts(s.field(f.key), f.item.value)...)
		}
	}
	return facts
}

// keyed are the classes that need a key of the sender's choice.
const keyed = model.MassAssignment

// conformed returns the data that a schema makes of a value.
func (m *machine) conformed(v *value, s *schema) *value {
	if s == nil {
		return v
	}
	made := v.withLabels(relabel(v.labels, func(l *label) {
		l.datum = newDatum(l.datum.origin, l.datum.name, l.datum)
		memoised(&m.admittedBy, l.datum, func(*datum) *schema { return s })
		for _, f := range s.facts(l.datum) {
			f.datum.declared |= f.safe
		}
	}))
	if isDictionary(v) && len(v.objects) == 1 {
		o := &object{shape: dictionary}
		m.mergeInto(o, v)
		m.conform(o, s)
		made = made.clone()
		made.objects = []*object{o}
	}
	return withGuards(made)
}

// conform makes an object's fields what a schema makes of them.
func (m *machine) conform(o *object, s *schema) {
	for _, c := range []*cell{&o.rest, &o.keys} {
		if c.value != nil {
			m.set(c, m.conformed(labelled(c.value.labels), s))
		}
	}
	for _, f := range o.fields.entries {
		if f.item.value != nil {
			m.set(f.item, m.conformed(f.item.value, s.field(f.key)))
		}
	}
}
