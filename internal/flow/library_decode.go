package flow

import (
	"cmp"
	"slices"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/resolve"
	"github.com/lingflow/lingflow/internal/strs"
)

// decodes are the words by which a Go function says that it fills what it is pointed at from its other arguments.
const decodes strs.List = "decode unmarshal deserialize bind parse read copy"

// guessDecoder does what a Go library's call does that no model names, if it reads as a decoder's and is given a request or its data.
func (m *machine) guessDecoder(c *call) {
	if m.language != ir.Go {
		return
	}
	target := destinationOf(c)
	if target < 0 || !strs.PhraseOf(c.name).Has(decodes) || m.isDescribed(c) {
		return
	}
	var data *value
	for i, given := range append(slices.Clip(c.args), cmp.Or(c.receiver, unknown)) {
		switch given = deref(given); {
		case i == target:
		case given.holdsRequestData(featureDepth):
			data = join(data, given)
		case !given.static && m.isRequest(given):
			data = join(data, labelled(m.resultOf(&model.Source{}, c)))
		}
	}
	if data != nil {
		m.fillArguments(c, model.Slot{Position: target}, data)
	}
}

// destinationOf returns the position of the first argument that is a variable's address, or else of
// a last one that is an empty struct or a pointer. It is -1 if there is none.
func destinationOf(c *call) int {
	at := slices.IndexFunc(c.argNodes, func(arg ir.Node) bool {
		return arg.Kind() == ir.Unary && arg.Text() == "&" && arg.Child(ir.Value).Kind() != ir.Map
	})
	if last := len(c.argNodes) - 1; at < 0 && last >= 0 && c.argNodes[last].Kind() == ir.Name && slices.ContainsFunc(c.args[last].objects, func(o *object) bool {
		return o.shape == pointer || (o.ref.Kind == resolve.Instance && !o.open)
	}) {
		return last
	}
	return at
}

// isDescribed reports whether a model says what a call of this very library gives.
func (m *machine) isDescribed(c *call) bool {
	owners := append(slices.Clip(c.owners), model.NoReceiver)
	_, source := m.models.Sources.First(owners, c.name)
	_, propagator := m.models.Propagators.First(owners, c.name)
	return source || propagator
}

// tagsChecked is a fact beside the classes: a validator has passed a struct whose type was a type parameter.
const tagsChecked = knownScheme << 1

// untypedFacts are what it shows that a validator passed a value whose tags are not known yet.
func untypedFacts(v *value) []fact {
	if o := untyped(v); o != nil {
		return factsAbout(labelled(o.rest.value.labels), tagsChecked)
	}
	return nil
}

// untyped returns the object that generic Go code has decoded into, or nil.
func untyped(v *value) *object {
	if o := first(v.objects); len(v.objects) == 1 && o.shape == opaque && o.rest.value != nil && len(v.names) == 0 {
		return o
	}
	return nil
}

// instantiate gives such an object the struct type that it turns out to have, and with that what its tags admit.
func (m *machine) instantiate(v *value, declared resolve.Refs) {
	o := untyped(v)
	if o == nil || len(declared) != 1 || declared[0].Kind != resolve.Instance || declared[0].Node.Has(ir.Abstract) {
		return
	}
	o.ref = declared[0]
	if !slices.ContainsFunc(o.rest.value.labels, func(l label) bool { return l.datum.safe()&tagsChecked == 0 }) {
		m.applyFacts(schemaFacts(tagSchema(v, "validate"), v))
	}
}
