package steps

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/spec"
	"github.com/lingflow/lingflow/internal/terminal"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

func codeStep() Type {
	return Type{
		Name: graph.Code, Aliases: []string{"coder", "ExecutionAgent"}, Role: "coder", Writes: workflow.OwnerCode, Verb: "Implement", Run: writeCode,
		Skip: func(run *workflow.Run) string { return unlessKind(run, run.Kind() != spec.Tests) },
	}
}

func writeCode(ctx context.Context, s *Step) (Result, error) {
	prompt := s.NewPrompt()
	if err := errors.Join(prompt.Design(ctx), prompt.DesignTokens(ctx), prompt.Files(ctx, s.pathsBy(workflow.OwnerTests)...)); err != nil {
		return Result{}, err
	}
	prompt.List("Files that were written so far, and are in the workspace", terminal.FirstOf(s.pathsBy(workflow.OwnerCode), 50))
	if last := s.Run.Latest(s.Node.Name); last != nil && slices.ContainsFunc(last.Problems, func(problem workflow.Problem) bool { return problem.Owner == workflow.OwnerTests }) {
		prompt.Section("Your dispute", "The tester has weighed it, and the tests as they are now stand. It was: "+last.Reason)
	}
	draft, err := s.Write(ctx, agent.Request{System: instructions("coder"), Prompt: prompt.String()})
	if err != nil || len(draft.Problems) > 0 {
		return draft.Result, err
	}
	if reason := disputeIn(draft.Said); reason != "" {
		// Its edits are dropped: they were made for tests that it holds to be wrong.
		return Result{Problems: []workflow.Problem{{Owner: workflow.OwnerTests, Rewrite: true, Hard: !s.HasWritten(), Message: "the coder disputes a test: " + reason}}}, nil
	}
	if len(draft.Edits) == 0 && !s.HasWritten() {
		return s.didNothing(draft, "its word that the work is done is no evidence"), nil
	}
	if undone, err := s.undoesAllCode(ctx, draft); undone || err != nil {
		return s.fault("the coder took back all of its work, which leaves the task undone; mend that work instead"), err
	}
	return draft.Result, nil
}

// undoesAllCode reports whether a draft leaves every file of the coders as it is in the base, which any gate would pass.
func (s *Step) undoesAllCode(ctx context.Context, draft Draft) (bool, error) {
	if len(draft.Edits) == 0 || !s.HasWritten() {
		return false, nil
	}
	own := slices.Concat(s.pathsBy(workflow.OwnerCode), repo.PathsOf(draft.Edits))
	left, err := s.Git.Edits(ctx, s.Run.BaseTree, draft.Tree)
	return !slices.ContainsFunc(repo.PathsOf(left), func(file string) bool { return slices.Contains(own, file) }), err
}

// noDispute is what coders write when they have none.
var noDispute = []string{"", "none", "no", "n/a", "false", "[]", "map[]", "无"}

// disputeIn returns what follows "DISPUTE:" at the start of a line, or the "dispute" of an answer in JSON.
func disputeIn(answer string) string {
	var structured struct{ Dispute any }
	if json.Unmarshal([]byte(answer), &structured) == nil && structured.Dispute != nil {
		answer = "DISPUTE: " + strings.ReplaceAll(fmt.Sprint(structured.Dispute), "\n", " ")
	}
	for line := range strings.Lines(answer) {
		reason, found := strings.CutPrefix(strings.TrimLeft(line, "*_` \t"), "DISPUTE:")
		reason = strings.Trim(reason, "*_` \t\r\n")
		if found && !slices.Contains(noDispute, strings.ToLower(strings.TrimRight(reason, ".。"))) {
			return reason
		}
	}
	return ""
}
