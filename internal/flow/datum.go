package flow

import (
	"strings"

	"github.com/lingflow/lingflow/internal/flow/model"
)

// datum is one piece of untrusted data, such as a request's query or one field of
// it. A guard vouches for a datum, and so for every copy and part of it.
type datum struct {
	origin model.Origin
	name   string // of the parameter, where that is the origin
	parent *datum
	how    string // set if it is made from its parent, rather than a part of it
	parts  map[string]*datum
	// calledInFile marks the parameter of a function that its own file calls. If it is
	// only handed on, those calls decide what reaches the sink.
	calledInFile   bool
	private        bool        // only its own file should call that function, so only quoted SQL is reported
	mapping        bool        // it is a whole form or body, and no text
	captures       bool        // it is the parameters of a route
	host           bool        // it is the host of the URL that its parent is
	addressChecked bool        // its address was tested, which is how a request is kept out of a private network
	declared       model.Class // the classes that a schema has ruled out
	guarded        cell        // the classes that guards have ruled out on this path
}

func newDatum(origin model.Origin, name string, parent *datum) *datum {
	d := &datum{origin: origin, name: name, parent: parent}
	d.guarded.datum = d
	return d
}

// part returns the datum under a key, which is the same one each time.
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

func (d *datum) root() *datum {
	for d.parent != nil {
		d = d.parent
	}
	return d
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
		if safe |= d.declared | classesIn(d.guarded.value); d.addressChecked {
			safe |= model.SSRF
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

// classesIn reads the classes in a datum's guarded cell, which holds them as a number.
func classesIn(v *value) model.Class {
	if v == nil {
		return 0
	}
	return model.Class(v.number)
}
