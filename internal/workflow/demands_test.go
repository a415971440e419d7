package workflow_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/workflow"
)

func TestARequirementThatIsLeftOutReturnsOnceAndIsThenNamed(t *testing.T) {
	const spec = "---\nkind: refactor\n---\n- AC-1 It is in English.\n"
	for name, test := range map[string]struct {
		again string
		named bool
	}{
		"cited":     {spec + "- AC-2 It fits a line (R-2).\n", false},
		"unchanged": {spec, true},
		"broken":    {"---\nkind: what\n---\n", true},
	} {
		t.Run(name, func(t *testing.T) {
			prompts := map[string]string{}
			engine := openEngine(t, func(_ context.Context, request agent.Request) (agent.Answer, error) {
				prompts[request.Role] = request.Prompt
				switch {
				case request.Role == "coder":
					return agent.Answer{}, write(request, "README.md", "Hi\n")
				case request.Role == "reviewer":
					return agent.Answer{Text: `{"scores": {"completeness": 9, "tests": 9, "quality": 9, "security": 9, "performance": 9}}`}, nil
				case request.Attempt == 1:
					return agent.Answer{}, write(request, "specs/a.md", spec)
				}
				return agent.Answer{}, write(request, "specs/a.md", test.again)
			})
			options := prose(t, "{agent: analyst}, {agent: coder}, {agent: reviewer}")
			options.Require = []string{"In English", "Be short"}
			run := finish(t, engine, options)
			const gap = "no criterion cites the requirement R-2 Be short"
			if run.State != workflow.Approved || run.Latest("spec").Attempt != 2 || !strings.Contains(prompts["analyst"], gap) {
				t.Fatalf("got %+v", run.Progress)
			}
			status := engine.StatusOf(t.Context(), run)
			_, toJudge, _ := strings.Cut(prompts["reviewer"], "No criterion cites these")
			if slices.Contains(status.Caveats(), "spec: specs/a.md: "+gap) != test.named || strings.Contains(toJudge, "- R-2") != test.named ||
				strings.Contains(toJudge, "- R-1") || !strings.Contains(toJudge, "- CWE-916") {
				t.Errorf("the caveats are %q, and the reviewer got:\n%s", status.Caveats(), toJudge)
			}
		})
	}
}

type unpriced struct{ agent.Func }

func (unpriced) Unpriced() error { return errors.New("its price is unknown") }

func TestABudgetThatCannotHoldStopsBeforeAnythingIsSpent(t *testing.T) {
	options, asked := prose(t, "{agent: coder}"), 0
	engine := openEngine(t, nil)
	engine.Choose = agent.Registry{"test": func(string, agent.Settings) (agent.Backend, error) {
		return unpriced{func(_ context.Context, request agent.Request) (agent.Answer, error) {
			asked++
			return agent.Answer{Usage: agent.Usage{Input: 5, PriceUnknown: true}}, write(request, "README.md", "Hi\n")
		}}, nil
	}}.Choose
	options.Budget = workflow.Budget{USD: 1}
	run := finish(t, engine, options)
	if asked > 0 || run.Stop.For != workflow.ForBudget || !strings.Contains(run.Stop.Reason, "its price is unknown") {
		t.Fatalf("after %d requests: %+v", asked, run.Stop)
	}
	if run = decide(t, engine, run, workflow.Answer{Action: workflow.Approve}); run.State != workflow.Approved || run.Latest("code").Attempt != 1 {
		t.Errorf("got %+v", run.Progress)
	}
	options.Budget.Tokens = 100
	if run = finish(t, engine, options); run.State != workflow.Approved {
		t.Errorf("with a budget in tokens too: %+v", run.Stop)
	}
}
