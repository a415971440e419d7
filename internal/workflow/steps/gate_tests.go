package steps

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/testrun"
	"github.com/lingflow/lingflow/internal/workflow"
)

// testedChange is a run's change with what its tests showed, now and on the base.
type testedChange struct {
	Judgement
	versions
	base *testrun.Result
}

func (t testedChange) green() bool { return len(t.Tests.NewFailures)+len(t.Tests.NewFaults) == 0 }

func (t testedChange) summary() string {
	summary := fmt.Sprintf("risk %d, %s", t.Risk, describeResults(t.Tests.Result))
	if t.Tests.Coverage != nil {
		summary += fmt.Sprintf(", %g%% covered", *t.Tests.Coverage)
	}
	if mutants := t.Tests.Mutants; mutants != nil && mutants.Killed+mutants.Survived > 0 {
		summary += fmt.Sprintf(", %d of %d mutants killed", mutants.Killed, mutants.Killed+mutants.Survived)
	}
	return summary
}

// testProblems sorts by owner what the tests hold against the change. While any fails, the rest says little.
func (s *Step) testProblems(t testedChange) []workflow.Problem {
	if !t.green() {
		return s.failures(t)
	}
	return slices.Concat(s.testGateProblems(t), t.uncovered())
}

// failures cannot be waived.
func (s *Step) failures(t testedChange) []workflow.Problem {
	var problems []workflow.Problem
	owner := s.mainOwner()
	for _, test := range t.Tests.NewFailures {
		problem := workflow.Problem{Owner: owner, Path: test.File, Message: nameOf(test) + " fails: " + keyLine(test.Message), Detail: test.Message, Hard: true, Rewrite: true}
		if test.Broken && s.Run.Changed(test.File) {
			problem.Owner = workflow.OwnerTests
		}
		problems = append(problems, problem)
	}
	for _, fault := range t.Tests.NewFaults {
		problems = append(problems, workflow.Problem{
			Owner: owner, Path: fault.Scope, Message: "the tests here cannot run: " + keyLine(fault.Message), Detail: fault.Message, Hard: true, Rewrite: true,
		})
	}
	if manifests := lists.Filter(t.change.Paths(), layout.IsDependencyFile); len(manifests) > 0 {
		problems = append(problems, workflow.Problem{Owner: workflow.OwnerPerson, Message: "the run changed " + terminal.List(manifests) +
			", but its tests use what is installed in your checkout; if they need the new versions, install those there and revise"})
	}
	return problems
}

// testGateProblems explains a tests gate that asks for review. What is not about single tests goes to a person.
func (s *Step) testGateProblems(t testedChange) []workflow.Problem {
	failing, found := failingGate(t.Verdict, gate.GateTests)
	if !found {
		return nil
	}
	problems := slices.Concat(s.newlyFlaky(t), s.stoppedRunning(t))
	if !failing.ObjectsOnlyTo(gate.FlakyTest, gate.StoppedTest) && !t.hasNothingToTest() {
		problems = append(problems, workflow.Problem{Owner: workflow.OwnerPerson, Message: failing.Reason})
	}
	if len(problems) == 0 {
		approveGates(t.Verdict, "as on the base", gate.GateTests)
	}
	return problems
}

// newlyFlaky leaves out the tests that were flaky or failing on the base, and were named there.
func (s *Step) newlyFlaky(t testedChange) []workflow.Problem {
	before := slices.Concat(idsOf(t.base.With(testrun.Flaky)), idsOf(t.base.With(testrun.Failed)))
	var problems []workflow.Problem
	for _, test := range t.Tests.Flaky {
		if slices.Contains(before, test.ID) {
			continue
		}
		problem := workflow.Problem{Owner: workflow.OwnerTests, Path: test.File, Detail: test.Message, Key: workflow.Digest([]byte("flaky " + test.ID)), Rewrite: true,
			Message: nameOf(test) + " is flaky: it failed, and passed when it was tried again"}
		if !s.Run.Changed(test.File) {
			problem.Owner = workflow.OwnerPerson // it may be the change's doing, or may always have been so
		}
		problems = append(problems, problem)
	}
	return problems
}

func (s *Step) stoppedRunning(t testedChange) []workflow.Problem {
	var problems []workflow.Problem
	for _, test := range t.Tests.Stopped() {
		problem := workflow.Problem{Owner: s.mainOwner(), Path: test.File, Rewrite: true, Message: test.ID + " ran on the base, and is now " + test.Reason}
		if s.Run.Changed(test.File) {
			problem.Owner = workflow.OwnerTests
		}
		problems = append(problems, problem)
	}
	return problems
}

// hasNothingToTest reports whether a project without tests had no code changed.
func (t testedChange) hasNothingToTest() bool {
	isSource := func(file string) bool { return layout.Language(file) != "" }
	return len(t.base.Tests)+len(t.base.Faults)+len(t.Tests.Result.Tests) == 0 && !slices.ContainsFunc(t.change.Paths(), isSource)
}

func (t testedChange) uncovered() []workflow.Problem {
	failing, found := failingGate(t.Verdict, gate.GateCoverage)
	if !found {
		return nil
	}
	if t.Tests.Coverage == nil { // no test can make up for a missing tool
		return forPerson(failing.Reason)
	}
	var files, code []string
	for _, file := range t.Tests.Uncovered {
		lines := make([]string, len(file.Lines))
		for index, line := range file.Lines {
			lines[index] = strconv.Itoa(line)
			code = append(code, file.Path, t.after.Source(file.Path).Text().Line(line))
		}
		files = append(files, file.Path+" (lines "+terminal.ListOf(lines, 30)+")")
	}
	return []workflow.Problem{{
		Owner: workflow.OwnerTests, Arguable: true, Message: failing.Reason + "; no test runs " + terminal.ListOf(files, 20),
		Key: workflow.Digest(fmt.Appendf(nil, "uncovered %q", code)), // so that a waiver outlasts a cleanup that only moves these lines
	}}
}

func (t testedChange) survivors() []workflow.Problem {
	if t.Tests.Mutants == nil {
		return nil
	}
	var problems []workflow.Problem
	for _, mutant := range t.Tests.Mutants.Survivors {
		problems = append(problems, workflow.Problem{Owner: workflow.OwnerTests, Path: mutant.Path, Line: mutant.Line, Advice: true,
			Message: fmt.Sprintf("no test notices if `%s` becomes `%s`", strings.TrimSpace(mutant.Before), strings.TrimSpace(mutant.After))})
	}
	return problems
}
