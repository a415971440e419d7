package steps

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/check/papertest"
	"github.com/lingflow/lingflow/internal/check/syntax"
	"github.com/lingflow/lingflow/internal/check/tamper"
	"github.com/lingflow/lingflow/internal/gate"
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/project"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/graph"
)

func testsStep() Type {
	return Type{
		Name: graph.Tests, Aliases: []string{"tester", "TDDAgent"}, Role: "tester", Writes: workflow.OwnerTests, Verb: "Test", Run: writeTests,
		Skip: func(run *workflow.Run) string { return unlessKind(run, run.Kind().NeedsTests()) },
	}
}

func writeTests(ctx context.Context, s *Step) (Result, error) {
	onlyAdd := s.mayOnlyAdd()
	prompt, err := testerPrompt(ctx, s, onlyAdd)
	if err != nil {
		return Result{}, err
	}
	draft, err := s.Write(ctx, agent.Request{System: instructions("tester"), Prompt: prompt})
	if err != nil || len(draft.Problems) > 0 {
		return draft.Result, err
	}
	if len(draft.Edits) == 0 && !s.HasWritten() && s.Run.Kind().NeedsTests() {
		return s.didNothing(draft, "it must write tests"), nil
	}
	if onlyAdd && len(draft.Edits) > 0 {
		if changed, err := s.beyondAdding(ctx, draft.Tree); err != nil || len(changed) > 0 {
			return s.fault(changed...), err
		}
	}
	if draft.Problems, err = s.checkTests(ctx, draft.Tree); onlyAdd && len(draft.Problems) > 0 {
		draft.Edits = nil // or the next attempt could not mend them by adding
	}
	for index := range draft.Problems {
		draft.Problems[index].Owner, draft.Problems[index].Rewrite = workflow.OwnerStep, false
	}
	return draft.Result, err
}

// mayOnlyAdd reports whether code exists that the tests could be bent to fit.
func (s *Step) mayOnlyAdd() bool {
	return len(s.pathsBy(workflow.OwnerCode)) > 0 && !slices.ContainsFunc(s.Feedback, func(problem workflow.Problem) bool { return problem.Rewrite })
}

func testerPrompt(ctx context.Context, s *Step, onlyAdd bool) (string, error) {
	workspace, err := s.env.Workspace(ctx, s.slot, s.Run.Tree)
	if err != nil {
		return "", err
	}
	framework, err := s.testsIn(workspace).Describe()
	if err != nil {
		return "", err
	}
	prompt := s.NewPrompt()
	if err := prompt.Design(ctx); err != nil {
		return "", err
	}
	prompt.Section("The test framework", framework)
	if current := s.Run.Spec; current != nil {
		var claims []string
		for _, criterion := range current.Criteria {
			claims = append(claims, fmt.Sprintf("%s/%s %s", current.Name, workflow.Evidence{Criterion: criterion}.Label(), criterion.Text))
		}
		prompt.List("The criteria to claim", claims)
	}
	if onlyAdd {
		prompt.Section("The code exists", "You may only add tests. Leave every existing line as it is, apart from imports.")
	}
	err = prompt.Files(ctx, s.pathsBy(workflow.OwnerTests)...)
	return prompt.String(), err
}

// beyondAdding describes what a tree does to the run's tests other than adding to them.
func (s *Step) beyondAdding(ctx context.Context, tree string) ([]string, error) {
	const rule = "once the code exists the tester may only add tests, but "
	both, err := s.compare(ctx, s.Run.Tree, tree)
	if err != nil {
		return nil, err
	}
	defer both.close()
	var changed []string
	for _, file := range both.change {
		if file.Old == "" || !s.Policy.IsTest(file.Old) {
			continue
		}
		if file.New != file.Old {
			changed = append(changed, rule+"it removed "+file.Old)
		} else if line := firstLostLine(both.before.Source(file.Old), both.after.Source(file.New)); line > 0 {
			changed = append(changed, fmt.Sprintf("%sit changed line %d of %s", rule, line, file.Old))
		}
	}
	if len(changed) > 0 {
		return changed, nil
	}
	judged, err := s.Judge(ctx, tree, gate.Options{Base: s.Run.Tree, Only: []string{tamper.Check.Name}})
	for _, problem := range judged.Problems {
		changed = append(changed, rule+problem.String())
	}
	return changed, err
}

// firstLostLine returns the first line of before, other than an import or a blank, that after lacks; or 0.
func firstLostLine(before, after *project.Source) int {
	if before.Binary() || before.Err() != nil {
		return 1
	}
	imports := map[int]bool{}
	if file := before.IR(); file != nil {
		for node := range file.Root().Find(ir.Imports) {
			for line := file.LineOf(node.Span().Start); line <= file.LineOf(node.Span().End); line++ {
				imports[line] = true
			}
		}
	}
	lines := strings.Split(before.Text().Source, "\n")
	for _, hunk := range repo.Hunks(before.Text().Source, after.Text().Source) {
		for line := hunk.OldStart; line < hunk.OldEnd; line++ {
			if !imports[line] && strings.TrimSpace(lines[line-1]) != "" {
				return line
			}
		}
	}
	return 0
}

// checkTests finds what is wrong with tests without running them, before anyone else is paid.
func (s *Step) checkTests(ctx context.Context, tree string) ([]workflow.Problem, error) {
	checks := []string{syntax.Check.Name}
	if !s.personDecides(factPaperTests) {
		checks = append(checks, papertest.Check.Name)
	}
	judged, err := s.Judge(ctx, tree, gate.Options{Only: checks})
	if err != nil {
		return nil, err
	}
	problems := lists.Filter(judged.Problems, func(problem workflow.Problem) bool { return problem.Owner == workflow.OwnerTests })
	current := s.Run.Spec
	if len(problems) > 0 || current == nil || !current.Kind.NeedsTests() || s.sharesTests() {
		return problems, nil
	}
	both, err := s.compare(ctx, s.Run.BaseTree, tree)
	if err != nil {
		return nil, err
	}
	defer both.close()
	unclaimed := lists.Filter(both.evidence(current, nil, nil), func(row workflow.Evidence) bool { return len(row.Tests) == 0 })
	return unmet(current, unclaimed), nil
}

// personDecides reports whether the workflow has a decision point on a fact.
func (s *Step) personDecides(fact string) bool {
	return slices.ContainsFunc(s.Run.Graph.Nodes, func(node graph.Node) bool {
		return slices.ContainsFunc(node.Decisions, func(point graph.DecisionPoint) bool {
			return slices.Contains(s.env.Types.reads(point.Trigger), fact)
		})
	})
}

// sharesTests reports whether another tester may cover the criteria that this one does not.
func (s *Step) sharesTests() bool {
	return len(lists.Filter(s.Run.Graph.Nodes, func(node graph.Node) bool { return node.Type == graph.Tests })) > 1
}
