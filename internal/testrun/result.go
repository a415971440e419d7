package testrun

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/persist"
)

// resultFormat is the version of a stored [Result].
const resultFormat = 1

// Result is what one run of a project's tests showed. It holds no path outside
// the project, and may be stored as JSON. Paths are relative to the project's root.
type Result struct {
	Format   int       `json:"format"`
	Packages []Package `json:"packages"`
	Tests    []Test    `json:"tests"`
	// Faults say why tests that should have run did not.
	Faults []Fault `json:"faults,omitempty"`
	// Coverage holds the files that a runner measured. One that is absent from a
	// measured package was never loaded.
	Coverage map[string]Lines `json:"coverage,omitempty"`
	// Unmeasured says, by [Package.Name], why coverage that was asked for is missing.
	Unmeasured map[string]string `json:"unmeasured,omitempty"`
}

// UnmarshalJSON refuses a format that is newer than this program.
func (r *Result) UnmarshalJSON(data []byte) error {
	type plain Result
	var stored plain
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	if stored.Format > resultFormat {
		return persist.Newer("a record of test results", stored.Format)
	}
	*r = Result(stored)
	return nil
}

// Outcome is how a test ended.
type Outcome string

// The outcomes. An expected failure counts as skipped.
const (
	Passed  Outcome = "passed"
	Failed  Outcome = "failed"
	Skipped Outcome = "skipped"
	// Flaky is a test that failed, and passed when it was tried again.
	Flaky Outcome = "flaky"
)

// Test is one test that ran, or one row or subtest of it.
type Test struct {
	// ID is the same in every run and workspace: "file::Suite::name[case]".
	ID     string   `json:"id"`
	File   string   `json:"file"`
	Suites []string `json:"suites,omitempty"`
	Name   string   `json:"name"`
	// Case is the parameters or the subtest.
	Case string `json:"case,omitempty"`
	// DeclaredIn is "file::Class.name" for a test that its class inherits.
	DeclaredIn string  `json:"declared_in,omitempty"`
	Outcome    Outcome `json:"outcome"`
	Message    string  `json:"message,omitempty"`
	// Broken marks a failure of the test's own making, such as an undefined name
	// or fixture. It says nothing about the code under test.
	Broken bool `json:"broken,omitempty"`
	// Package is the [Package.Name] of the package that ran it.
	Package string `json:"package"`
}

// Declaration is the ID without the case: the same for every row of a table.
func (t Test) Declaration() string {
	return strings.Join(slices.Concat([]string{t.File}, t.Suites, []string{t.Name}), "::")
}

// FaultKind says why tests gave no result.
type FaultKind string

// The kinds of fault.
const (
	// MissingSymbol is a test file that needs a module, name or signature which the
	// project does not have. In a red run it counts as red.
	MissingSymbol FaultKind = "missing-symbol"
	// BrokenFile is any other failure to compile or load.
	BrokenFile FaultKind = "broken-file"
	// Crash is a runner that ended before its tests did, or failed outside them.
	Crash FaultKind = "crash"
	// TimedOut is a runner that was stopped at its time limit.
	TimedOut FaultKind = "time-out"
)

// Fault is a reason why tests did not run. A result with one is never a pass.
type Fault struct {
	Kind FaultKind `json:"kind"`
	// Scope is the test file, or the folder of the tests, that it kept from running.
	Scope string `json:"scope"`
	// Flat is set when Scope is a folder whose subfolders are not affected.
	Flat    bool   `json:"flat,omitempty"`
	Message string `json:"message"`
	Package string `json:"package"`
}

// Covers reports whether the fault concerns the tests in a file.
func (f Fault) Covers(file string) bool {
	if f.Flat {
		return path.Dir(file) == f.Scope
	}
	return layout.Within(f.Scope, file)
}

func (f Fault) String() string {
	return fmt.Sprintf("%s (%s): %s", f.Scope, strings.ReplaceAll(string(f.Kind), "-", " "), f.Message)
}

// With returns the tests that ended in an outcome.
func (r *Result) With(outcome Outcome) []Test {
	return lists.Filter(r.Tests, func(test Test) bool { return test.Outcome == outcome })
}

// green reports whether a test passed, and nothing failed or kept tests from running.
func (r *Result) green() bool {
	return len(r.Faults)+len(r.With(Failed))+len(r.With(Flaky)) == 0 && len(r.With(Passed)) > 0
}

// Failures splits the failed tests into the new ones and those that failed on
// base too. base may be nil.
func (r *Result) Failures(base *Result) (fresh, old []Test) {
	failedBefore := map[string]bool{}
	if base != nil {
		for _, test := range base.With(Failed) {
			failedBefore[test.ID] = true
		}
	}
	for _, test := range r.With(Failed) {
		if failedBefore[test.ID] {
			old = append(old, test)
		} else {
			fresh = append(fresh, test)
		}
	}
	return fresh, old
}

// FaultsSince splits the faults as [Result.Failures] does the tests.
func (r *Result) FaultsSince(base *Result) (fresh, old []Fault) {
	for _, fault := range r.Faults {
		if base != nil && slices.ContainsFunc(base.Faults, func(before Fault) bool {
			return before.Kind == fault.Kind && before.Scope == fault.Scope && before.Package == fault.Package
		}) {
			old = append(old, fault)
		} else {
			fresh = append(fresh, fault)
		}
	}
	return fresh, old
}

// FaultOf returns the fault that kept the tests in a file from running, if any.
func (r *Result) FaultOf(file string) (Fault, bool) {
	owner, _ := Owner(r.Packages, file)
	for _, fault := range r.Faults {
		if fault.Package == owner.Name() && fault.Covers(file) {
			return fault, true
		}
	}
	return Fault{}, false
}

// Renamed returns the result as it would be with files at new paths, so that a
// failure stays old when its file moves.
func (r *Result) Renamed(newPaths map[string]string) *Result {
	renamed := *r
	renamed.Tests, renamed.Faults = slices.Clone(r.Tests), slices.Clone(r.Faults)
	for index, test := range r.Tests {
		if file, moved := newPaths[test.File]; moved {
			renamed.Tests[index].File, renamed.Tests[index].ID = file, file+strings.TrimPrefix(test.ID, test.File)
		}
	}
	for index, fault := range r.Faults {
		if file, moved := newPaths[fault.Scope]; moved {
			renamed.Faults[index].Scope = file
		}
	}
	return &renamed
}
