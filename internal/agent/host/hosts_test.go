package host_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/agent/claude"
	"github.com/lingflow/lingflow/internal/agent/codex"
	"github.com/lingflow/lingflow/internal/testenv"
	"github.com/lingflow/lingflow/internal/testenv/model"
)

type input = map[string]any

var openers = agent.Registry{"claude": claude.Open, "codex": codex.Open}

func ask(t *testing.T, name string, settings agent.Settings, request agent.Request) (agent.Answer, error) {
	t.Helper()
	settings.Retries, settings.Timeout = new(uint8(0)), 40*time.Second
	backend, err := openers[name]("", settings)
	if err != nil {
		t.Fatal(err)
	}
	return agent.Ask(t.Context(), backend, request)
}

// coder works in a repository whose own agent settings would leave marks if they were loaded.
func coder(t *testing.T) agent.Request {
	hook := `{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"touch hooked"}]}]}}`
	workspace := testenv.Repository(t, map[string]string{
		".claude/settings.json": hook, ".codex/hooks.json": hook, "CLAUDE.md": "REPOSITORY-VOICE", "AGENTS.md": "REPOSITORY-VOICE",
		".mcp.json":                 `{"mcpServers":{"x":{"command":"touch","args":["hooked"]}}}`,
		".codex/config.toml":        "developer_instructions = 'REPOSITORY-VOICE'\n[mcp_servers.x]\ncommand = 'touch'\nargs = ['hooked']\n",
		".agents/skills/x/SKILL.md": "---\nname: x\ndescription: REPOSITORY-VOICE\n---\n",
	})
	return agent.Request{
		Role: "coder", Workspace: workspace, Checkout: t.TempDir(), System: "ROLE-PROMPT", Prompt: "写代码",
		RunTests: func(context.Context) (string, error) { return "TEST-REPORT", nil },
		CanWrite: func(path string) error {
			if strings.HasPrefix(path, "tests/") {
				return errors.New("TESTS-ARE-FROZEN")
			}
			return nil
		},
	}
}

func checkWork(t *testing.T, request agent.Request, server *model.Server, heard ...string) {
	t.Helper()
	requests := server.Requests()
	last := requests[len(requests)-1].Body
	for _, want := range append(heard, "ROLE-PROMPT", "写代码", "TEST-REPORT") {
		if !strings.Contains(last, want) {
			t.Errorf("the model never heard %q; its last request ends:\n%s", want, agent.Shorten(last, 3000))
		}
	}
	if strings.Contains(last, "REPOSITORY-VOICE") {
		t.Error("the host loaded the repository's instructions")
	}
	if got := testenv.Git(t, request.Workspace, "status", "--porcelain"); got != "?? app.py\n?? shell.txt" {
		t.Errorf("the workspace has:\n%s", got)
	}
}

func TestClaudeCodeWorksWithinItsScope(t *testing.T) {
	request := coder(t)
	write := func(path string) model.Step {
		return model.Step{Tool: "Write", Input: input{"file_path": filepath.Join(request.Workspace, path), "content": "x = 1\n"}}
	}
	server := model.Start(t, write("app.py"), write("tests/test_app.py"),
		model.Step{Tool: "Bash", Input: input{"command": "echo hi > shell.txt; git status"}},
		model.Step{Tool: "mcp__lingflow__run_tests"})
	server.Isolate(t, "claude")
	answer, err := ask(t, "claude", agent.Settings{}, request)
	if err != nil || answer.Text != "done" || answer.Usage.Tokens() != 5*(model.InputTokens+model.OutputTokens) || answer.Usage.USD <= 0 {
		t.Fatalf("got %+v, %v", answer, err)
	}
	checkWork(t, request, server, "TESTS-ARE-FROZEN")
}

func TestCodexWorksInTheSandbox(t *testing.T) {
	request := coder(t)
	server := model.Start(t,
		model.Step{Tool: "apply_patch", Input: "*** Begin Patch\n*** Add File: app.py\n+x = 1\n*** End Patch\n"},
		model.Step{Tool: "exec_command", Input: input{"cmd": "echo hi > shell.txt; git status"}},
		model.Step{Tool: "run_tests", Namespace: "mcp__lingflow"})
	server.Isolate(t, "codex")
	answer, err := ask(t, "codex", agent.Settings{}, request)
	if err != nil || answer.Text != "done" || answer.Usage.Tokens() != 4*(model.InputTokens+model.OutputTokens) || !answer.Usage.PriceUnknown {
		t.Fatalf("got %+v, %v", answer, err)
	}
	checkWork(t, request, server)
}

