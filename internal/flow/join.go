package flow

import (
	"cmp"
	"slices"
)

// join returns a value that covers both. Either may be nil, which covers nothing.
func join(a, b *value) *value {
	if a == nil {
		return b
	}
	if b == nil || a == b {
		return a
	}
	mostNames := maxNames
	if a.static && b.static {
		mostNames = maxStaticNames
	}
	joined := value{
		labels: alternatives(a.labels, b.labels), objects: joinObjects(a.objects, b.objects),
		names: union(a.names, b.names, mostNames), checks: joinChecks(a, b),
		fixed: a.fixed && b.fixed, static: a.static || b.static, unset: a.unset || b.unset, verbatim: a.verbatim && b.verbatim,
		text: a.text, number: a.number,
	}
	if len(joined.objects) > 0 {
		joined.besides = max(a.besidesObjects(), b.besidesObjects())
	}
	if len(b.text) > len(a.text) {
		joined.text = b.text
	}
	if a.schema == b.schema {
		joined.schema = a.schema
	}
	if a.truth == b.truth {
		joined.truth = a.truth
	}
	switch {
	case a.kind == b.kind:
		joined.kind, joined.exact = a.kind, a.sameConstant(b)
	case a.kind == null:
		joined.kind = b.kind
	case b.kind == null:
		joined.kind = a.kind
	}
	if joined.same(a) { // most joins add nothing, and an unchanged cell costs no later merge
		return a
	}
	return joined.clone()
}

func (v *value) besidesObjects() besides {
	switch {
	case len(v.objects) > 0:
		return v.besides
	case v.kind == null && v.exact:
		return orNull
	}
	return orAnything
}

// same reports whether two values are alike, given that the first was joined from the second.
func (v *value) same(other *value) bool {
	return v.kind == other.kind && v.truth == other.truth && v.exact == other.exact && v.fixed == other.fixed &&
		v.static == other.static && v.besides == other.besides && v.unset == other.unset && v.verbatim == other.verbatim && v.checks == other.checks && v.schema == other.schema &&
		len(v.text) == len(other.text) && len(v.objects) == len(other.objects) && len(v.names) == len(other.names) &&
		slices.Equal(v.labels, other.labels)
}

func joinAll(values []*value) *value {
	var all *value
	for _, v := range values {
		all = join(all, v)
	}
	return cmp.Or(all, someConstant)
}

// union adds to a list the items that it lacks, up to a limit.
func union[T comparable](a, b []T, limit int) []T {
	if len(a) == 0 {
		return b
	}
	a = slices.Clip(a)
	for _, item := range b {
		if len(a) < limit && !slices.Contains(a, item) {
			a = append(a, item)
		}
	}
	return a
}

// joinObjects keeps, beyond the first few, only the objects that may change a verdict.
func joinObjects(a, b []*object) []*object {
	if len(a) == 0 {
		return b
	}
	a = slices.Clip(a)
	for _, o := range b {
		if !slices.Contains(a, o) && (len(a) < maxObjects || o.addsTo(a, featureDepth)) {
			a = append(a, o)
		}
	}
	return a
}

// addsTo reports whether an object has code, request data or a branch's constant
// that none of some others has, down to a depth of fields.
func (o *object) addsTo(others []*object, depth int) bool {
	if own := o.definition(); own.OK() && !slices.ContainsFunc(others, func(other *object) bool { return other.definition() == own }) {
		return true
	}
	if depth == 0 {
		return false
	}
	known := make([]*value, 0, 2*maxObjects)
	for _, f := range o.fields.entries {
		known = known[:0]
		for _, other := range others {
			if c := other.find(f.key); c != nil && c.value != nil {
				known = append(known, c.value)
			}
		}
		if f.item.value.addsTo(known, depth-1) {
			return true
		}
	}
	known = known[:0]
	for _, other := range others {
		known = append(known, cmp.Or(other.rest.value, someConstant), cmp.Or(other.text.value, someConstant))
	}
	return o.rest.value.addsTo(known, depth-1) || o.text.value.addsTo(known, depth-1)
}

func (v *value) addsTo(known []*value, depth int) bool {
	if v == nil || slices.Contains(known, v) {
		return false
	}
	classes, sameTruth, sameConstant := harms(v.labels), len(known) > 0, len(known) > 0
	objects := make([]*object, 0, 4*maxObjects)
	for _, other := range known {
		classes &^= harms(other.labels)
		sameTruth = sameTruth && other.truth != maybe && other.truth == known[0].truth
		sameConstant = sameConstant && other.sameConstant(known[0])
		if len(v.objects) > 0 {
			objects = append(objects, other.objects...)
		}
	}
	return classes != 0 || (sameTruth && v.truth != known[0].truth) || (sameConstant && !v.sameConstant(known[0])) ||
		slices.ContainsFunc(v.objects, func(o *object) bool { return !slices.Contains(objects, o) && o.addsTo(objects, depth) })
}

// covers reports whether a loop that turned old into v has learned nothing by it.
func covers(old, v *value) bool {
	if old == nil || v == nil {
		return v == nil
	}
	return old.exact == v.exact && old.truth == v.truth && len(old.names) == len(v.names) &&
		!slices.ContainsFunc(v.labels, func(l label) bool { return !slices.ContainsFunc(old.labels, l.alike) })
}
