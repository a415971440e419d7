package workflow

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/testrun"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

// trial is a run's change with what its tests showed, now and on the base.
type trial struct {
	Judgement
	versions
	base *testrun.Result
}

func (t trial) green() bool { return len(t.Tests.NewFailures)+len(t.Tests.NewFaults) == 0 }

func (t trial) summary() string {
	summary := fmt.Sprintf("risk %d, %s", t.Risk, tally(t.Tests.Result))
	if t.Tests.Coverage != nil {
		summary += fmt.Sprintf(", %g%% covered", *t.Tests.Coverage)
	}
	if mutants := t.Tests.Mutants; mutants != nil && mutants.Killed+mutants.Survived > 0 {
		summary += fmt.Sprintf(", %d of %d mutants killed", mutants.Killed, mutants.Killed+mutants.Survived)
	}
	return summary
}

// testProblems sorts by owner all that the tests hold against the change. While
// any fails, the rest says little, and would only send the tester on an errand.
func (s *Step) testProblems(ctx context.Context, t trial) ([]Problem, error) {
	if !t.green() {
		return s.failures(t), nil
	}
	duties, err := s.dutiesOfKind(ctx, t)
	problems := slices.Concat(s.unreliable(t), t.uncovered(), duties)
	if s.Node.Type == graph.Gate { // the final gate would send the same ones back once more
		problems = append(problems, t.survivors()...)
	}
	return problems, err
}

// failures cannot be waived.
func (s *Step) failures(t trial) []Problem {
	var problems []Problem
	owner := s.ownerOf("")
	for _, test := range t.Tests.NewFailures {
		problem := Problem{Owner: owner, Path: test.File, Message: nameOf(test) + " fails: " + gist(test.Message), Detail: test.Message, Hard: true, Rewrite: true}
		if test.Broken && s.Run.changed(test.File) {
			problem.Owner = OwnerTests
		}
		problems = append(problems, problem)
	}
	for _, fault := range t.Tests.NewFaults {
		problems = append(problems, Problem{
			Owner: owner, Path: fault.Scope, Message: "the tests here cannot run: " + gist(fault.Message), Detail: fault.Message, Hard: true, Rewrite: true,
		})
	}
	if manifests := lists.Filter(t.change.Paths(), layout.IsDependencyFile); len(manifests) > 0 {
		problems = append(problems, Problem{Owner: OwnerPerson, Message: "the run changed " + terminal.List(manifests) +
			", but its tests use what is installed in your checkout; if they need the new versions, install those there and revise"})
	}
	return problems
}

// unreliable explains a tests gate that asks for review. What is not about single tests goes to a person.
func (s *Step) unreliable(t trial) []Problem {
	failing, found := failingGate(t.Verdict, gate.GateTests)
	if !found {
		return nil
	}
	problems := slices.Concat(s.newlyFlaky(t), s.stoppedRunning(t))
	if failing.Reason != t.reasonByTest() && !t.hasNothingToTest() {
		problems = append(problems, Problem{Owner: OwnerPerson, Message: failing.Reason})
	}
	if len(problems) == 0 {
		excuse(t.Verdict, "as on the base", gate.GateTests)
	}
	return problems
}

// reasonByTest is all that the tests gate says if it objects only to flaky tests, and to those that stopped running.
func (t trial) reasonByTest() string {
	var reasons []string
	if flaky := len(t.Tests.Flaky); flaky > 0 {
		reasons = append(reasons, terminal.Count(flaky, "flaky test"))
	}
	if stopped := len(t.stopped()); stopped > 0 {
		reasons = append(reasons, terminal.Count(stopped, "test")+" stopped running")
	}
	return strings.Join(reasons, ", ")
}

// newlyFlaky leaves out the tests that were flaky or failing on the base, and were named there.
func (s *Step) newlyFlaky(t trial) []Problem {
	before := slices.Concat(idsOf(t.base.With(testrun.Flaky)), idsOf(t.base.With(testrun.Failed)))
	var problems []Problem
	for _, test := range t.Tests.Flaky {
		if slices.Contains(before, test.ID) {
			continue
		}
		problem := Problem{Owner: OwnerTests, Path: test.File, Detail: test.Message, Key: digest([]byte("flaky " + test.ID)), Rewrite: true,
			Message: nameOf(test) + " is flaky: it failed, and passed when it was tried again"}
		if !s.Run.changed(test.File) {
			problem.Owner = OwnerPerson // it may be the change's doing, or may always have been so
		}
		problems = append(problems, problem)
	}
	return problems
}

func (s *Step) stoppedRunning(t trial) []Problem {
	var problems []Problem
	for _, test := range t.stopped() {
		problem := Problem{Owner: s.ownerOf(""), Path: test.File, Rewrite: true, Message: test.ID + " ran on the base, and is now " + test.Reason}
		if s.Run.changed(test.File) {
			problem.Owner = OwnerTests
		}
		problems = append(problems, problem)
	}
	return problems
}

// stopped returns the tests that ran on the base, are still there, and do not run now.
func (t trial) stopped() []gate.Dropped {
	return slices.DeleteFunc(slices.Clone(t.Tests.NoLongerRun), wasRemoved)
}

func wasRemoved(test gate.Dropped) bool { return test.Reason == "removed" }

// hasNothingToTest reports whether a project without tests had no code changed.
func (t trial) hasNothingToTest() bool {
	isSource := func(file string) bool { return layout.Language(file) != "" }
	return len(t.base.Tests)+len(t.base.Faults)+len(t.Tests.Result.Tests) == 0 && !slices.ContainsFunc(t.change.Paths(), isSource)
}

func (t trial) uncovered() []Problem {
	failing, found := failingGate(t.Verdict, gate.GateCoverage)
	if !found {
		return nil
	}
	if t.Tests.Coverage == nil { // no test can make up for a missing tool
		return []Problem{{Owner: OwnerPerson, Message: failing.Reason}}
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
	return []Problem{{
		Owner: OwnerTests, Arguable: true, Message: failing.Reason + "; no test runs " + terminal.ListOf(files, 20),
		Key: digest(fmt.Appendf(nil, "uncovered %q", code)), // so that a waiver outlasts a cleanup that only moves these lines
	}}
}

func (t trial) survivors() []Problem {
	if t.Tests.Mutants == nil {
		return nil
	}
	var problems []Problem
	for _, mutant := range t.Tests.Mutants.Survivors {
		problems = append(problems, Problem{Owner: OwnerTests, Path: mutant.Path, Line: mutant.Line, Advice: true,
			Message: fmt.Sprintf("no test notices if `%s` becomes `%s`", strings.TrimSpace(mutant.Before), strings.TrimSpace(mutant.After))})
	}
	return problems
}

func nameOf(test testrun.Test) string {
	if test.Case == "" {
		return test.Name
	}
	return test.Name + "[" + test.Case + "]"
}

func (r *Run) changed(file string) bool {
	return slices.ContainsFunc(r.Layers, func(layer Layer) bool { return slices.Contains(layer.Paths, file) })
}
