package symbolic

import "github.com/lingflow/lingflow/internal/ir"

// Limits past which a test is unknown.
const (
	maxSteps = 100_000
	maxDepth = 12
	maxRows  = 2000
)

// Limits past which a condition is not folded, and so counts as one that can fail.
const (
	maxConnectives = 32
	maxCompared    = 10_000
)

// maxForeignDepth is how many calls deep a partial project's test is followed outside its
// own file. It is a depth, so that an edit to one call changes nothing for the next.
const maxForeignDepth = 2

// diagnosisSteps is when a diagnosis takes that limit too. A test kit that wraps a whole
// framework would otherwise be followed to maxSteps for each of thousands of tests.
const diagnosisSteps = 500

// diagnosisSetupSteps is when a diagnosis stops following the setup into other files. What is
// not followed is unknown, so this can hide a paper test but not make one.
const diagnosisSetupSteps = 100

// outOfSteps counts a step, and reports whether the run is over.
func (r *run) outOfSteps() bool {
	if r.steps++; r.steps == maxSteps && r.deadBecause == Sound {
		r.Unknown, r.Partial = true, true
	}
	return r.steps >= maxSteps
}

// stopEarly ends a diagnosis, whose question is answered.
func (r *run) stopEarly() {
	if r.stopsEarly {
		r.steps = maxSteps
	}
}

// isTooFar reports whether a function is too far from the test to follow.
func (r *run) isTooFar(fn ir.Node) bool {
	home := r.test.Node.File()
	if fn.File() != home && r.stopsEarly && r.phase == inSetup && r.steps > diagnosisSetupSteps {
		return true
	}
	if fn.File() == home || !(r.index.Partial() || r.stopsEarly && r.steps > diagnosisSteps) {
		return false
	}
	abroad := 0
	for _, active := range r.active {
		if active.File() != home {
			abroad++
		}
	}
	return abroad >= maxForeignDepth
}
