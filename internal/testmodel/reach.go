package testmodel

import "github.com/lingflow/lingflow/internal/ir"

// maxAbroad is how many calls deep a partial project's test is followed outside its
// own file. It is a depth, so that an edit to one call changes nothing for the next.
const maxAbroad = 2

// outOfReach reports whether a function is too far from the test to follow in a hook.
func (r *run) outOfReach(fn ir.Node) bool {
	home := r.test.Node.File()
	if !r.index.Partial() || fn.File() == home {
		return false
	}
	abroad := 0
	for _, active := range r.active {
		if active.File() != home {
			abroad++
		}
	}
	return abroad >= maxAbroad
}
