package flow

import (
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

	kind     kind
	text     string // a text's constant parts, with a hole for each other part
	number   float64
	truth    truth
	exact    bool    // text or number is the whole value
	fixed    bool    // made of constants alone
	static   bool    // names are of a module, class or function, not of an instance
	verbatim bool    // it is its data as sent, so that is empty if it is
	besides  besides // what else it may be than one of its objects
	unset    bool    // in a cell: some path has not written it
}

type kind uint8

const (
	anything kind = iota
	textual
	numeric
	boolean
	null
	regexKind // a compiled pattern, whose source is the text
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

// The values that need no copy of their own.
var (
	unknown      = &value{}
	someConstant = &value{fixed: true}
	nullValue    = &value{kind: null, exact: true, fixed: true, truth: no}
	trueValue    = &value{kind: boolean, text: "true", exact: true, fixed: true, truth: yes}
	falseValue   = &value{kind: boolean, text: "false", exact: true, fixed: true, truth: no}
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

// besides says how far a value's objects stand for it. Only if wholly can their constants rule a branch out.
type besides uint8

const (
	nothingElse besides = iota
	orNull              // or another empty value, which takes no write
	orAnything
)

// isOneObject reports whether a write to a value can only be to its one object.
func (v *value) isOneObject() bool { return len(v.objects) == 1 && v.besides != orAnything }

func (v *value) withBesides(other besides) *value {
	if v.besides == other || len(v.objects) == 0 {
		return v
	}
	v = v.clone()
	v.besides = other
	return v
}

// widened returns the value without the certainty that prunes branches.
func (v *value) widened() *value {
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

func (v *value) sameConstant(other *value) bool {
	return v.exact && other.exact && v.text == other.text && v.number == other.number
}

func first[T any](items []T) (item T) {
	if len(items) > 0 {
		return items[0]
	}
	return item
}
