package steps

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/testmodel"
	"github.com/lingflow/lingflow/internal/testrun"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

func redStep() Type {
	return Type{Name: graph.Red, Run: proveRed, Skip: func(run *workflow.Run) string { return unlessKind(run, run.Kind().NeedsRed()) }}
}

// proveRed runs the new and edited tests without the run's code.
func proveRed(ctx context.Context, s *Step) (Result, error) {
	tree, err := s.withoutCode(ctx)
	if err != nil {
		return Result{}, err
	}
	both, err := s.compare(ctx, s.Run.BaseTree, tree)
	if err != nil {
		return Result{}, err
	}
	defer both.close()
	var base testrun.Result
	if err := s.Artifact(ctx, workflow.ArtifactBase, &base); err != nil {
		return Result{}, err
	}
	fresh := both.fresh(false)
	options := testrun.Options{Limit: redTimeLimit(s.Run)}
	// A new row of a shared table, or a golden file, can make any test fail.
	if !slices.ContainsFunc(both.change, func(file repo.FileChange) bool { return file.Old != "" && s.Policy.IsTest(file.Old) }) {
		for _, test := range fresh {
			options.Only = append(options.Only, testrun.Selector{File: test.Path})
		}
		options.Only = slices.Compact(options.Only)
	}
	results, err := s.RunTests(ctx, tree, options)
	if err != nil {
		return Result{}, err
	}
	return judgeRed(fresh, results, &base), s.Attach(ctx, workflow.ArtifactRed, results)
}

// redTimeLimit is the limit for tests without their code, or 0 if the base's were not timed in this run.
func redTimeLimit(r *workflow.Run) time.Duration {
	for _, record := range r.Records {
		if r.Graph.Node(record.Name).Type == graph.Base && record.Outcome == workflow.Passed && r.Artifacts[KnownBase(r.BaseTree)] == "" {
			return testrun.Patience(record.Finished.Sub(record.Started))
		}
	}
	return 0
}

// withoutCode returns the run's tree with the product's source as it is in the base.
func (s *Step) withoutCode(ctx context.Context) (string, error) {
	edits, err := s.Git.Edits(ctx, s.Run.Tree, s.Run.BaseTree)
	scaffold := s.pathsBy(workflow.OwnerTests)
	edits = lists.Filter(edits, func(edit repo.Edit) bool {
		return s.ownerOf(edit.Path) == workflow.OwnerCode && !layout.IsDependencyFile(edit.Path) && !slices.Contains(scaffold, edit.Path)
	})
	if err != nil || len(edits) == 0 {
		return s.Run.Tree, err
	}
	return s.Git.Apply(ctx, s.Run.Tree, edits...)
}

// judgeRed passes tests that fail for want of the code, unless any is broken in itself.
func judgeRed(fresh []testmodel.Test, results, base *testrun.Result) Result {
	failures := failuresOf(fresh, results, base)
	faults, _ := results.FaultsSince(base)
	result := Result{Problems: brokenTests(failures, faults)}
	for _, fault := range faults {
		if fault.Kind == testrun.TimedOut {
			result.Notes = append(result.Notes, "without the code the tests did not end, which counts as red: "+fault.Scope)
		}
	}
	if len(result.Problems) > 0 {
		return result
	}
	green := lists.Map(lists.Filter(fresh, func(test testmodel.Test) bool { return results.OutcomeOf(test) == testrun.Passed }), testmodel.Test.FullName)
	red := len(failures) + countUnloaded(fresh, results)
	if red == 0 && slices.ContainsFunc(faults, func(fault testrun.Fault) bool { return fault.Kind == testrun.MissingSymbol }) {
		red = 1 // in tests that lingflow cannot list, or in their helper
	}
	if red == 0 {
		result.Problems = []workflow.Problem{{
			Owner: workflow.OwnerTests, Rewrite: true, Message: "no new or edited test fails before the code exists, so none would prove it: " + notRed(fresh, green),
			Key: keyOfTests(fresh), // so that a waiver outlasts the writing of the code
		}}
		return result
	}
	result.Summary = terminal.Count(red, "test") + " red without the code"
	if len(green) > 0 {
		result.Notes = append(result.Notes, "these pass without the code, and so do not prove it: "+terminal.ListOf(green, 20))
	}
	return result
}

// failuresOf returns the first failing case of each test that is fresh, or did not fail on the base.
func failuresOf(fresh []testmodel.Test, results, base *testrun.Result) []testrun.Test {
	failures, _ := results.Failures(base)
	for _, test := range fresh {
		failures = append(failures, lists.Filter(results.Of(test), func(ran testrun.Test) bool { return ran.Outcome == testrun.Failed })...)
	}
	seen := map[string]bool{}
	return lists.Filter(failures, func(test testrun.Test) bool {
		first := !seen[test.Declaration()]
		seen[test.Declaration()] = true
		return first
	})
}

func brokenTests(failures []testrun.Test, faults []testrun.Fault) (problems []workflow.Problem) {
	add := func(file, what, detail string) {
		problems = append(problems, workflow.Problem{Owner: workflow.OwnerTests, Path: file, Detail: detail, Rewrite: true,
			Message: what + ", which says nothing about the code: " + keyLine(detail)})
	}
	for _, test := range failures {
		if test.Broken {
			add(test.File, test.Name+" is broken in itself", test.Message)
		}
	}
	for _, fault := range faults {
		if fault.Kind == testrun.BrokenFile || (fault.Kind == testrun.Crash && len(failures) == 0) {
			add(fault.Scope, "the tests here are broken and cannot run", fault.Message)
		}
	}
	return problems
}

// countUnloaded counts the tests that never started, because their file lacks a symbol or hangs.
func countUnloaded(fresh []testmodel.Test, results *testrun.Result) int {
	return len(lists.Filter(fresh, func(test testmodel.Test) bool {
		fault, found := results.FaultOf(test.Path)
		return found && results.OutcomeOf(test) == "" && (fault.Kind == testrun.MissingSymbol || fault.Kind == testrun.TimedOut)
	}))
}

func keyOfTests(tests []testmodel.Test) string {
	content := []byte("not red")
	for _, test := range tests {
		content = fmt.Appendln(content, test.Path, test.Digest())
	}
	return workflow.Digest(content)
}

func notRed(fresh []testmodel.Test, green []string) string {
	switch {
	case len(fresh) == 0:
		return "there is none"
	case len(green) == 0:
		return fmt.Sprintf("the runner skipped or did not find them (%s)", fresh[0].Path)
	}
	return terminal.List(green) + " passed"
}
