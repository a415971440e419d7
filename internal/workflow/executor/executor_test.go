package executor_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/repo"
	"github.com/lingflow/lingflow/internal/testenv"
	"github.com/lingflow/lingflow/internal/workflow"
	"github.com/lingflow/lingflow/internal/workflow/executor"
)

func openEngine(t testing.TB, play agent.Func) *executor.Engine {
	t.Helper()
	engine, err := executor.Open(agent.Registry{"test": func(string, agent.Settings) (agent.Backend, error) { return play, nil }}.Choose)
	if err != nil {
		t.Fatal(err)
	}
	engine.Agent = "test"
	return engine
}

// finish starts a run, and returns it at its first stop or its end.
func finish(t testing.TB, engine *executor.Engine, options executor.Options) *workflow.Run {
	t.Helper()
	id, err := engine.Create(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	run, err := engine.Resume(t.Context(), id)
	if err != nil || run.State == workflow.Failed {
		t.Fatal(err, run.Error)
	}
	return run
}

func decide(t *testing.T, engine *executor.Engine, run *workflow.Run, answer workflow.Answer) *workflow.Run {
	t.Helper()
	if err := engine.Decide(t.Context(), run.ID, answer); err != nil {
		t.Fatal(err)
	}
	run, err := engine.Resume(t.Context(), run.ID)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

// prose returns a repository without code, whose default workflow has these steps.
func prose(t *testing.T, steps string) executor.Options {
	t.Helper()
	testenv.Isolate(t)
	return executor.Options{Task: "Write about passwords", Unattended: true, Dir: testenv.Repository(t, map[string]string{
		".lingflow/run.yaml": "workflow: own", ".lingflow/workflows/own.yaml": "workflow: {steps: [" + steps + "]}", "README.md": "Hello\n",
	})}
}

func write(request agent.Request, file, text string) error {
	file = filepath.Join(request.Workspace, file)
	return errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644))
}

