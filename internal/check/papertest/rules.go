package papertest

import (
	"github.com/lingflow/lingflow/internal/finding"
	"github.com/lingflow/lingflow/internal/testmodel/symbolic"
)

var rules = []*finding.Rule{
	symbolic.EmptyBody: {
		ID: "empty-body", Title: "Test with an empty body", Severity: finding.Medium,
		Why: "An empty test counts as passed, and suggests that something is covered.",
		Fix: "Write the test, or mark it as to do so that the runner reports it.",
	},
	symbolic.NoAssertion: {
		ID: "no-assertion", Title: "Test with no assertion", Severity: finding.Medium,
		Why: "The test stays green whatever the code returns.",
		Fix: "Assert on the result. If not raising is the point, say so in the test's name.",
	},
	symbolic.ConstantAssertion: {
		ID: "constant-assertion", Title: "Assertion on constants", Severity: finding.Medium,
		Why: "No value from the code under test reaches the assertion.",
		Fix: "Compare what the code returns with what it should return.",
	},
	symbolic.NoSubject: {
		ID: "no-subject", Title: "Test that runs no product code", Severity: finding.Medium,
		Why: "It tests the language or a library, and says nothing about this project.",
		Fix: "Call the project's own code, and assert on that.",
	},
	symbolic.DiscardedCheck: {
		ID: "discarded-check", Title: "Comparison whose answer is dropped", Severity: finding.Medium,
		Why: "A comparison that nobody reads cannot fail a test.",
		Fix: "Pass the comparison to an assertion.",
	},
	symbolic.AlwaysTrue: {
		ID: "always-true-expression", Title: "Assertion that is always true", Severity: finding.Medium,
		Why: "The condition holds for every value, the wrong ones included.",
		Fix: "Assert the exact value that is expected.",
	},
	symbolic.SelfComparison: {
		ID: "self-comparison", Title: "Value compared with itself", Severity: finding.Medium,
		Why: "A value equals itself whether it is right or wrong.",
		Fix: "Compare it with a value that was worked out independently.",
	},
	symbolic.MockOnly: {
		ID: "mock-only", Title: "Test that checks only its own mock", Severity: finding.Medium,
		Why: "It gets back what it told the double to return; the real code is never judged.",
		Fix: "Give the double to the real code, and assert on what that code does.",
	},
	symbolic.HollowHelper: {
		ID: "hollow-helper", Title: "Assertion helper that cannot fail", Severity: finding.Medium,
		Why: "The helper is named like an assertion, but only logs or returns its answer.",
		Fix: "Make the helper assert, or assert on what it returns.",
	},
	symbolic.IncompleteAssertion: {
		ID: "incomplete-assertion", Title: "Unfinished assertion", Severity: finding.Medium,
		Why: "An assertion that is begun and never finished checks nothing.",
		Fix: "Call the matcher, collect the soft assertions, or raise the error.",
	},
	symbolic.UncalledAssertion: {
		ID: "uncalled-assertion", Title: "Assertion in a function that is never called", Severity: finding.Medium,
		Why: "The assertion is written down and never runs.",
		Fix: "Call the function, or move the assertion into the test's body.",
	},
	symbolic.EmptyLoop: {
		ID: "empty-loop", Title: "Assertion in a loop over nothing", Severity: finding.Medium,
		Why: "With no cases, the loop's body never runs.",
		Fix: "Fill in the cases.",
	},
	symbolic.UnreachableAssertion: {
		ID: "unreachable-assertion", Title: "Assertion that is never reached", Severity: finding.Medium,
		Why: "The test ends, or branches away, before it gets to the assertion.",
		Fix: "Remove the early exit or the constant condition.",
	},
	symbolic.SwallowedFailure: {
		ID: "swallowed-failure", Title: "Failure that is caught or only logged", Severity: finding.Medium,
		Why: "A wrong result is noticed and the test passes all the same.",
		Fix: "Let the failure reach the runner: remove the handler, or fail instead of logging.",
	},
}
