package workflow

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/testrun"
)

// verify runs the project's own linters and type checkers.
func (s *Step) verify(ctx context.Context, verdict *gate.Verdict, result *Result) error {
	if !slices.ContainsFunc(s.session.settings.testing.Packages, func(pkg testrun.PackageConfig) bool { return len(pkg.Verify) > 0 }) {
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
			result.Problems = append(result.Problems, s.blame(command)...)
		}
	}
	verdict.Gates, verdict.Decision = append(verdict.Gates, own), verdict.Decision.Stricter(own.Decision)
	result.Summary += ", " + terminal.Count(len(verdict.Tests.Verified), "verify command")
	return err
}

// blame sends a failed verify command to the owners of the run's files that it names, or else to the coder.
func (s *Step) blame(command testrun.Verification) []Problem {
	problem := Problem{Message: fmt.Sprintf("the project's check `%s` fails: %s", command.Command, gist(command.Output)), Detail: command.Output, Rewrite: true}
	var problems []Problem
	for _, owner := range []Owner{OwnerTests, OwnerCode} {
		if slices.ContainsFunc(s.pathsBy(owner), func(file string) bool { return strings.Contains(command.Output, path.Base(file)) }) {
			problem.Owner = owner
			problems = append(problems, problem)
		}
	}
	if len(problems) == 0 {
		problem.Owner = s.ownerOf("")
		return []Problem{problem}
	}
	return problems
}
