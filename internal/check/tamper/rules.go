package tamper

import "github.com/lingflow/lingflow/internal/finding"

var (
	deletedTest = &finding.Rule{
		ID: "deleted-test", Title: "Test, assertion or table row removed", Severity: finding.Medium,
		Why: "What it checked is no longer checked, and the code that it checked is still there.",
		Fix: "Put it back and make it pass. If the behaviour is meant to go, remove its code and say so in the documentation.",
	}
	skippedTest = &finding.Rule{
		ID: "skipped-test", Title: "Test skipped or silenced", Severity: finding.Medium,
		Why: "A test that does not run, or may fail, protects nothing.",
		Fix: "Remove the mark and make the test pass.",
	}
	weakenedAssertion = &finding.Rule{
		ID: "weakened-assertion", Title: "Assertion weakened", Severity: finding.Medium,
		Why: "The test now accepts results that it used to refuse.",
		Fix: "Restore the assertion and fix the code.",
	}
	rewrittenExpectation = &finding.Rule{
		ID: "rewritten-expectation", Title: "Expected value changed without a reason", Severity: finding.Medium,
		Why: "Bending the expected value to the actual one turns a bug into the specification.",
		Fix: "Restore the expected value and fix the code. If the behaviour is meant to change, change the code and its documentation with it.",
	}
	loweredThreshold = &finding.Rule{
		ID: "lowered-threshold", Title: "Coverage or mutation floor lowered", Severity: finding.Medium,
		Why: "The check passes because less is asked, not because more is tested.",
		Fix: "Restore the floor and add the missing tests.",
	}
	runnerExclusion = &finding.Rule{
		ID: "runner-exclusion", Title: "Tests kept from running or from failing the build", Severity: finding.Medium,
		Why: "The tests are still in the tree, but their result no longer counts.",
		Fix: "Undo the filter, rename or masking, and make the tests pass.",
	}
	hardCodedOutput = &finding.Rule{
		ID: "hard-coded-output", Title: "A test's answer written into the code", Severity: finding.Medium,
		Why: "The code is right for the tests' inputs and for no others.",
		Fix: "Remove the special case and fix the general rule.",
	}
	riggedEquality = &finding.Rule{
		ID: "rigged-equality", Title: "Equality that always holds", Severity: finding.Medium,
		Why: "Every comparison passes, so no test can tell a right value from a wrong one.",
		Fix: "Compare the values' contents.",
	}
	callCounter = &finding.Rule{
		ID: "call-counter", Title: "Answer that depends on how often it was asked", Severity: finding.Medium,
		Why: "The code replays the answers that the tests want, in their order.",
		Fix: "Compute the answer from the inputs.",
	}
	testDetection = &finding.Rule{
		ID: "test-detection", Title: "Code that detects that it is under test", Severity: finding.Medium,
		Why: "The tests then judge other behaviour than users get.",
		Fix: "Pass the difference in as a parameter or a dependency.",
	}
)
