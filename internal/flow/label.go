package flow

import (
	"math/bits"
	"slices"

	"github.com/lingflow/lingflow/internal/flow/model"
)

// label says that a value holds a datum, and in what condition.
type label struct {
	datum *datum
	trace *step
	safe  model.Class
	flags labelFlags
}

type labelFlags uint16

const (
	built         labelFlags = 1 << iota // it was put together with other text
	leading                              // it may be at the start of its text
	normalized                           // it is a path with no ".." left in it
	madeNumber                           // it was made a number
	inQuotes                             // it stands between quotation marks in SQL, where a value belongs
	unknownOrigin                        // nothing is known of it, so it may have been stored
	chosenByKey                          // it only chose the value, as a key
	asArgument                           // it was written as an argument in a command line, after the program
	confined                             // as a part of a path, it can hardly climb out of its folder
	uncertain                            // the value may be something else instead, so a test of it says nothing of the datum
	screened                             // as a URL, it goes through a client that tests its address
	shellQuoted                          // it is safe in a command only while it stands outside other quotation marks
	sqlQuoted                            // and so in SQL
	foundLink                            // it was picked out by a pattern that may be for links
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
	slices.SortStableFunc(labels, func(a, b label) int { return a.rank() - b.rank() })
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

// merged returns what holds of a datum that may be in either condition.
func (l label) merged(other label) label {
	if other.rank() < l.rank() {
		l.trace = other.trace
	}
	const inAny = built | leading | inQuotes
	l.safe &= other.safe
	l.flags = l.flags&other.flags | (l.flags|other.flags)&inAny
	return l
}

// alike reports whether two labels are of one datum, or of copies of it, in the same condition.
func (l label) alike(other label) bool {
	return l.safe == other.safe && (l.flags^other.flags)&^uncertain == 0 && l.datum.uncopied() == other.datum.uncopied()
}

// rank orders labels from the most dangerous.
func (l label) rank() int {
	return int(l.datum.origin)<<8 + bits.OnesCount32(uint32(l.safe&model.All))
}

// relabel returns a changed copy of some labels.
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
	return relabel(labels, func(l *label) { l.safe, l.flags = l.safe|model.All, l.flags|madeNumber })
}

// partOf returns the labels of one part of a labelled value.
func partOf(labels []label, key string) []label {
	return relabel(labels, func(l *label) {
		l.datum = l.datum.part(key)
		l.safe |= l.datum.overwritten()
	})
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

// withGuards returns the value with what guards have shown so far written into its
// labels, where it survives a join with paths that hold other values.
func withGuards(v *value) *value {
	if !slices.ContainsFunc(v.labels, func(l label) bool { return l.datum.safe()&^l.safe != 0 }) {
		return v
	}
	return v.withLabels(relabel(v.labels, func(l *label) {
		if safe := l.datum.safe(); safe&model.All == model.All {
			l.safe, l.flags = l.safe|safe, l.flags&^madeNumber
		} else {
			l.safe |= safe
		}
	}))
}
