package backends_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/lingflow/lingflow/internal/agent"
	"github.com/lingflow/lingflow/internal/agent/backends"
	"github.com/lingflow/lingflow/internal/testenv"
	"github.com/lingflow/lingflow/internal/testenv/model"
)

type input = map[string]any

const apiConfig = `agents:
  retries: 2
  idle_timeout: 1s
  models:
    m: {price: {input: 2, output: 10, cache_read: 0.2}}
    r: {api: responses, price: {input: 2, output: 10, cache_read: 0.2}}
`

type asker func(request agent.Request, steps ...model.Step) (agent.Answer, []model.Request, error)

// eachAPI runs a test on all three protocols.
func eachAPI(t *testing.T, test func(t *testing.T, ask asker)) {
	for _, name := range []string{"anthropic:m", "openai:m", "openai:r"} {
		t.Run(name, func(t *testing.T) {
			test(t, func(request agent.Request, steps ...model.Step) (agent.Answer, []model.Request, error) {
				server := model.Start(t, steps...)
				testenv.Write(t, server.Isolate(t), map[string]string{".config/lingflow/config.yaml": apiConfig})
				roster, err := backends.Choose(name)
				if err != nil {
					t.Fatal(err)
				}
				request.System, request.Prompt = "ROLE", "写代码"
				answer, err := agent.Ask(t.Context(), roster, request)
				return answer, server.Requests(), err
			})
		})
	}
}

func coder(t *testing.T) agent.Request {
	return agent.Request{
		Workspace: t.TempDir(), RunTests: func(context.Context) (string, error) { return "TEST-REPORT", nil },
		CanWrite: func(path string) error {
			if strings.HasPrefix(path, "tests/") {
				return errors.New("TESTS-ARE-FROZEN")
			}
			return nil
		},
	}
}

func write(path string) model.Step {
	return model.Step{Tool: "write_file", Input: input{"path": path, "content": "x = 1\n"}}
}

func TestTheLoopWorksWithinScopeOnAStablePrefix(t *testing.T) {
	eachAPI(t, func(t *testing.T, ask asker) {
		request := coder(t)
		answer, requests, err := ask(request, write("src/app.py"), write("tests/t.py"),
			model.Step{Thinking: "hm", Text: "Next.", Tool: "edit_file", Input: input{"path": "src/app.py", "old_text": "1", "new_text": "2"}},
			model.Step{Tool: "run_tests", CachedTokens: 1000})
		if got := fmt.Sprintf("%s %d %d %.4f", answer.Text, answer.Usage.Input, answer.Usage.CacheRead, answer.Usage.USD); err != nil || got != "done 500 1000 0.0017" {
			t.Fatalf("got %s, %v", got, err)
		}
		if text, _ := os.ReadFile(filepath.Join(request.Workspace, "src/app.py")); string(text) != "x = 2\n" {
			t.Errorf("app.py holds %q", text)
		}
		last := requests[4]
		for _, want := range []string{"ROLE", "写代码", "TESTS-ARE-FROZEN", "TEST-REPORT", `"required":["path","content"]`} {
			if !strings.Contains(last.Body, want) {
				t.Errorf("the model never heard %s in %s", want, last.Body)
			}
		}
		if strings.HasSuffix(last.Path, "/messages") && (!strings.Contains(last.Body, `"signature":"sig_3"`) || strings.Count(last.Body, "cache_control") != 2) {
			t.Errorf("thinking or a cache mark is missing from %s", last.Body)
		}
		for _, earlier := range requests {
			if !strings.HasPrefix(prefix(t, last), prefix(t, earlier)) {
				t.Errorf("the prefix changed from\n%s\nto\n%s", earlier.Body, last.Body)
			}
		}
	})
}

// prefix is a request in the order in which providers cache it.
func prefix(t *testing.T, request model.Request) string {
	var body struct{ Tools, System, Instructions, Messages, Input json.RawMessage }
	unmarked := regexp.MustCompile(`,?"cache_control":\{[^}]*\}`).ReplaceAllString(request.Body, "")
	if err := json.Unmarshal([]byte(unmarked), &body); err != nil {
		t.Fatal(err)
	}
	return strings.TrimSuffix(fmt.Sprintf("%s%s%s%s%s", body.Tools, body.System, body.Instructions, body.Messages, body.Input), "]")
}

