package workflow

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/testrun"
)

// The names of the artifacts that a [View] shows, with their types.
const (
	ArtifactBase     = "base"     // testrun.Result
	ArtifactRed      = "red"      // testrun.Result
	ArtifactVerdict  = "verdict"  // gate.Verdict
	ArtifactCriteria = "criteria" // []Evidence
	ArtifactReview   = "review"   // Review
)

// Digest identifies an artifact or a problem by its content.
func Digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:16])
}

// Evidence is a criterion with the tests that claim it.
type Evidence struct {
	spec.Criterion
	Tests []ClaimingTest `json:"tests"`
}

// ClaimingTest is a test and how it fared.
type ClaimingTest struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Name string `json:"name"`
	// Result is a test's outcome, "paper" for one that cannot fail, or "not run".
	Result string `json:"result"`
}

// Met reports whether a test that can fail has passed.
func (e Evidence) Met() bool {
	return slices.ContainsFunc(e.Tests, func(test ClaimingTest) bool { return test.Result == string(testrun.Passed) })
}

// Label returns "AC-2 [error]".
func (e Evidence) Label() string {
	if e.Tag == "" {
		return e.ID
	}
	return e.ID + " [" + e.Tag + "]"
}

// Describe lists the tests with their results.
func (e Evidence) Describe() string {
	if len(e.Tests) == 0 {
		return "no test claims it"
	}
	return terminal.List(lists.Map(e.Tests, func(test ClaimingTest) string { return test.Name + " (" + test.Result + ")" }))
}

// Review is a reviewer's answer.
type Review struct {
	Scores Scores  `json:"scores"`
	Issues []Issue `json:"issues"`
}

// Scores go from 0 to 10.
type Scores struct {
	Completeness float64 `json:"completeness"`
	Tests        float64 `json:"tests"`
	Quality      float64 `json:"quality"`
	Security     float64 `json:"security"`
	Performance  float64 `json:"performance"`
}

// Total is out of 50.
func (s Scores) Total() float64 {
	return s.Completeness + s.Tests + s.Quality + s.Security + s.Performance
}

func (s Scores) String() string {
	return fmt.Sprintf("%g of 50 (completeness %g, tests %g, quality %g, security %g, performance %g)",
		s.Total(), s.Completeness, s.Tests, s.Quality, s.Security, s.Performance)
}

// Issue is one thing that a reviewer wants changed.
type Issue struct {
	Owner   Owner  `json:"owner"`
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// Problem returns the issue as one that can be sent to its owner.
func (i Issue) Problem() Problem {
	return Problem{Owner: i.Owner, Path: i.Path, Line: i.Line, Message: i.Message}
}
