package flow

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
	"github.com/lingflow/lingflow/internal/ir"
)

// datum is one piece of untrusted data, such as a request's query or one field of
// it. A guard vouches for a datum, and so for every copy and part of it.
type datum struct {
	origin model.Origin
	name   string // of the parameter, where that is the origin
	parent *datum
	how    string // set if it is made from its parent, rather than a part of it
	parts  map[string]*datum
	// relayed marks the parameter of a function that its own file calls. If it is
	// only handed on, those calls decide what reaches the sink.
	relayed  bool
	private  bool        // only its own file should call that function, so only quoted SQL is reported
	mapping  bool        // it is a whole form or body, and no text
	captures bool        // it is the parameters of a route
	host     bool        // it is the host of the URL that its parent is
	screened bool        // its address was tested, which is how a request is kept out of a private network
	declared model.Class // the classes that a schema has ruled out
	vouched  cell        // the classes that guards have ruled out on this path
}

func newDatum(origin model.Origin, name string, parent *datum) *datum {
	d := &datum{origin: origin, name: name, parent: parent}
	d.vouched.datum = d
	return d
}

func (d *datum) part(key string) *datum {
	if d.parts[key] == nil {
		if d.parts == nil {
			d.parts = map[string]*datum{}
		}
		name := d.name
		if _, argument, _ := strings.Cut(strings.TrimSuffix(key, ")"), "("); isIdentifier(argument) {
			name = argument // of a getter
		} else if isIdentifier(key) {
			name = key
		}
		d.parts[key] = newDatum(d.origin, name, d)
		if d.captures && endsIn(name, "id", "pk", "uuid", "slug", "year", "month", "day", "page") {
			d.parts[key].declared = model.All
		}
	}
	return d.parts[key]
}

func (d *datum) safe() model.Class {
	var safe model.Class
	for ; d != nil; d = d.parent {
		if safe |= d.declared | classesIn(d.vouched.value); d.screened {
			safe |= model.SSRF
		}
	}
	return safe
}

// screen marks the URL or host that a datum is a part of. It holds on every path,
// since the test mostly stands in a loop over addresses that is never empty.
func (d *datum) screen() {
	for ; d.parent != nil; d = d.parent {
		if d.host {
			d.url().screened = true
			return
		}
	}
}

func classesIn(v *value) model.Class {
	if v == nil {
		return 0
	}
	return model.Class(v.number)
}

// label says that a value holds a datum, and in what condition.
type label struct {
	datum *datum
	trace *step
	safe  model.Class
	flags labelFlags
}

type labelFlags uint16

const (
	built      labelFlags = 1 << iota // it was put together with other text
	leading                           // it may be at the start of its text
	normalized                        // it is a path with no ".." left in it
	counted                           // it was made a number
	inQuotes                          // it stands between quotation marks in SQL, where a value belongs
	guessed                           // nothing is known of it, so it may have been stored
	selected                          // it only chose the value, as a key
	trailing                          // it was written as an argument in a command line, after the program
	confined                          // as a part of a path, it can hardly climb out of its folder
)

// step is one move of a datum, linked to the move before.
type step struct {
	node     ir.Node
	kind     stepKind
	query    bool // it had been built into SQL by then
	previous *step
}

type stepKind uint8

const (
	entered stepKind = iota
	assignedTo
	passed
	returned
)

const maxLabels = 12

func joinLabels(a, b []label) []label {
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 {
		return a
	}
	var room [2 * maxLabels]label
	joined := append(room[:0], a...)
	for _, l := range b {
		at := slices.IndexFunc(joined, func(other label) bool { return other.datum == l.datum })
		if at < 0 {
			joined = append(joined, l)
		} else {
			joined[at] = joined[at].merged(l)
		}
	}
	if len(joined) > maxLabels {
		joined = worstLabels(joined)
	}
	if slices.Equal(joined, a) {
		return a
	}
	return append([]label(nil), joined...)
}

// worstLabels cuts a list down to maxLabels, and those further ones that harm a class which the others do not.
func worstLabels(labels []label) []label {
	slices.SortStableFunc(labels, func(a, b label) int { return a.mildness() - b.mildness() })
	kept := labels[:0]
	var covered model.Class
	for _, l := range labels {
		classes := l.harms() &^ covered
		if classes != 0 {
			classes &^= l.datum.safe()
		}
		if len(kept) < maxLabels || classes != 0 {
			kept, covered = append(kept, l), covered|classes
		}
	}
	return kept
}

// harms returns the classes for which a label is request data that nothing has made safe.
func (l label) harms() model.Class {
	if l.datum.origin != model.Request {
		return 0
	}
	return model.All &^ l.safe
}

func harms(labels []label) (classes model.Class) {
	for _, l := range labels {
		classes |= l.harms()
	}
	return classes
}

func (l label) merged(other label) label {
	if other.mildness() < l.mildness() {
		l.trace = other.trace
	}
	const either = built | leading | inQuotes
	l.safe &= other.safe
	l.flags = l.flags&other.flags | (l.flags|other.flags)&either
	return l
}

// mildness orders labels from the most dangerous.
func (l label) mildness() int {
	return int(l.datum.origin)<<8 + bits.OnesCount32(uint32(l.safe&model.All))
}

func relabel(labels []label, change func(*label)) []label {
	labels = slices.Clone(labels)
	for i := range labels {
		change(&labels[i])
	}
	return labels
}

func madeSafe(labels []label, classes model.Class) []label {
	return relabel(labels, func(l *label) { l.safe |= classes })
}

func flagged(labels []label, flags labelFlags) []label {
	return relabel(labels, func(l *label) { l.flags |= flags })
}

func asNumber(labels []label) []label {
	return relabel(labels, func(l *label) { l.safe, l.flags = l.safe|model.All, l.flags|counted })
}

// partOf returns the labels of one part of a labelled value.
func partOf(labels []label, key string) []label {
	return relabel(labels, func(l *label) { l.datum = l.datum.part(key) })
}

// derived returns the labels of what is made from data in some way. Checking it
// does not check the data, unless the check is of its host.
func derived(labels []label, how string) []label {
	return relabel(labels, func(l *label) {
		if l.datum.how != how {
			l.datum = l.datum.part(how)
			l.datum.how = how
		}
	})
}

// url returns the datum whose host this one is.
func (d *datum) url() *datum {
	d = d.parent
	for d.how != "" {
		d = d.parent
	}
	return d
}

// moved returns the value with a step added to its labels' traces.
func moved(v *value, node ir.Node, kind stepKind) *value {
	query := len(v.labels) > 0 && looksLikeSQL(v.text)
	return v.withLabels(relabel(v.labels, func(l *label) { l.trace = &step{node, kind, query, l.trace} }))
}

// firstQuery returns the move by which a datum became a part of a query, or nil.
func (s *step) firstQuery() (found *step) {
	for ; s != nil; s = s.previous {
		if s.query {
			found = s
		}
	}
	return found
}

// settled returns the value with what guards have shown so far written into its
// labels, where it survives a join with paths that hold other values.
func settled(v *value) *value {
	if !slices.ContainsFunc(v.labels, func(l label) bool { return l.datum.safe()&^l.safe != 0 }) {
		return v
	}
	return v.withLabels(relabel(v.labels, func(l *label) {
		if safe := l.datum.safe(); safe&model.All == model.All {
			l.safe, l.flags = l.safe|safe, l.flags&^counted
		} else {
			l.safe |= safe
		}
	}))
}

func (d *datum) root() *datum {
	for d.parent != nil {
		d = d.parent
	}
	return d
}