func TestABudgetStopsResumablyAndCostIsKeptByStepAndRole(t *testing.T) {
	options := prose(t, "{agent: coder}, {agent: coder}, {agent: coder}")
	options.Budget = workflow.Budget{USD: 1}
	engine := openEngine(t, func(_ context.Context, request agent.Request) (agent.Answer, error) {
		if request.Budget.USD < 1 {
			return agent.Answer{Usage: agent.Usage{Input: 10, USD: request.Budget.USD}}, agent.ErrBudget
		}
		return agent.Answer{Usage: agent.Usage{Input: 100, USD: 1}}, write(request, request.Step+".md", fmt.Sprint(request.Attempt))
	})
	run := finish(t, engine, options)
	if run.State != workflow.Waiting || run.Stop.For != workflow.ForBudget || run.Latest("code-2") != nil {
		t.Fatalf("got %+v", run.Progress)
	}
	if err := engine.Decide(t.Context(), run.ID, workflow.Answer{Action: workflow.Approve, Budget: workflow.Budget{USD: 0.5}}); err == nil {
		t.Error("a budget that is already spent was taken")
	}
	run = decide(t, engine, run, workflow.Answer{Action: workflow.Approve, Budget: workflow.Budget{USD: 2.5}})
	if run.Stop.For != workflow.ForBudget || run.Latest("code-3").Outcome != workflow.Errored {
		t.Fatalf("got %+v", run.Progress)
	}
	run = decide(t, engine, run, workflow.Answer{Action: workflow.Approve})
	cost := run.Cost()
	got := fmt.Sprintln(run.State, run.Latest("code-3").Attempt, cost.USD, cost.Steps[2].USD, cost.Roles[0].Name, cost.Roles[0].Tokens())
	if want := "approved 1 3.5 1.5 coder 310\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

func TestARejectingRiskCannotBeWaivedAndLeavesNoTraceOnceMended(t *testing.T) {
	key := "ghp_" + strings.Repeat("8fK2mQ9xZ4", 3) + "aB3dE7"
	engine := openEngine(t, func(_ context.Context, request agent.Request) (agent.Answer, error) {
		if strings.Contains(request.Prompt, "Take it out") {
			return agent.Answer{}, write(request, "deploy.env", "TOKEN=\n")
		}
		return agent.Answer{Text: key}, write(request, "deploy.env", "TOKEN="+key+"\n")
	})
	options := prose(t, "{agent: coder, max_retries: 1}")
	run := finish(t, engine, options)
	err := engine.Decide(t.Context(), run.ID, workflow.Answer{Action: workflow.Approve, Comment: "Ship it"})
	if run.Stop.For != workflow.ForRetries || run.Latest("code").Attempt != 2 || err == nil || !strings.Contains(err.Error(), "no one can waive") {
		t.Fatalf("got %+v, %v", run.Stop, err)
	}
	run = decide(t, engine, run, workflow.Answer{Action: workflow.Revise, To: "code", Comment: "Take it out"})
	view, err := engine.View(t.Context(), run.ID)
	if err != nil || run.State != workflow.Approved {
		t.Fatal(run.State, err)
	}
	if all := testenv.Git(t, options.Dir, "log", "-p", run.Branch()) + view.Markdown() + string(view.Journal[3].Data); strings.Contains(all, key) {
		t.Errorf("the key is in:\n%s", all)
	}
}

func TestTakingAllWorkBackIsNoWayPastTheGate(t *testing.T) {
	engine := openEngine(t, func(_ context.Context, request agent.Request) (agent.Answer, error) {
		if request.Attempt > 1 {
			return agent.Answer{}, os.Remove(filepath.Join(request.Workspace, "broken.py"))
		}
		return agent.Answer{}, write(request, "broken.py", "def (\n")
	})
	run := finish(t, engine, prose(t, "{agent: coder, max_retries: 1}, {agent: security}"))
	if run.State != workflow.Waiting || !strings.Contains(run.Latest("code").Reason, "took back all of its work") {
		t.Errorf("got %+v", run.Progress)
	}
}

func TestADecisionIsForOneStop(t *testing.T) {
	options := prose(t, "{agent: coder}")
	options.Unattended = false
	engine := openEngine(t, func(_ context.Context, request agent.Request) (agent.Answer, error) {
		return agent.Answer{}, write(request, "README.md", "Hi\n")
	})
	seen := finish(t, engine, options)
	run := decide(t, engine, seen, workflow.Answer{Action: workflow.Revise, To: "code"})
	if err := engine.Decide(t.Context(), run.ID, workflow.Answer{Action: workflow.Approve, Stop: seen.Stop.Number}); !errors.Is(err, executor.ErrStale) {
		t.Errorf("an answer to an earlier stop: got %v", err)
	}
	workspace := engine.StatusOf(t.Context(), run).Workspace
	testenv.Write(t, workspace, map[string]string{"README.md": "Mine\n"})
	if err := engine.Decide(t.Context(), run.ID, workflow.Answer{Action: workflow.Approve, Tree: run.Tree}); !errors.Is(err, executor.ErrStale) {
		t.Errorf("an answer to a tree that was since edited: got %v", err)
	}
	run = decide(t, engine, run, workflow.Answer{Action: workflow.Cancel})
	if kept, _ := os.ReadFile(filepath.Join(workspace, "README.md")); run.State != workflow.Cancelled || string(kept) != "Mine\n" {
		t.Errorf("after cancel the run is %s, and the person's edit is %q", run.State, kept)
	}
}

func TestPromptsHoldArtifactsAndNoOtherRolesWords(t *testing.T) {
	prompts := map[string]string{}
	engine := openEngine(t, func(_ context.Context, request agent.Request) (agent.Answer, error) {
		prompts[request.Role] = request.System + request.Prompt
		switch request.Role {
		case "analyst":
			return agent.Answer{Text: "chatter"}, write(request, "specs/a.md", "---\nkind: refactor\n---\nThe spec's text")
		case "coder":
			return agent.Answer{Text: "chatter"}, write(request, "README.md", "The new text\n")
		}
		return agent.Answer{Text: `{"scores": {"completeness": 8, "tests": 8, "quality": 9, "security": 7, "performance": 8}}`}, nil
	})
	options := prose(t, "{agent: analyst}, {agent: coder, instructions: Be brief}, {agent: reviewer}")
	options.Require = []string{"In English"}
	if run := finish(t, engine, options); run.State != workflow.Approved {
		t.Fatalf("the least passing scores gave %+v", run.Stop)
	}
	for role, wanted := range map[string][]string{
		"analyst":  {"You are the analyst", "Write about passwords", "In English", "(MUST)"},
		"coder":    {"You are the coder", "The spec's text", "Be brief"},
		"reviewer": {"You are the reviewer", "The spec's text", "+The new text", "0 passed, 0 failed"},
	} {
		for _, text := range wanted {
			if !strings.Contains(prompts[role], text) {
				t.Errorf("the %s's prompt lacks %q:\n%s", role, text, prompts[role])
			}
		}
		if strings.Contains(prompts[role], "chatter") || strings.Contains(prompts[role], "SQL injection") {
			t.Errorf("the %s's prompt holds too much:\n%s", role, prompts[role])
		}
	}
}

func TestUnknownIsNotGreenInConditions(t *testing.T) {
	engine := openEngine(t, func(_ context.Context, request agent.Request) (agent.Answer, error) {
		return agent.Answer{}, write(request, "README.md", "Hi\n")
	})
	run := finish(t, engine, prose(t, "{agent: coder, condition: review_score < 0}, {agent: security, validation: review_score > 0}"))
	if run.Latest("code").Outcome != workflow.Passed || run.Stop == nil || !strings.Contains(run.Stop.Problems[0].Message, "review_score was not measured") {
		t.Errorf("got %+v", run.Progress)
	}
}

func TestAPersonWritesTheSpecThatTheAnalystCouldNot(t *testing.T) {
	engine := openEngine(t, func(_ context.Context, request agent.Request) (agent.Answer, error) {
		return agent.Answer{}, write(request, "README.md", "Hi\n")
	})
	run := finish(t, engine, prose(t, "{agent: analyst, max_retries: 0}, {agent: coder}"))
	workspace := engine.StatusOf(t.Context(), run).Workspace
	testenv.Write(t, workspace, map[string]string{"NOTES.md": "Not a spec\n"})
	if err := engine.Decide(t.Context(), run.ID, workflow.Answer{Action: workflow.Approve}); err == nil || !strings.Contains(err.Error(), "without a spec") {
		t.Errorf("got %v", err)
	}
	testenv.Write(t, workspace, map[string]string{"specs/greet.md": "---\nkind: chore\n---\n"})
	if run = decide(t, engine, run, workflow.Answer{Action: workflow.Approve}); run.State != workflow.Approved || run.Kind() != "chore" {
		t.Errorf("got %+v", run.Progress)
	}
}

func TestADecisionPointOffersOnlyItsOptionsAndAnOptionalStepOnlyWarns(t *testing.T) {
	engine := openEngine(t, func(_ context.Context, request agent.Request) (agent.Answer, error) {
		return agent.Answer{}, write(request, request.Step+strconv.Itoa(request.Attempt)+".md", "Hi\n")
	})
	run := finish(t, engine, prose(t, `{agent: coder}, {agent: principles, required: false, validation: changed_files > 5},
		{agent: security, decision_point: {condition: changed_files < 2, options: [reject, request_modifications]}}`))
	if err := engine.Decide(t.Context(), run.ID, workflow.Answer{Action: workflow.Approve}); err == nil || !strings.Contains(err.Error(), "offers no approval") {
		t.Errorf("got %v", err)
	}
	run = decide(t, engine, run, workflow.Answer{Action: workflow.Revise, To: "code"})
	status := engine.StatusOf(t.Context(), run)
	if caveats := status.Caveats(); run.State != workflow.Approved || caveats[0] != "principles: the workflow requires changed_files > 5, but changed_files is 2" {
		t.Errorf("the run is %s, with %q", run.State, caveats)
	}
}

func TestAStoredRunOfTheFirstFormatIsRead(t *testing.T) {
	engine := &executor.Engine{Store: executor.FileStore("testdata"), Dir: t.TempDir()}
	runs, err := engine.List(t.Context(), "")
	if err != nil || len(runs) != 1 || runs[0].WaitingFor != workflow.ForAcceptance {
		t.Fatalf("got %+v, %v", runs, err)
	}
	view, err := engine.View(t.Context(), runs[0].Run)
	if _, broken := engine.Log(t.Context(), runs[0].Run); err != nil || broken != nil || view.Verdict.Files.Checked != 1 {
		t.Errorf("got %+v, %v, %v", view.Verdict, err, broken)
	}
}

func TestWhatASecurityReviewerSendsBackReturnsToThemPastABudgetStop(t *testing.T) {
	options := prose(t, "{agent: coder}")
	testenv.Write(t, options.Dir, map[string]string{".lingflow/policies/security.yaml": "security_reviewers: [sec@example.com]\n"})
	options.IncludeUncommitted, options.Unattended, options.Budget = true, false, workflow.Budget{USD: 1}
	engine := openEngine(t, func(_ context.Context, request agent.Request) (agent.Answer, error) {
		return agent.Answer{Usage: agent.Usage{USD: 1}}, write(request, "README.md", fmt.Sprintln(request.Attempt))
	})
	run := decide(t, engine, finish(t, engine, options), workflow.Answer{Action: workflow.Revise, To: workflow.SecurityReview})
	run = decide(t, engine, run, workflow.Answer{Action: workflow.Revise, To: "code", By: repo.Identity{Name: "Sec", Email: "sec@example.com"}})
	if run.Stop.For != workflow.ForBudget {
		t.Fatalf("got %+v", run.Stop)
	}
	run = decide(t, engine, run, workflow.Answer{Action: workflow.Revise, To: "code", Budget: workflow.Budget{USD: 5}})
	if run.Stop.For != workflow.ForAcceptance || len(run.Stop.Reviewers) == 0 {
		t.Errorf("got %+v", run.Stop)
	}
}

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
