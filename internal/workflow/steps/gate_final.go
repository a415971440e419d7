package steps

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/lingflow/lingflow/internal/report"
	"github.com/lingflow/lingflow/internal/trace"
	"github.com/lingflow/lingflow/internal/workflow"

	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/testrun"
)

// finalChecks adds to a gate's result what only the final one does.
func (s *Step) finalChecks(ctx context.Context, t testedChange, result *Result) error {
	for _, gap := range report.NotChecked(t.Verdict) {
		result.Notes = append(result.Notes, "not checked: "+gap)
	}
	err := s.verify(ctx, t.Verdict, result)
	if t.green() {
		result.Notes = append(result.Notes, s.recordTrace(ctx)...)
	}
	return err
}

// verify runs the project's own linters and type checkers.
func (s *Step) verify(ctx context.Context, verdict *gate.Verdict, result *Result) error {
	if !slices.ContainsFunc(s.env.Settings.Testing.Packages, func(pkg testrun.PackageConfig) bool { return len(pkg.Verify) > 0 }) {
		return nil
	}
	workspace, err := s.Workspace(ctx, s.Run.Tree)
	if err != nil {
		return err
	}
	s.Say("running the project's verify commands")
	verdict.Tests.Verified, err = s.testsIn(workspace).Verify(ctx)
	own := gate.Gate{Name: gate.GateVerify, Decision: gate.Approve, Reason: "the project's own checks pass"}
	for _, command := range verdict.Tests.Verified {
		if !command.Passed {
			own.Decision, own.Reason = gate.Review, "the project's own checks fail"
			result.Problems = append(result.Problems, s.verifyProblems(command)...)
		}
	}
	verdict.Gates, verdict.Decision = append(verdict.Gates, own), verdict.Decision.Stricter(own.Decision)
	result.Summary += ", " + terminal.Count(len(verdict.Tests.Verified), "verify command")
	return err
}

// verifyProblems sends a failed verify command to the owners of the run's files that it names, or else to the coder.
func (s *Step) verifyProblems(command testrun.Verification) []workflow.Problem {
	problem := workflow.Problem{Message: fmt.Sprintf("the project's check `%s` fails: %s", command.Command, keyLine(command.Output)), Detail: command.Output, Rewrite: true}
	var problems []workflow.Problem
	for _, owner := range []workflow.Owner{workflow.OwnerTests, workflow.OwnerCode} {
		if slices.ContainsFunc(s.pathsBy(owner), func(file string) bool { return strings.Contains(command.Output, path.Base(file)) }) {
			problem.Owner = owner
			problems = append(problems, problem)
		}
	}
	if len(problems) == 0 {
		problem.Owner = s.mainOwner()
		return []workflow.Problem{problem}
	}
	return problems
}

// traceTime bounds what a run spends on a record that decides nothing.
const traceTime = 3 * time.Minute

// recordTrace measures the code that each of the spec's criteria runs, and again
// that of any other whose proof the change has lapsed. It returns a note if it could not.
func (s *Step) recordTrace(ctx context.Context) []string {
	if s.Run.Spec == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, traceTime)
	defer cancel()
	err := trace.Measure(ctx, trace.Options{Dir: s.env.Checkout, Commit: s.Run.Head()}, trace.Trial{
		Sandbox:  s.Run.Sandbox,
		Progress: func(criterion string, _, _ int) { s.Say("tracing " + criterion) },
		Wanted: func(r *trace.Requirement, c *trace.Criterion) bool {
			return c.State == trace.Lapsed || (r.Spec == s.Run.Spec.Path && c.State != trace.Passing)
		},
	})
	if err != nil {
		return []string{"the trace is incomplete (" + err.Error() + "); after merging, run: lingflow trace --tests"}
	}
	return nil
}
