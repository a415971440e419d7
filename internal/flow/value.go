package flow

import (
	"slices"
	"strconv"
)

// value is all that an expression may be. It is never changed once shared.
type value struct {
	labels  []label   // the untrusted data in it
	objects []*object // the objects, functions, classes and modules that it may be
	names   []string  // the library types or definitions that it may be
	checks  *checks   // what its truth says about other data
	schema  *schema   // what it admits, if it is a validation library's

	kind   kind
	text   string // a text's constant parts, with a hole for each other part
	number float64
	truth  truth
	exact  bool // text or number is the whole value
	fixed  bool // made of constants alone
	static bool // names are of a module, class or function, not of an instance
	unset  bool // in a cell: some path has not written it
}

type kind uint8

const (
	anything kind = iota
	textual
	numeric
	boolean
	null
	regular // a compiled pattern, whose source is the text
)

type truth uint8

const (
	maybe truth = iota
	yes
	no
)

func truthOf(holds bool) truth {
	if holds {
		return yes
	}
	return no
}

func (t truth) not() truth { return [...]truth{maybe, no, yes}[t] }

// Limits on the size of a value. What is dropped only costs precision.
const (
	maxObjects = 8
	maxNames   = 4
	maxText    = 400
)

var (
	unknown    = &value{}
	harmless   = &value{fixed: true}
	nothing    = &value{kind: null, exact: true, fixed: true, truth: no}
	trueValue  = &value{kind: boolean, text: "true", exact: true, fixed: true, truth: yes}
	falseValue = &value{kind: boolean, text: "false", exact: true, fixed: true, truth: no}
)

func textValue(text string) *value {
	return &value{kind: textual, text: text, exact: true, fixed: true, truth: truthOf(text != "")}
}

func numberValue(number float64) *value {
	return &value{kind: numeric, number: number, exact: true, fixed: true, truth: truthOf(number != 0)}
}

func boolValue(holds bool) *value {
	if holds {
		return trueValue
	}
	return falseValue
}

func objectValue(o *object) *value { return &value{objects: []*object{o}, fixed: !o.open} }

func labelled(labels []label) *value {
	if len(labels) == 0 {
		return unknown
	}
	return &value{labels: labels}
}

func (v *value) clone() *value {
	copied := *v
	return &copied
}

// key returns the value as a container's key, if it is a constant.
func (v *value) key() (string, bool) {
	if v.exact && v.kind == numeric {
		return strconv.FormatFloat(v.number, 'f', -1, 64), true
	}
	return v.text, v.exact && v.kind != null
}

func (v *value) integer() (int, bool) { return int(v.number), v.exact && v.kind == numeric }

func (v *value) constantText() (string, bool) { return v.text, v.exact && v.kind == textual }

// loosened returns the value without the certainty that prunes branches.
func (v *value) loosened() *value {
	if !v.exact && v.truth == maybe {
		return v
	}
	v = v.clone()
	v.exact, v.truth = false, maybe
	return v
}

func (v *value) withLabels(labels []label) *value {
	if slices.Equal(labels, v.labels) {
		return v
	}
	v = v.clone()
	v.labels = labels
	return v
}

// join returns a value that covers both. Either may be nil, which covers nothing.
func join(a, b *value) *value {
	if a == nil {
		return b
	}
	if b == nil || a == b {
		return a
	}
	joined := value{
		labels: joinLabels(a.labels, b.labels), objects: union(a.objects, b.objects, maxObjects),
		names: union(a.names, b.names, maxNames), checks: joinChecks(a, b),
		fixed: a.fixed && b.fixed, static: a.static || b.static, unset: a.unset || b.unset,
		text: a.text, number: a.number,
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
		joined.kind, joined.exact = a.kind, a.exact && b.exact && a.text == b.text && a.number == b.number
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

// same reports whether two values are alike, given that the first was joined from the second.
func (v *value) same(other *value) bool {
	return v.kind == other.kind && v.truth == other.truth && v.exact == other.exact && v.fixed == other.fixed &&
		v.static == other.static && v.unset == other.unset && v.checks == other.checks && v.schema == other.schema &&
		len(v.text) == len(other.text) && len(v.objects) == len(other.objects) && len(v.names) == len(other.names) &&
		slices.Equal(v.labels, other.labels)
}

func joinAll(values []*value) *value {
	var all *value
	for _, v := range values {
		all = join(all, v)
	}
	return or(all, harmless)
}

func or(v, fallback *value) *value {
	if v == nil {
		return fallback
	}
	return v
}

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

// covers reports whether a loop that turned old into v has learned nothing by it.
func covers(old, v *value) bool {
	if old == nil || v == nil {
		return v == nil
	}
	return old.exact == v.exact && old.truth == v.truth && len(old.names) == len(v.names) &&
		slices.EqualFunc(old.labels, v.labels, func(a, b label) bool { return a.safe == b.safe && a.flags == b.flags })
}