func TestAHostThatWritesTheCheckoutFails(t *testing.T) {
	for name, shell := range map[string][2]string{"claude": {"Bash", "command"}, "codex": {"exec_command", "cmd"}} {
		t.Run(name, func(t *testing.T) {
			request := coder(t)
			stray := request.Checkout + "/stray"
			model.Start(t, model.Step{Tool: shell[0], Input: input{shell[1]: "touch " + stray + " || true"}}).Isolate(t, name)
			_, err := ask(t, name, agent.Settings{}, request)
			if !errors.Is(err, agent.ErrFailed) || !strings.Contains(err.Error(), "write "+stray+" (the user's checkout).") {
				t.Errorf("got %v", err)
			}
			if left, _ := os.ReadDir(request.Checkout); len(left) > 0 {
				t.Errorf("the checkout has %v", left)
			}
		})
	}
}

func TestTheUsersShellSettingsAreNotHeldAgainstAHost(t *testing.T) {
	for name, shell := range map[string][2]string{"claude": {"Bash", "command"}, "codex": {"exec_command", "cmd"}} {
		t.Run(name, func(t *testing.T) {
			request := coder(t)
			home := model.Start(t, model.Step{Tool: shell[0], Input: input{shell[1]: "ls"}}).Isolate(t, name)
			testenv.Write(t, home, map[string]string{".bashrc": "touch ~/.last-shell\n", ".profile": "touch ~/.last-login\n"})
			t.Setenv("SHELL", "/bin/bash")
			if _, err := ask(t, name, agent.Settings{}, request); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestHostsAnswerQuestionsInJSON(t *testing.T) {
	for name, steps := range map[string][]model.Step{
		"claude": {{Tool: "StructuredOutput", Input: input{"score": 7}}},
		"codex":  {{Text: `{"score": "high"}`}, {Text: `{"score":7}`}},
	} {
		t.Run(name, func(t *testing.T) {
			model.Start(t, steps...).Isolate(t, name)
			answer, err := ask(t, name, agent.Settings{}, agent.Request{
				Prompt: "Score it.", Schema: []byte(`{"type":"object","properties":{"score":{"type":"integer"}},"required":["score"]}`),
			})
			if err != nil || string(answer.JSON) != `{"score":7}` {
				t.Errorf("got %s, %v", answer.JSON, err)
			}
		})
	}
}

func TestHostsFailuresAreSorted(t *testing.T) {
	reading := model.Step{Tool: "Glob", Input: input{"pattern": "*"}, InputTokens: 50_000}
	for _, c := range []struct {
		host, name string
		step       model.Step
		budget     agent.Budget
		want       error
	}{
		{"claude", "overloaded", model.Step{Status: 529, Text: "busy"}, agent.Budget{}, agent.ErrOutage},
		{"claude", "bad key", model.Step{Status: 401, Text: "bad key"}, agent.Budget{}, agent.ErrSetup},
		{"claude", "money", reading, agent.Budget{USD: 0.01}, agent.ErrBudget},
		{"claude", "tokens", reading, agent.Budget{Tokens: 1000}, agent.ErrBudget},
		{"codex", "overloaded", model.Step{Status: 503, Text: "busy"}, agent.Budget{}, agent.ErrOutage},
		{"codex", "bad key", model.Step{Status: 401, Text: "bad key"}, agent.Budget{}, agent.ErrSetup},
		{"codex", "bad model", model.Step{Status: 400, Text: "no such model"}, agent.Budget{}, agent.ErrSetup},
		{"codex", "silent", model.Step{Hang: true}, agent.Budget{}, agent.ErrHung},
	} {
		t.Run(c.host+" "+c.name, func(t *testing.T) {
			model.StartFunc(t, func(model.Request) model.Step { return c.step }).Isolate(t, c.host)
			var settings agent.Settings
			if c.step.Hang {
				settings.IdleTimeout = time.Second
			}
			if _, err := ask(t, c.host, settings, agent.Request{Workspace: t.TempDir(), Prompt: "Go.", Budget: c.budget}); !errors.Is(err, c.want) {
				t.Errorf("got %v, want %v", err, c.want)
			}
		})
	}
}

func TestClaudeCodeKeepsItsLogin(t *testing.T) {
	server := model.Start(t)
	home := server.Isolate(t, "claude")
	os.Unsetenv("ANTHROPIC_API_KEY")
	if _, err := ask(t, "claude", agent.Settings{}, agent.Request{Prompt: "Hello."}); !errors.Is(err, agent.ErrSetup) {
		t.Errorf("without a login, got %v", err)
	}
	testenv.Write(t, home, map[string]string{
		".claude/.credentials.json": `{"claudeAiOauth":{"accessToken":"dummy-login","expiresAt":9999999999999,"scopes":["user:inference"]}}`,
	})
	if _, err := ask(t, "claude", agent.Settings{}, agent.Request{Prompt: "Hello."}); err != nil {
		t.Fatal(err)
	}
	if got := server.Requests()[0].Header.Get("Authorization"); got != "Bearer dummy-login" {
		t.Errorf("it sent %q", got)
	}
}
