package flow

import (
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
)

// datum is one piece of untrusted data, such as a request's query or one field of
// it. A guard vouches for a datum, and so for every value that holds it or a part of it.
type datum struct {
	name    string // of the parameter, where that is the origin
	parent  *datum
	key     string // under which it is a part of its parent
	how     string // set if it is made from its parent, rather than a part of it
	parts   smallMap[string, *datum]
	guarded *cell // the classes that guards have ruled out on this path, once any has
	// original is set for a copy, and for its parts: what is shown of the original holds of it, but not the reverse.
	original *datum
	// replacement stands for what has been written over it. That counts for later readers, not for earlier ones.
	replacement *datum
	origin      model.Origin
	// calledInFile marks the parameter of a function that its own file calls. If it is
	// only handed on, those calls decide what reaches the sink.
	calledInFile   bool
	private        bool        // only its own file should call that function, so only quoted SQL is reported
	computed       bool        // its key is not a constant
	mapping        bool        // it is a whole form or body, and no text
	captures       bool        // it is the parameters of a route
	host           bool        // it is the host of the URL that its parent is
	addressChecked bool        // its address was tested, which is how a request is kept out of a private network
	declared       model.Class // the classes that a schema has ruled out
}

func newDatum(origin model.Origin, name string, parent *datum) *datum {
	return &datum{origin: origin, name: name, parent: parent}
}

func (d *datum) guardedCell() *cell {
	if d.guarded == nil {
		d.guarded = &cell{datum: d}
	}
	return d.guarded
}

// shown returns the classes that guards on the datum itself have ruled out on this path.
func (d *datum) shown() model.Class {
	if d.guarded == nil {
		return 0
	}
	return classesIn(d.guarded.value)
}

// part returns the datum under a key, which is the same one each time.
func (d *datum) part(key string) *datum {
	if known := d.parts.find(key); known != nil {
		return known
	}
	return d.parts.add(key, d.newPart(key))
}

func (d *datum) newPart(key string) *datum {
	name := d.name
	_, arguments, _ := strings.Cut(key, "(")
	if argument, _, _ := strings.Cut(arguments, ")"); isIdentifier(argument) {
		name = argument // of a getter
	} else if isIdentifier(key) {
		name = key
	}
	part := newDatum(d.origin, name, d)
	part.key, part.computed = key, strings.Contains(key, computedMark)
	if d.original != nil {
		part.original = d.original.nearestPart(key)
	}
	if d.captures && endsIn(name, "id", "pk", "uuid", "slug", "year", "month", "day", "page") {
		part.declared = model.All
	}
	return part
}

// nearestPart returns a part from the first of a datum and its originals that has it. Making it in each would cost too much.
func (d *datum) nearestPart(key string) *datum {
	for d.original != nil && d.parts.find(key) == nil {
		d = d.original
	}
	return d.part(key)
}

// computedMark is in the name of each part whose key is not a constant.
const computedMark = "#"

// copy returns a datum like this one, on which a guard vouches for nothing else.
func (d *datum) copy() *datum {
	copied := *d
	copied.original, copied.parts, copied.replacement, copied.guarded = d, smallMap[string, *datum]{}, nil, nil
	return &copied
}

// uncopied returns the first original of a datum.
func (d *datum) uncopied() *datum {
	for d.original != nil {
		d = d.original
	}
	return d
}

// sharedOriginal returns the nearest datum that two copies both come from.
func (d *datum) sharedOriginal(other *datum) *datum {
	for ; d != nil; d = d.original {
		for o := other; o != nil; o = o.original {
			if o == d {
				return d
			}
		}
	}
	return nil
}

func (d *datum) root() *datum {
	for d.parent != nil {
		d = d.parent
	}
	return d.uncopied()
}

// within reports whether a datum is one of some, or a part of one.
func (d *datum) within(wholes map[*datum]bool) bool {
	return d != nil && (wholes[d] || d.parent.within(wholes))
}

// overwrite returns the fact that a datum's place now holds something that is safe for some classes.
func (d *datum) overwrite(safe model.Class) fact {
	if d.replacement == nil {
		d.replacement = newDatum(d.origin, d.name, nil)
	}
	return fact{d.replacement, safe}
}

// overwritten returns the classes for which whatever now stands in a datum's place is safe.
func (d *datum) overwritten() (safe model.Class) {
	for ; d != nil; d = d.original {
		if d.replacement != nil {
			safe |= d.replacement.safe()
		}
	}
	return safe
}

// url returns the datum whose host this one is.
func (d *datum) url() *datum {
	d = d.parent
	for d.how != "" {
		d = d.parent
	}
	return d
}

// safe returns the classes that are ruled out on this path, for the datum or for what it is a part of.
func (d *datum) safe() model.Class {
	var safe model.Class
	for ; d != nil; d = d.parent {
		for same := d; same != nil; same = same.original {
			if safe |= same.declared | same.shown(); same.addressChecked {
				safe |= model.SSRF
			}
		}
	}
	return safe
}

// markAddressChecked marks the URL or host that a datum is a part of. It holds on every path,
// since the test mostly stands in a loop over addresses that is never empty.
func (d *datum) markAddressChecked() {
	for ; d.parent != nil; d = d.parent {
		if d.host {
			d.url().addressChecked = true
			return
		}
	}
}

// classesInBoth returns what a guarded cell holds where two paths meet. Nothing is nil, which later merges need not carry.
func classesInBoth(a, b *value) *value {
	switch both := classesIn(a) & classesIn(b); both {
	case 0:
		return nil
	case classesIn(a):
		return a
	default:
		return numberValue(float64(both))
	}
}

// classesIn reads the classes in a datum's guarded cell, which holds them as a number.
func classesIn(v *value) model.Class {
	if v == nil {
		return 0
	}
	return model.Class(v.number)
}
