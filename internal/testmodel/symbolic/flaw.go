package symbolic

// Flaw is why a check, or a whole test, cannot fail. A later flaw in this list
// explains a test better than an earlier one.
type Flaw uint8

// The flaws.
const (
	Sound Flaw = iota
	EmptyBody
	NoAssertion
	ConstantAssertion
	NoSubject
	DiscardedCheck
	AlwaysTrue
	SelfComparison
	MockOnly
	HollowHelper
	IncompleteAssertion
	UncalledAssertion
	EmptyLoop
	UnreachableAssertion
	SwallowedFailure
)

// Reason says, of a test, why it cannot fail.
func (f Flaw) Reason() string { return reasons[f] }

// isAboutOperands reports whether an assertion with the flaw does run, and lacks only a value from the product.
func (f Flaw) isAboutOperands() bool {
	return f == ConstantAssertion || f == NoSubject || f == AlwaysTrue || f == SelfComparison || f == MockOnly
}

var reasons = [...]string{
	EmptyBody:            "its body does nothing",
	NoAssertion:          "it runs code and checks nothing",
	ConstantAssertion:    "it asserts only on constants",
	NoSubject:            "it checks only the standard library, and runs no product code",
	DiscardedCheck:       "it makes a comparison and drops the answer",
	AlwaysTrue:           "what it asserts is true of any value",
	SelfComparison:       "it compares a value with itself",
	MockOnly:             "it checks only what it told a double to do",
	HollowHelper:         "the helper that it calls to check the result asserts nothing",
	IncompleteAssertion:  "its assertion is never finished",
	UncalledAssertion:    "its assertion is in a function that is not called before it ends",
	EmptyLoop:            "its assertion is in a loop over nothing",
	UnreachableAssertion: "its assertion is never reached",
	SwallowedFailure:     "a mismatch is caught, logged or skipped instead of failing it",
}
