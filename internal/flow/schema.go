package flow

import (
	"cmp"
	"slices"

	"github.com/lingflow/lingflow/internal/flow/model"
)

// schema is what a validation library lets through. nil lets anything through.
type schema struct {
	safe   model.Class // for all that it admits
	fields []schemaField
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
	both := &schema{safe: s.safe | other.safe, fields: slices.Clone(other.fields)}
	for _, f := range s.fields { // a later field replaces an earlier one
		if other.field(f.name) == nil {
			both.fields = append(both.fields, f)
		}
	}
	return both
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
		facts = append(facts, (&schema{s.safe &^ keyed, s.fields}).facts(l.datum)...)
	}
	for _, o := range v.objects {
		facts = append(facts, schemaFacts(s, labelled(cmp.Or(o.rest.value, unknown).labels))...)
		for _, f := range o.fields {
			facts = append(facts, schemaFacts(s.field(f.name), f.cell.value)...)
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
	for _, f := range o.fields {
		if f.cell.value != nil {
			m.set(f.cell, m.conformed(f.cell.value, s.field(f.name)))
		}
	}
}