func TestProvidersFailuresAreSorted(t *testing.T) {
	busy := model.Step{Status: 429, Header: map[string]string{"Retry-After-Ms": "1"}}
	cut := model.Step{Text: "Half", Truncated: true}
	eachAPI(t, func(t *testing.T, ask asker) {
		for name, c := range map[string]struct {
			steps    []model.Step
			budget   agent.Budget
			want     error
			requests int
		}{
			"busy twice":   {steps: []model.Step{busy, busy}, requests: 3},
			"always busy":  {steps: []model.Step{busy, busy, busy}, want: agent.ErrOutage, requests: 3},
			"a long wait":  {steps: []model.Step{{Status: 503, Header: map[string]string{"Retry-After": "3600"}}}, want: agent.ErrOutage, requests: 1},
			"dropped":      {steps: []model.Step{busy, busy, {Drop: true, Text: "Half"}}, want: agent.ErrOutage, requests: 3},
			"silent":       {steps: []model.Step{busy, busy, {Hang: true}}, want: agent.ErrOutage, requests: 3},
			"bad key":      {steps: []model.Step{{Status: 401}}, want: agent.ErrSetup, requests: 1},
			"no credit":    {steps: []model.Step{{Status: 429, Text: "insufficient_quota"}}, want: agent.ErrSetup, requests: 1},
			"cut off once": {steps: []model.Step{cut}, requests: 2},
			"always cut":   {steps: []model.Step{cut, cut, cut}, want: agent.ErrFailed, requests: 3},
			"no room":      {steps: []model.Step{{Status: 400, Text: "prompt is too long"}}, want: agent.ErrFailed, requests: 1},
			"tokens":       {steps: []model.Step{write("a")}, budget: agent.Budget{Tokens: 110}, want: agent.ErrBudget, requests: 1},
			"money":        {steps: []model.Step{write("a"), write("b")}, budget: agent.Budget{USD: 0.0004}, want: agent.ErrBudget, requests: 2},
		} {
			request := coder(t)
			request.Budget = c.budget
			if _, requests, err := ask(request, c.steps...); !errors.Is(err, c.want) || len(requests) != c.requests {
				t.Errorf("%s: got %v after %d requests", name, err, len(requests))
			}
		}
	})
}

func TestATruncatedCallIsNotRun(t *testing.T) {
	eachAPI(t, func(t *testing.T, ask asker) {
		request, step := coder(t), write("half.py")
		step.Truncated = true
		_, requests, err := ask(request, step)
		if left, _ := os.ReadDir(request.Workspace); err != nil || len(left) > 0 || !strings.Contains(requests[1].Body, "cut off") {
			t.Errorf("got %v, and files %v", err, left)
		}
	})
}

func TestAFullContextIsCut(t *testing.T) {
	eachAPI(t, func(t *testing.T, ask asker) {
		request := coder(t)
		var text strings.Builder
		for line := range 500 {
			fmt.Fprintf(&text, "line %d of a long file\n", line)
		}
		testenv.Write(t, request.Workspace, map[string]string{"long.txt": text.String()})
		read := model.Step{Tool: "read_file", Input: input{"path": "long.txt"}}
		_, requests, err := ask(request, read, read, read, read, model.Step{Status: 400, Text: "maximum context length is 9000 tokens"})
		if err != nil || len(requests[5].Body) > len(requests[4].Body)*3/4 || !strings.Contains(requests[5].Body, "写代码") {
			t.Errorf("got %v after %d requests", err, len(requests))
		}
	})
}

func TestAQuestionHasNoTools(t *testing.T) {
	eachAPI(t, func(t *testing.T, ask asker) {
		answer, requests, err := ask(agent.Request{Schema: []byte(`{"type":"object","required":["ok"]}`)}, model.Step{Text: `{"ok":true}`})
		if err != nil || string(answer.JSON) != `{"ok":true}` || strings.Contains(requests[0].Body, `"tools"`) {
			t.Errorf("got %s, %v from %s", answer.JSON, err, requests[0].Body)
		}
	})
}
