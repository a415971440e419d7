package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
)

func (m *machine) schemaOp(op model.Op, o operation) *value {
	own := cmp.Or(o.receiver, unknown).schema
	switch op {
	case model.Parse, model.TryParse:
		return m.parseOp(op, o)
	case model.CheckTags:
		checked := deref(o.at(0))
		return &value{checks: &checks{ifFalse: append(schemaFacts(tagSchema(checked, "validate"), checked), untypedFacts(checked)...)}}
	case model.Outcome:
		return &value{kind: boolean, checks: &checks{ifTrue: m.claimed}}
	case model.AdmitAny:
		return &value{truth: yes}
	case model.AdmitAll:
		for _, operand := range o.operands {
			m.reach(operand, func(part *value) { own = own.with(part.schema) })
		}
		return &value{truth: yes, schema: own}
	case model.AdmitPart:
		key, _ := o.at(0).constantText()
		return &value{truth: yes, schema: &schema{}, text: o.name + "." + key}
	}
	added := admitted(op, o.at(0))
	added.closed = added.closed && !slices.ContainsFunc(o.owners, func(owner string) bool { return strings.HasPrefix(owner, "yup") }) // it keeps unknown keys
	return &value{truth: yes, schema: own.with(added), text: cmp.Or(o.receiver, unknown).text}
}

// admitted returns the schema that one call of a validation library describes.
func admitted(op model.Op, operand *value) *schema {
	switch op {
	case model.AdmitInert:
		return &schema{safe: model.All}
	case model.AdmitHost:
		return &schema{safe: model.All &^ destinations}
	case model.AdmitText:
		return &schema{safe: textOnly}
	case model.AdmitEach:
		return &schema{fields: []schemaField{{each, operand.schema}}}
	case model.AdmitMatch, model.AdmitMatchFull:
		probe, whole := labelled([]label{{datum: newDatum(model.Request, "", nil)}}), op == model.AdmitMatchFull
		return &schema{safe: first(matchTest(probe, operand, whole, whole).factsIf(true)).safe}
	}
	fields := &schema{safe: keyed, closed: len(operand.objects) == 1 && isDictionary(operand)}
	for _, o := range operand.objects {
		fields.closed = fields.closed && o.rest.value == nil
		for _, f := range o.fields.entries {
			fields.fields = append(fields.fields, schemaField{f.key, (&schema{}).with(cmp.Or(f.item.value, unknown).schema)})
		}
	}
	return fields.with(operand.schema)
}

// parseOp gives data to a schema, which throws or else reports whether the data fits.
func (m *machine) parseOp(op model.Op, o operation) *value {
	receiver := cmp.Or(o.receiver, unknown)
	s, data := receiver.schema, o.at(0)
	for _, class := range receiver.objects {
		s = m.classSchema(class.ref.Node, 0)
	}
	facts, parsed := schemaFacts(s, data), m.conformed(data, s).widened().clone()
	parsed.names = nil // it is no longer the source itself
	if m.language == ir.JavaScript && (o.name == "validate" || strings.HasSuffix(o.name, "Async")) && m.neverAwaited(o.node) {
		return unknown
	}
	if op == model.Parse {
		m.maybeRun(func() { m.throw(unknown) })
		m.applyFacts(facts)
		return parsed
	}
	outcome := &object{shape: dictionary}
	m.store(outcome, "data", parsed, true)
	m.store(outcome, "value", parsed, true)
	m.store(outcome, "success", &value{kind: boolean, checks: &checks{ifTrue: facts}}, true)
	m.store(outcome, "error", &value{checks: &checks{ifFalse: facts}}, true)
	return objectValue(outcome)
}
