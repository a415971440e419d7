package testmodel

import "github.com/lingflow/lingflow/internal/ir"

// maxAbroad is how many calls deep a partial project's test is followed outside its
// own file. It is a depth, so that an edit to one call changes nothing for the next.
const maxAbroad = 2

// hastySteps is when a diagnosis takes that limit too. A test kit that wraps a whole
// framework would otherwise be followed to maxSteps for each of thousands of tests.
const hastySteps = 500

// hastySetupSteps is when a diagnosis stops following the setup into other files. What is
// not followed is unknown, so this can hide a paper test but not make one.
const hastySetupSteps = 100

// outOfReach reports whether a function is too far from the test to follow.
func (r *run) outOfReach(fn ir.Node) bool {
	home := r.test.Node.File()
	if fn.File() != home && r.hasty && r.phase == inSetup && r.steps > hastySetupSteps {
		return true
	}
	if fn.File() == home || !(r.index.Partial() || r.hasty && r.steps > hastySteps) {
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
