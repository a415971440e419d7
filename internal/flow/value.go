package flow

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/lists"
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

// Bounds on the size of a value.
const (
	maxObjects     = 8 // beyond these, only those that add something are kept
	maxNames       = 4
	maxStaticNames = 32 // of library functions, as a table of them has
	maxText        = 400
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

// keeping returns the value with only some of its labels.
func (v *value) keeping(keep func(label) bool) *value {
	return v.withLabels(lists.Filter(v.labels, keep))
}

// safeFor returns the value with its data made safe for some classes.
func (v *value) safeFor(classes model.Class) *value { return v.withLabels(madeSafe(v.labels, classes)) }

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
		labels: joinLabels(a.labels, b.labels), objects: joinObjects(a.objects, b.objects),
		names: union(a.names, b.names, mostNames), checks: joinChecks(a, b),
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
	return cmp.Or(all, harmless)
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
	for _, f := range o.fields {
		known = known[:0]
		for _, other := range others {
			if c := other.find(f.name); c != nil && c.value != nil {
				known = append(known, c.value)
			}
		}
		if f.cell.value.addsTo(known, depth-1) {
			return true
		}
	}
	known = known[:0]
	for _, other := range others {
		known = append(known, cmp.Or(other.rest.value, harmless), cmp.Or(other.text.value, harmless))
	}
	return o.rest.value.addsTo(known, depth-1) || o.text.value.addsTo(known, depth-1)
}

func (v *value) addsTo(known []*value, depth int) bool {
	if v == nil {
		return false
	}
	classes, sameTruth, sameConstant := harms(v.labels), len(known) > 0, len(known) > 0
	var objects []*object
	for _, other := range known {
		classes &^= harms(other.labels)
		sameTruth = sameTruth && other.truth != maybe && other.truth == known[0].truth
		sameConstant = sameConstant && other.sameConstant(known[0])
		objects = append(objects, other.objects...)
	}
	return classes != 0 || (sameTruth && v.truth != known[0].truth) || (sameConstant && !v.sameConstant(known[0])) ||
		slices.ContainsFunc(v.objects, func(o *object) bool { return o.addsTo(objects, depth) })
}

func (v *value) sameConstant(other *value) bool {
	return v.exact && other.exact && v.text == other.text && v.number == other.number
}
